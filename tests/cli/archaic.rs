//! The shipped writing pack between archaic and modern English.

use crate::writing::{assert_rewrites, transfer};

#[test]
fn archaic_puts_a_plain_verb_after_didst() {
    assert_rewrites(
        "archaic",
        &[
            ("You hoped for rain.", "Thou didst hope for rain."),
            ("You overslept.", "Thou didst oversleep."),
            ("I know that you wept.", "I know that thou didst weep."),
            (
                "You forgot your umbrella.",
                "Thou didst forget thine umbrella.",
            ),
        ],
    );
}

#[test]
fn archaic_and_modern_neither_drop_nor_misplace_a_negation() {
    for text in [
        "I don't think so",
        "Kindly do not postpone the exam further.",
        "If Roxanne doesn't stop talking to me, I will leave.",
        "I'm glad I'm an honest person who doesn't shoplift.",
        "I don't think your questions are clever enough.",
    ] {
        let archaic = transfer("archaic", text);
        let negations = archaic.matches(" not").count() + archaic.matches("n't").count();
        assert_eq!(negations, 1, "{archaic}");
    }
    assert_rewrites("archaic", &[("I don't know him.", "I know him not.")]);
    for text in ["He asked not to be named.", "I want not only tea but cake."] {
        assert_eq!(transfer("modern", text), text);
    }
}

#[test]
fn modern_moves_no_not_that_belongs_to_the_verb_after_it() {
    for text in [
        "I regret not cooking with it sooner.",
        "I hate not knowing.",
        "Now I know not to trust them.",
    ] {
        assert_eq!(transfer("modern", text), text);
    }
    assert_rewrites(
        "modern",
        &[(
            "Fear not to serve thy king.",
            "Don't be afraid to serve your king.",
        )],
    );
}

#[test]
fn modern_writes_out_an_elision_and_leaves_the_word_that_looks_like_one() {
    assert_rewrites(
        "modern",
        &[
            ("I know 'twas you.", "I know it was you."),
            ("The coat is made of twill.", "The coat is made of twill."),
        ],
    );
}

#[test]
fn modern_writes_out_what_verse_shortens() {
    assert_rewrites(
        "modern",
        &[
            (
                "She hath betray'd me and deny'd it.",
                "She has betrayed me and denied it.",
            ),
            ("The wall is o'erthrown.", "The wall is overthrown."),
            ("We meet i' the morning.", "We meet in the morning."),
            (
                "'Twill be done 'gainst my will.",
                "It will be done against my will.",
            ),
            ("I would not see't.", "I would not see it."),
            ("We'd go if he'd come.", "We'd go if he'd come."),
            ("He wrote 'so do I' on it.", "He wrote 'so do I' on it."),
        ],
    );
}

#[test]
fn modern_makes_up_no_negation_and_loses_no_part_of_a_number() {
    let rewrite = transfer("modern", "Mine eyes did sicken at the sight.");
    assert!(rewrite.starts_with("My eyes") && !rewrite.contains("n't"));
    assert_rewrites(
        "modern",
        &[
            ("Nay, good goose, bite not.", "No, good goose, don't bite."),
            (
                "Thou hast threescore and six sheep.",
                "You have threescore and six sheep.",
            ),
        ],
    );
}

#[test]
fn archaic_keeps_the_verb_and_the_subject_of_a_question() {
    assert_rewrites(
        "archaic",
        &[
            (
                "It is late, but do you believe in ghosts?",
                "It is late, but dost thou believe in ghosts?",
            ),
            ("I don't even have time.", "I have not even time."),
        ],
    );
}

#[test]
fn archaic_writes_out_contractions() {
    assert_rewrites(
        "archaic",
        &[
            (
                "We're out of milk, and I'm glad.",
                "We are out of milk, and I am glad.",
            ),
            (
                "That's been said, and that's all.",
                "That hath been said, and that is all.",
            ),
            ("They wouldn't let us in.", "They would not let us in."),
            ("Can't we be friends?", "Can we not be friends?"),
            ("You shouldn't go.", "Thou shouldst not go."),
        ],
    );
}

#[test]
fn archaic_puts_a_pronoun_before_the_not_that_follows_its_verb() {
    assert_rewrites(
        "archaic",
        &[
            ("She doesn't know me.", "She knoweth me not."),
            ("Don't you trust me?", "Trustest thou me not?"),
            ("I don't like you.", "I like thee not."),
        ],
    );
}

#[test]
fn a_word_that_the_target_style_never_has_is_reason_enough_for_a_rewrite() {
    assert_rewrites("archaic", &[("I didn't see him.", "I saw him not.")]);
}

#[test]
fn modern_knows_a_rare_verb_by_its_ending() {
    assert_rewrites(
        "modern",
        &[
            (
                "Everything costeth money, and you don't have any.",
                "Everything costs money, and you don't have any.",
            ),
            (
                "You don't have to worry, because the alarm usually kicketh in.",
                "You don't have to worry, because the alarm usually kicks in.",
            ),
            (
                "The comb lost its teeth on the fiftieth use.",
                "The comb lost its teeth on the fiftieth use.",
            ),
        ],
    );
}

#[test]
fn the_rest_of_a_sentence_is_rewritten_beside_a_set_phrase() {
    assert_rewrites(
        "archaic",
        &[
            ("Wasn't that your brother?", "Was not that thy brother?"),
            (
                "He's been waiting for you.",
                "He hath been waiting for thee.",
            ),
        ],
    );
}

#[test]
fn civil_leaves_old_words_to_modern_unless_they_insult() {
    let verse = "Wherefore the princes were wroth with Jeremiah, and smote him.";
    assert_eq!(transfer("civil", verse), verse);
    assert_rewrites("civil", &[("Shut up, you damn knave.", "Please be quiet.")]);
}

#[test]
fn archaic_and_modern_leave_oaths_to_civil() {
    for text in [
        "Some moron parked across two damn spaces.",
        "This stupid app logs me out.",
        "Why the hell is it such a pain in the ass?",
    ] {
        assert_eq!(transfer("modern", text), text);
    }
    assert_rewrites(
        "archaic",
        &[
            (
                "I hate you and your stupid hat.",
                "I hate thee and thy stupid hat.",
            ),
            (
                "Your damn dog barks, you idiot.",
                "Thy damn dog barketh, thou idiot.",
            ),
        ],
    );
}

#[test]
fn a_verb_that_opens_reported_speech_is_no_name() {
    assert_rewrites(
        "modern",
        &[(
            "And he said, Do not thy brethren feed the flock?",
            "And he said, Don't your brothers feed the flock?",
        )],
    );
}

#[test]
fn a_word_that_only_the_two_bibles_trade_keeps_its_sense() {
    assert_rewrites(
        "modern",
        &[
            ("Where is thy master?", "Where is your master?"),
            ("Hear'st thou of them?", "Do you hear of them?"),
        ],
    );
    assert_rewrites("archaic", &[("You seek justice.", "Thou seekest justice.")]);
}
