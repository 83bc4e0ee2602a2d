//! The shipped styles for writing, as the command finds them by name.

use crate::support::{Finish, restyle};

pub fn transfer(to: &str, text: &str) -> String {
    restyle(["transfer", "--to", to])
        .finish_with(text)
        .success()
}

#[track_caller]
pub fn assert_rewrites(to: &str, pairs: &[(&str, &str)]) {
    for &(text, expected) in pairs {
        assert_eq!(transfer(to, text), expected);
    }
}

#[test]
fn each_style_changes_its_words_and_nothing_that_is_protected() {
    for (to, text, expected) in [
        (
            "civil",
            "Your damn script deleted `main.rs` again.",
            "Your script deleted `main.rs` again.",
        ),
        (
            "formal",
            "i dunno if u saw the 3 files",
            "I do not know if you saw the 3 files.",
        ),
        ("modern", "Thou hast my book.", "You have my book."),
        ("archaic", "He has a dog.", "He hath a dog."),
    ] {
        assert_eq!(transfer(to, text), expected);
    }
}

#[test]
fn formal_mends_spelling_and_names_but_not_jargon_or_what_is_quoted() {
    assert_eq!(
        transfer("formal", "the parcel left denver on friday by helicoptor"),
        "The parcel left Denver on Friday by helicopter."
    );
    assert_eq!(
        transfer("formal", "THE MEETING IS IN WASHINGTON."),
        "The meeting is in Washington."
    );
    assert_eq!(
        transfer("formal", "i met prof. lee and mrs. Jones in may"),
        "I met Prof. Lee and Mrs. Jones in May."
    );
    for kept in [
        "The TRUNCATE statement is in the changelog.",
        "To start the engine, press ENTER.",
        "The backend returns a struct with two getters.",
        "The note said \"u shud beleive the helicoptor pilot\" in red ink.",
    ] {
        assert_eq!(transfer("formal", kept), kept);
    }
}

#[test]
fn formal_keeps_a_rare_word_that_it_could_only_guess_at() {
    assert_eq!(transfer("formal", "I'm bipolar."), "I am bipolar.");
    assert_rewrites(
        "formal",
        &[
            (
                "we need a mutex around the struct",
                "We need a mutex around the struct.",
            ),
            (
                "the loop was inlined by the compiler",
                "The loop was inlined by the compiler.",
            ),
        ],
    );
}

#[test]
fn formal_keeps_an_acronym_that_is_spelled_like_a_pronoun() {
    for kept in ["Our IT team is slow.", "The WHO said it is safe."] {
        assert_eq!(transfer("formal", kept), kept);
    }
}

#[test]
fn formal_keeps_the_capitals_of_a_lone_ok() {
    assert_eq!(transfer("formal", "OK."), "OK.");
}

#[test]
fn formal_keeps_an_abbreviation_and_a_last_colon() {
    assert_rewrites(
        "formal",
        &[
            ("it's on drive D:", "It is on drive D:"),
            ("it's v. good", "It is v. good."),
            ("it's late etc", "It is late, etc."),
        ],
    );
}

#[test]
fn formal_gives_a_capital_to_every_shortened_day_and_month() {
    assert_rewrites(
        "formal",
        &[
            ("it's due by fri.", "It is due by Fri."),
            ("it's on mon or tues", "It is on Mon or Tues."),
            ("we sat down on sat, jan 9", "We sat down on Sat, Jan 9."),
        ],
    );
}

#[test]
fn formal_keeps_the_day_that_a_thing_is_put_off_to() {
    assert_rewrites(
        "formal",
        &[("we pushed it to tmrw", "We postponed it until tomorrow.")],
    );
    let other = transfer("formal", "can we push lunch to tomorrow?");
    assert!(other.ends_with(" lunch to tomorrow?"), "{other}");
}

#[test]
fn formal_keeps_the_unit_of_an_amount() {
    let formal = transfer("formal", "i paid 20 bucks for it");
    assert_eq!(formal, "I paid 20 dollars for it.");
}

#[test]
fn formal_keeps_the_capitals_of_a_button() {
    assert_rewrites(
        "formal",
        &[
            ("Don't press OK yet.", "Do not press OK yet."),
            (
                "I can't see the SAVE button.",
                "I cannot see the SAVE button.",
            ),
            ("Don't select ALL of them.", "Do not select ALL of them."),
        ],
    );
}

#[test]
fn capitals_that_name_a_value_stay_and_those_of_a_verdict_do_not() {
    for text in [
        "Send a GET request.",
        "The WHERE clause is wrong.",
        "Set the level to DEBUG.",
        "Reply YES to confirm.",
        "It returns NULL.",
        "It needs an OR here.",
    ] {
        assert_eq!(transfer("formal", text), text);
    }
    assert!(!transfer("positive", "It is a TERRIBLE method.").contains("TERRIBLE"));
    assert_eq!(
        transfer("civil", "Send the FUCKING file."),
        "Send the file."
    );
}

#[test]
fn formal_leaves_no_part_of_a_long_sentence_undone() {
    let long = "We're planning to move the archive to the new building at the end of the summer, after the \
        inspectors have approved the wiring and the heating, but the contractor can't give us a date for the shelves.";
    let expected = long.replace("We're", "We are").replace("can't", "cannot");
    assert_eq!(transfer("formal", long), expected);
}

#[test]
fn plain_prose_is_civil_formal_and_modern_already() {
    let text = "The committee did not approve the budget, and the vote was postponed.";
    for to in ["civil", "formal", "modern"] {
        assert_eq!(transfer(to, text), text);
    }
}

