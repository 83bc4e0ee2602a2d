//! The shipped writing pack keeps what a sentence claims, and of whom.

use crate::writing::{assert_rewrites, transfer};

#[test]
fn formal_keeps_the_sense_of_a_doubled_negation_and_of_a_wish() {
    assert_rewrites(
        "formal",
        &[
            ("we can't not answer", "We have to answer."),
            ("Get well soon!", "I hope you recover soon."),
        ],
    );
}

#[test]
fn formal_neither_turns_nor_pads_a_claim() {
    assert_rewrites(
        "formal",
        &[
            ("i've never not been late", "I have never not been late."),
            ("this job ain't no joke", "This job is a serious matter."),
            ("help anyone?", "Can anyone help?"),
            (
                "as if i didn't have enough on my plate",
                "As though I did not have enough to do.",
            ),
        ],
    );
    assert_eq!(
        transfer("formal", "and the cake").matches("cake").count(),
        1
    );
}

#[test]
fn formal_asks_the_reader_only_what_was_asked() {
    assert_rewrites(
        "formal",
        &[
            ("Tired of waiting.", "I am tired of waiting."),
            ("ready for the weekend!", "I am ready for the weekend."),
            ("tired of waiting?", "Are you tired of waiting?"),
            ("u ready to go", "Are you ready to go?"),
        ],
    );
}

#[test]
fn formal_keeps_the_sense_of_a_short_reply() {
    assert_rewrites(
        "formal",
        &[
            ("No luck.", "There has been no success."),
            ("Probably not.", "That is unlikely."),
            ("Hopefully.", "I hope so."),
            ("Hopefully, it's there.", "I hope that it is there."),
            ("how's that sound?", "How does that sound?"),
            ("how's that work going?", "How is that work going?"),
            ("Good seeing you!", "It was a pleasure seeing you."),
        ],
    );
}

#[test]
fn formal_keeps_the_grammar_and_sense_that_a_usual_swap_would_break() {
    assert_rewrites(
        "formal",
        &[
            ("The tests pass, right?", "The tests pass, correct?"),
            ("It couldn't get any worse.", "It could not get any worse."),
            ("It won't last forever.", "It will not last forever."),
            (
                "I'm so tired that I can't think.",
                "I am so tired that I cannot think.",
            ),
            ("No way he's coming.", "There is no way he is coming."),
            (
                "There's tons of stuff to fix.",
                "There are many things to fix.",
            ),
        ],
    );
}

#[test]
fn formal_takes_a_duty_without_a_subject_for_the_writers() {
    assert_rewrites(
        "formal",
        &[
            (
                "Should've checked the logs first.",
                "I should have checked the logs first.",
            ),
            ("Might have to skip it.", "I might have to skip it."),
            ("Must've missed your call.", "I must have missed your call."),
            ("Need anything else?", "Do you need anything else?"),
        ],
    );
}

#[test]
fn formal_writes_out_a_clipping_only_where_its_sense_is_plain() {
    assert_rewrites(
        "formal",
        &[
            ("ur comp is slow", "Your comp is slow."),
            ("i updated the libs", "I updated the libs."),
            (
                "couldn't find the doc anywhere",
                "I could not find the doc anywhere.",
            ),
            ("pls update the doc", "Please update the document."),
            ("the doc said i need rest", "The doctor said I need rest."),
            (
                "the prod database is down",
                "The production database is down.",
            ),
        ],
    );
}

#[test]
fn formal_makes_no_sentence_of_what_follows_an_abbreviation_and_closes_no_open_list() {
    assert_rewrites(
        "formal",
        &[
            ("we've got 3 mos. left", "We have 3 mos. left."),
            ("the avg. price isn't bad", "The avg. price is not bad."),
            (
                "we need pens, paper, toner, etc.",
                "We need pens, paper, toner, etc.",
            ),
        ],
    );
}

#[test]
fn formal_adds_no_negation_to_a_tag_and_keeps_one_that_moves() {
    assert_rewrites(
        "formal",
        &[
            ("You don't want, do you?", "You do not want, do you?"),
            (
                "You don't abuse my dog, do you?",
                "You do not abuse my dog, do you?",
            ),
            ("why arent u here", "Why are you not here?"),
            ("why dnt u call", "Why did you not call?"),
        ],
    );
}

