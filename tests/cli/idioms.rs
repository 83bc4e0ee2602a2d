//! The shipped writing pack on idioms, and on the plain phrases that look like them.

use crate::writing::{assert_rewrites, transfer};

#[test]
fn formal_takes_no_plain_phrase_for_an_idiom() {
    assert_rewrites(
        "formal",
        &[
            ("she turned down the radio", "She turned down the radio."),
            ("we hung out the bunting", "We hung out the bunting."),
            (
                "they kicked off their shoes",
                "They kicked off their shoes.",
            ),
            ("they called off the match", "They cancelled the match."),
        ],
    );
}

#[test]
fn formal_takes_no_strange_idiom_for_one_that_it_knows() {
    assert_rewrites(
        "formal",
        &[
            (
                "prices have gone through the roof",
                "Prices have risen enormously.",
            ),
            ("the trip did me in", "The trip did me in."),
            ("they patched the roof up", "They patched the roof up."),
        ],
    );
}

#[test]
fn set_phrases_keep_their_sense_in_every_style_that_has_them() {
    for (to, text, expected) in [
        ("formal", "count me in", "Please include me."),
        ("formal", "count me out", "Please do not include me."),
        (
            "formal",
            "the kids wore me out today",
            "The children exhausted me today.",
        ),
        ("formal", "i've got cold feet", "I have doubts."),
        (
            "civil",
            "They busted their asses on this.",
            "They worked very hard on this.",
        ),
        (
            "modern",
            "Belike he hath a flagon.",
            "Perhaps he has a jug.",
        ),
        (
            "positive",
            "I was bored to tears.",
            "I was thoroughly entertained.",
        ),
        ("negative", "Money well spent.", "Money wasted."),
    ] {
        assert_eq!(transfer(to, text), expected);
    }
}

#[test]
fn a_set_phrase_stays_where_it_is_literal_quoted_or_denied() {
    for (to, kept) in [
        ("formal", "Six people were rescued in a flash flood."),
        ("formal", "The sign said \"count me in\" in red ink."),
        ("negative", "It was not money well spent."),
    ] {
        assert_eq!(transfer(to, kept), kept);
    }
}

#[test]
fn a_verb_that_goes_on_with_its_sentence_is_no_remark() {
    for (to, kept) in [
        ("formal", "We can download the film and watch it."),
        ("formal", "I have no money and no time."),
        ("formal", "The car skidded and hit a wall."),
        ("civil", "Put the jacket on and zip it."),
        ("civil", "The dog might jump up and bite me."),
    ] {
        assert_eq!(transfer(to, kept), kept);
    }
    assert_rewrites(
        "formal",
        &[
            ("Watch it!", "Please be careful."),
            (
                "You should sit back and take it easy.",
                "You should sit back and relax.",
            ),
        ],
    );
}

#[test]
fn an_idiom_that_is_no_command_stays_in_the_past_without_its_subject() {
    assert_rewrites(
        "formal",
        &[(
            "Hit a wall on the report.",
            "I reached an impasse on the report.",
        )],
    );
    assert_rewrites(
        "civil",
        &[("The server shit the bed.", "The server failed badly.")],
    );
}

#[test]
fn formal_takes_one_casual_word_out_of_a_long_and_careful_sentence() {
    let said = |words: &str| {
        format!(
            "The auditors reviewed the regional accounts in the spring, and {words} in their final report."
        )
    };
    for (casual, formal) in [
        ("the kids were counted", "the children were counted"),
        ("we read thru the costs", "we read through the costs"),
        (
            "they list Monday thru Friday",
            "they list Monday through Friday",
        ),
        (
            "they name the ppl involved",
            "they name the people involved",
        ),
        ("the govt is named", "the government is named"),
    ] {
        assert_eq!(transfer("formal", &said(casual)), said(formal));
    }
    for kept in [
        "they wrote \"cuz\"",
        "say so for the sake of clarity",
        "they give the cause",
        "they list the peoples of the north",
        "they count a ton of grain",
    ] {
        assert_eq!(transfer("formal", &said(kept)), said(kept));
    }
}

#[test]
fn formal_leaves_a_parcel_to_be_picked_up_and_a_flight_to_be_taken() {
    for kept in [
        "The parcel is ready, so please pick it up quickly.",
        "I will not fly with the team.",
    ] {
        assert_eq!(transfer("formal", kept), kept);
    }
}

#[test]
fn formal_reads_no_idiom_into_a_noun_or_a_movement() {
    for text in [
        "She took the chicken out of the oven.",
        "We went for a hike up the mountain.",
        "The tickets were sold on the black market.",
        "The pedal is moving up and down.",
        "He was buried up to his neck in sand.",
        "The baby cannot keep it down.",
    ] {
        assert_eq!(transfer("formal", text), text);
    }
    assert_rewrites(
        "formal",
        &[
            ("im in and out all day", "I am in and out all day."),
            (
                "there's been a big crack down on fraud",
                "There has been a big crackdown on fraud.",
            ),
            ("trust your gut instincts", "Trust your instincts."),
        ],
    );
}
