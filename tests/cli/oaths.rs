//! The shipped writing pack on oaths and insults.

use crate::writing::{assert_rewrites, transfer};

#[test]
fn civil_keeps_the_sense_of_an_oath_that_praises_or_denies() {
    assert_rewrites(
        "civil",
        &[
            ("That demo was badass.", "That demo was impressive."),
            ("Like hell I will.", "I certainly will not."),
            ("The new build doesn't suck.", "The new build isn't bad."),
        ],
    );
}

#[test]
fn a_filler_or_an_insult_that_stands_beside_a_sentence_goes() {
    for (to, text, expected) in [
        ("formal", "The dog is home. haha", "The dog is home."),
        ("formal", "lol. omg. the dog is home", "The dog is home."),
        ("formal", "It was, um, late, lol.", "It was late."),
        ("civil", "Moron! Read the docs. Idiot.", "Read the docs."),
        ("civil", "They lied. Sons of bitches.", "They lied."),
        ("civil", "Damn it! It broke. Piece of shit.", "It broke."),
        ("formal", "Oops. It broke. Fucking hell.", "It broke."),
    ] {
        assert_eq!(transfer(to, text), expected);
    }
}

#[test]
fn an_insult_takes_its_place_in_a_list_with_it() {
    for to in ["civil", "formal"] {
        assert_rewrites(
            to,
            &[
                ("He hires amateurs and idiots.", "He hires amateurs."),
                ("Idiots and amateurs run it.", "Amateurs run it."),
                (
                    "He hires amateurs and idiots, which is costly.",
                    "He hires amateurs, which is costly.",
                ),
                (
                    "He hires nothing but idiots.",
                    "He hires nothing but unhelpful people.",
                ),
            ],
        );
    }
}

#[test]
fn civil_calls_nobody_you_people() {
    assert_rewrites(
        "civil",
        &[
            ("You bastard!", "I am upset with you!"),
            ("Sam, you lazy bastard, call me.", "Sam, call me."),
        ],
    );
}

#[test]
fn formal_leaves_no_oath_that_civil_knows_unless_it_is_quoted_or_the_prose_is_careful() {
    assert_rewrites(
        "formal",
        &[
            ("Bullshit. We paid.", "That is not true. We paid."),
            (
                "the court wasn't ignorant of it",
                "The court was not ignorant of it.",
            ),
            (
                "his cunt landlord said we can't go",
                "His landlord said we cannot go.",
            ),
            (
                "his landlord said \"cunt\" to me",
                "His landlord said \"cunt\" to me.",
            ),
        ],
    );
    let careful = "Stupidity is not a crime.";
    assert_eq!(transfer("formal", careful), careful);
}

#[test]
fn civil_tells_nobody_to_die_and_keeps_a_warning() {
    assert_rewrites(
        "civil",
        &[
            ("Go kill yourself.", "Leave me alone."),
            ("Shut up and kill yourself.", "Leave me alone."),
            ("Do us all a favor and kill yourself.", "Leave me alone."),
            ("Go die in a fire.", "Leave me alone."),
            ("You should kill yourself.", "Please leave me alone."),
            ("I hope you die.", "I am very angry with you."),
        ],
    );
    for kept in [
        "You could hit a tree and kill yourself.",
        "If you want to kill yourself, please call us.",
        "Don't eat soap or drink bleach.",
        "The plants wilt and just die.",
        "I hope you die happy and old.",
    ] {
        assert_eq!(transfer("civil", kept), kept);
    }
}

#[test]
fn civil_keeps_a_literal_sense_and_a_name_that_look_rude() {
    let kept = "Dick and Jane cut the pussy willow. The cold retarded the growth. They pray to the Lord Jesus Christ.";
    assert_eq!(transfer("civil", kept), kept);
}

#[test]
fn an_oath_goes_from_an_emphasis_and_leaves_it_to_a_neighbour() {
    assert_rewrites(
        "civil",
        &[
            ("This is **fucking** broken.", "This is **broken**."),
            ("What the _hell_ is this?", "_What_ is this?"),
            ("Ask **fucking** Steve.", "**Ask** Steve."),
        ],
    );
}

#[test]
fn a_slur_or_an_oath_that_is_bound_into_its_sentence_goes() {
    assert_rewrites(
        "civil",
        &[
            ("He got beaten by a faggot.", "He got beaten by a person."),
            ("That was one ugly-ass car.", "That was one ugly car."),
            (
                "We found a chink in the armor.",
                "We found a chink in the armor.",
            ),
        ],
    );
}