#[test]
fn nothing_is_rewritten_toward_a_style_that_only_serves_as_a_source() {
    restyle(["transfer", "--to", "toxic"])
        .finish()
        .fails_with(1, &["negative, positive, archaic, civil, formal, modern"]);
}

#[test]
fn formal_invents_nothing_for_a_word_that_stands_alone() {
    for filler in ["haha", "lol", "omg", "hehe", "aww", "ugh", "hmm", "lmao"] {
        let rewritten = transfer("formal", filler).to_lowercase();
        assert_eq!(rewritten.trim_end_matches('.'), filler);
    }
    assert_eq!(transfer("formal", "thx"), "Thank you.");
    assert_eq!(transfer("formal", "brb"), "I will be back shortly.");
}

#[test]
fn formal_keeps_a_label_and_rewrites_what_follows() {
    assert_rewrites(
        "formal",
        &[
            ("Me: Dunno why.", "Me: I do not know why."),
            ("Boy: what's up dude", "Boy: what is happening?"),
            ("note: dont forget", "Note: do not forget."),
            ("FYI: it's down", "For your information, it is down."),
        ],
    );
}

#[test]
fn formal_leaves_every_sentence_of_a_quotation_and_takes_no_inch_mark_for_one() {
    assert_rewrites(
        "formal",
        &[
            (
                "She said, \"I can't go. It's too late. We're done,\" and she didn't wait.",
                "She said, \"I can't go. It's too late. We're done,\" and she did not wait.",
            ),
            (
                "The 5\" screen isn't big. It's fine. The 7\" isn't.",
                "The 5\" screen is not big. It is fine. The 7\" is not.",
            ),
        ],
    );
}

#[test]
fn formal_leaves_the_capitals_and_marks_of_a_quotation() {
    for quoted in [
        "DO NOT ENTER",
        "i am SO done",
        "see u in denver",
        "why,, why???",
    ] {
        assert_eq!(
            transfer("formal", &format!("ur sign said \"{quoted}\" again.")),
            format!("Your sign said \"{quoted}\" again.")
        );
    }
}

#[test]
fn a_drawn_out_word_is_read_as_the_plain_one() {
    for (to, text, expected) in [
        ("formal", "Pleaseee help", "Please help."),
        ("formal", "Ughh, I'm late.", "I am late."),
        ("civil", "This is shiiiiit.", "This is bad."),
        ("negative", "I loooove this place.", "I hate this place."),
        ("positive", "Sooooo baaad.", "Sooooo good."),
    ] {
        assert_eq!(transfer(to, text), expected);
    }
}

#[test]
fn an_entity_or_a_backtick_in_a_word_is_its_apostrophe() {
    assert_rewrites(
        "formal",
        &[
            (
                "<p>We don&#39;t know &amp; can&rsquo;t ask.</p>",
                "<p>We do not know &amp; cannot ask.</p>",
            ),
            (
                "I don`t know and won`t ask.",
                "I do not know and will not ask.",
            ),
            (
                "Ask O&rsquo;Neill about `don`ts.",
                "Ask O&rsquo;Neill about `don`ts.",
            ),
        ],
    );
}

#[test]
fn formal_mends_the_spaces_at_marks_but_not_after_an_address() {
    assert_rewrites(
        "formal",
        &[
            (
                "We have soup ,bread and tea .",
                "We have soup, bread and tea.",
            ),
            ("we left ... then it rained", "We left, then it rained."),
            ("i am too old ..", "I am too old."),
            ("We met Anna ,Lena and Omar.", "We met Anna, Lena and Omar."),
            ("Yes... They left.", "Yes... They left."),
            ("See https://example.com/a .", "See https://example.com/a ."),
        ],
    );
}

#[test]
fn formal_mends_slips_of_the_shift_key_and_the_space_bar() {
    assert_rewrites(
        "formal",
        &[
            ("THe report is ready.", "The report is ready."),
            ("We need PCs and an XBox.", "We need PCs and an XBox."),
            ("I cannot find ANY copies.", "I cannot find any copies."),
            (
                "TWO PEOPLE CAME ON TUESDAY AT 5 PM.",
                "Two people came on Tuesday at 5 PM.",
            ),
            ("WE PAY 20 USD ON MARCH 3.", "We pay 20 USD on March 3."),
            ("If it rains,, we will stay.", "If it rains, we will stay."),
            ("it is late.we must leave", "It is late. We must leave."),
            ("is it ready?lol", "Is it ready?"),
        ],
    );
}

#[test]
fn formal_finishes_a_line_in_which_it_has_changed_a_sentence() {
    let long = "I'm looking forward to going to the fields on Friday so I can get my mind off of all the things that have been happening lately.";
    assert_eq!(transfer("formal", long), long);
    let finished = format!("Thank you. {}", long.replace("I'm", "I am"));
    assert_eq!(transfer("formal", &format!("Thx. {long}")), finished);
}

#[test]
fn a_word_that_is_spoken_of_stays() {
    let text = "The word \"bitch\" is banned.";
    assert_eq!(transfer("civil", text), text);
}

#[test]
fn the_word_list_comes_with_its_notice() {
    let info = restyle(["info"]).finish().success();
    assert!(info.contains("Copyright 2000-2011 by Kevin Atkinson"));
}

#[test]
fn the_shipped_packs_keep_to_their_size() {
    let sizes = || restyle::packs::SHIPPED.iter().map(|pack| pack.len());
    // A first visit to the page also loads its code.
    assert!(sizes().sum::<usize>() <= 40_000_000 && sizes().all(|size| size <= 22_000_000));
}