#[test]
fn formal_takes_no_plain_word_for_an_idiom_or_an_address() {
    assert_rewrites(
        "formal",
        &[
            ("i can't put it down.", "I cannot put it down."),
            ("You've got the wrong man!", "You have the wrong man."),
            ("All in all, I'm pleased.", "Overall, I am pleased."),
            ("Excuse me? Um, no.", "I beg your pardon? No."),
        ],
    );
}

#[test]
fn formal_writes_out_what_an_apostrophe_stands_for() {
    assert_rewrites(
        "formal",
        &[
            ("It was an idea I'd had.", "It was an idea I had had."),
            ("We need salt an' pepper.", "We need salt and pepper."),
            ("It's 5 o' clock.", "It is 5 o' clock."),
            ("I know yo' name.", "I know your name."),
        ],
    );
}

#[test]
fn formal_writes_no_past_tense_after_have() {
    assert_rewrites(
        "formal",
        &[
            ("just saw this", "I just saw this."),
            ("she has wrote the report", "She has written the report."),
            ("All I have went on rent.", "All I have went on rent."),
        ],
    );
}

#[test]
fn formal_writes_out_a_negation_that_lacks_its_apostrophe() {
    assert_rewrites(
        "formal",
        &[
            ("i havent had much time", "I have not had much time."),
            (
                "The committee wouldnt review the revised proposal before its annual meeting.",
                "The committee would not review the revised proposal before its annual meeting.",
            ),
        ],
    );
}

#[test]
fn formal_keeps_a_question_tag_that_has_no_marks() {
    assert_rewrites(
        "formal",
        &[
            (
                "we don't have a choice, do we",
                "We do not have a choice, do we?",
            ),
            ("that wasn't you was it", "That was not you, was it?"),
            ("i'm next aren't i", "I am next, am I not?"),
            ("nobody told you did they", "Nobody told you, did they?"),
        ],
    );
}

#[test]
fn formal_takes_a_phrase_in_the_sense_that_its_subject_gives_it() {
    assert_rewrites(
        "formal",
        &[
            ("the kids are acting up", "The children are misbehaving."),
            ("the printer is acting up", "The printer is malfunctioning."),
            (
                "the server went down at noon",
                "The server became unavailable at noon.",
            ),
            ("prices went down", "Prices fell."),
        ],
    );
}

#[test]
fn formal_puts_no_words_first_that_do_not_fit_the_rest() {
    assert_rewrites(
        "formal",
        &[
            ("They killed your sister?", "They killed your sister?"),
            ("You mean HIV, right?", "You mean HIV, correct?"),
            ("25 shots?", "25 shots?"),
            ("You called me Amy?", "Did you call me Amy?"),
        ],
    );
}

#[test]
fn formal_orders_a_hasty_question_and_tells_had_from_would() {
    assert_rewrites(
        "formal",
        &[
            (
                "We could go any day, couldnt we?",
                "We could go any day, could we not?",
            ),
            (
                "LOL you don't know me do you?",
                "You do not know me, do you?",
            ),
            (
                "Oh, you don't know me, do you?",
                "You do not know me, do you?",
            ),
            ("He'd wanted to know more.", "He had wanted to know more."),
            ("I'd need more time.", "I would need more time."),
        ],
    );
}

#[test]
fn formal_guesses_no_feeling_for_an_outcry_and_no_owner_for_a_parent() {
    assert_rewrites(
        "formal",
        &[
            (
                "Ha, ha! That goat looks like my dad!",
                "That goat looks like my father.",
            ),
            ("Oh my god. We're moving.", "We are moving."),
            ("Mommy, I see the eagle.", "Mother, I see the eagle."),
        ],
    );
}

#[test]
fn formal_counts_only_what_can_be_counted() {
    assert_rewrites(
        "formal",
        &[
            (
                "there's tons of evidence that sleep matters",
                "There is a great deal of evidence that sleep matters.",
            ),
            (
                "there's a bunch of typos on page 3",
                "There are several typos on page 3.",
            ),
        ],
    );
}

#[test]
fn formal_keeps_a_result_a_field_and_a_title() {
    assert_rewrites(
        "formal",
        &[
            ("he got so mad he left", "He became so angry that he left."),
            ("that's so not true", "That is certainly not true."),
            ("what about Sam?", "What about Sam?"),
            ("ID: 4432", "ID: 4432"),
            ("Sam's Awesome Party", "Sam's Excellent Party"),
        ],
    );
}