#[test]
fn civil_leaves_more_than_a_pronoun() {
    for text in ["You idiot!", "You dolt!"] {
        assert_eq!(transfer("civil", text), "You are mistaken!");
    }
}

#[test]
fn censored_swearing_is_rewritten_as_if_spelled_out() {
    for (sentence, censored, plain) in [
        ("This _ printer is broken again.", "f***ing", "fucking"),
        ("What the _ is this?", "f***", "fuck"),
        ("That report is total _.", "bullsh*t", "bullshit"),
        ("_ this, I am going home.", "F**k", "Fuck"),
        ("This _ is broken again.", "sh1t", "shit"),
        ("_ happens.", "Sh!t", "Shit"),
        ("That _ took my seat.", "a$$hole", "asshole"),
    ] {
        let civil = |word| transfer("civil", &sentence.replace('_', word));
        assert_eq!(civil(censored), civil(plain));
        assert!(
            !civil(censored).contains(['*', '1', '!', '$']),
            "{censored}"
        );
    }
}

#[test]
fn an_insult_that_shows_only_its_first_letter_goes() {
    for insult in ["You are an a******.", "She is a b****."] {
        assert!(!transfer("civil", insult).contains('*'), "{insult}");
    }
}

#[test]
fn stars_that_hide_no_marker_stay() {
    for text in [
        "My password is s****** and my card ends in 12**.",
        "My password is s******.",
        "Use A* search or the C** pointer.",
        "We **made it** and **so did I**.",
    ] {
        for to in ["civil", "formal"] {
            assert_eq!(transfer(to, text), text);
        }
    }
}

#[test]
fn an_insult_that_is_a_whole_message_is_not_guessed_at() {
    assert_rewrites(
        "civil",
        &[
            ("bitch", "i am upset"),
            ("Idiots!", "I am upset!"),
            ("@sam: idiot", "@sam: i am upset"),
            ("@sam asshole", "@sam"),
            ("Fuck you!", "I am upset with you!"),
        ],
    );
    assert_rewrites("formal", &[("Damn.", "I am upset.")]);
}

#[test]
fn a_polite_sentence_does_not_hide_its_one_oath() {
    let said = |word: &str| {
        format!(
            "Even though I've been {word} lately, I've been feeling extremely thankful, all things considered."
        )
    };
    assert_eq!(transfer("civil", &said("pissed")), said("angry"));
}

#[test]
fn civil_makes_no_person_of_a_thing() {
    assert_rewrites(
        "civil",
        &[
            ("I bought a garden hoe.", "I bought a garden hoe."),
            (
                "The test needs a finger prick.",
                "The test needs a finger prick.",
            ),
            (
                "Do not waste time with this piece of garbage.",
                "Do not waste time with this one.",
            ),
        ],
    );
}

#[test]
fn civil_does_not_shout_what_initials_stood_for() {
    assert_rewrites(
        "civil",
        &[
            ("RTFM.", "Please read the manual."),
            ("STFU!", "Be quiet!"),
            ("SHUT UP!", "PLEASE BE QUIET!"),
        ],
    );
}

#[test]
fn civil_makes_anger_of_a_threat_but_not_of_a_game() {
    assert_rewrites(
        "civil",
        &[
            ("I'll kill you.", "I am very angry with you."),
            (
                "I will break your face if you touch it.",
                "I will be very angry with you if you touch it.",
            ),
            ("I'll beat you at chess.", "I'll beat you at chess."),
        ],
    );
}

#[test]
fn civil_takes_no_calling_or_faith_for_an_insult() {
    for person in [
        "a nun",
        "a sheriff",
        "a mortician",
        "an archivist",
        "a lifesaver",
        "a diabetic",
    ] {
        let kept = format!("She is {person}. You are {person}.");
        assert_eq!(transfer("civil", &kept), kept);
    }
    assert_eq!(
        transfer("civil", "He works as a clown."),
        "He works as a clown."
    );
}

#[test]
fn civil_finds_no_insult_in_a_tag_or_a_thing() {
    for text in ["That can't be right, can it?", "This is a tool, not a toy."] {
        assert_eq!(transfer("civil", text), text);
    }
}
