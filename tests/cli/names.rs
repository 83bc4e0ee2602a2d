//! The shipped writing pack on names, and on what only looks like one.

use crate::writing::{assert_rewrites, transfer};

#[test]
fn an_oath_or_a_greeting_is_no_part_of_the_name_after_it() {
    for (to, text, expected) in [
        ("civil", "Fucking Steve broke it.", "Steve broke it."),
        ("formal", "Fucking Steve broke it.", "Steve broke it."),
        ("civil", "Goddamn Windows crashed.", "Windows crashed."),
        (
            "formal",
            "Hey Priya, can u send it?",
            "Hello Priya, can you send it?",
        ),
    ] {
        assert_eq!(transfer(to, text), expected);
    }
    for (to, kept) in [
        ("civil", "Dick Turpin was a highwayman."),
        ("civil", "Bloody Mary is a drink."),
        ("civil", "Crazy Horse was a leader."),
        ("formal", "Hey Jude is a song."),
        ("formal", "Yo La Tengo played."),
        ("formal", "Info Systems hired her."),
        ("formal", "Super Bowl tickets are expensive."),
    ] {
        assert_eq!(transfer(to, kept), kept);
    }
}

#[test]
fn a_first_name_that_is_also_a_word_stays_a_name() {
    for name in ["Will", "Max", "Hope", "Rob", "Lee", "Yu"] {
        for (to, text, expected) in [
            ("formal", "_, can u send it?", "_, can you send it?"),
            (
                "formal",
                "_ won't send it tmrw.",
                "_ will not send it tomorrow.",
            ),
            ("formal", "Call With _ Tmrw", "Call With _ Tomorrow"),
            (
                "civil",
                "_, your damn patch broke it.",
                "_, your patch broke it.",
            ),
        ] {
            let [text, expected] = [text, expected].map(|text| text.replace('_', name));
            assert_eq!(transfer(to, &text), expected);
        }
    }
    assert_rewrites(
        "formal",
        &[
            ("Hope u like it.", "I hope you like it."),
            ("will said it's late", "Will said it is late."),
            ("max, can u send it?", "Max, can you send it?"),
            ("will send it tmrw", "I will send it tomorrow."),
        ],
    );
}

#[test]
fn formal_writes_out_a_verb_that_is_joined_to_a_name() {
    assert_rewrites(
        "formal",
        &[
            ("I think Anna's been sick.", "I think Anna has been sick."),
            (
                "Maria'll send it and Ben's gonna sign.",
                "Maria will send it and Ben is going to sign.",
            ),
            ("I like Tom's cooking.", "I like Tom's cooking."),
            ("Lol, Marek's at it again", "Marek is at it again."),
            ("I'll ping Dana's team.", "I will contact Dana's team."),
            ("Friday’s gonna be tight.", "Friday is going to be tight."),
            ("The API's been down.", "The API has been down."),
            ("It is Anna's not mine.", "It is Anna's not mine."),
            (
                "I heard \"Anna's been slow\".",
                "I heard \"Anna's been slow\".",
            ),
        ],
    );
    assert_rewrites(
        "archaic",
        &[(
            "Anna's been waiting for you.",
            "Anna hath been waiting for thee.",
        )],
    );
    assert_rewrites("civil", &[("Wendy's sucks.", "Wendy's is bad.")]);
}

#[test]
fn a_stray_capital_is_no_name_and_does_not_spread() {
    assert_rewrites(
        "formal",
        &[
            ("So Im done and Ive left", "I am finished and I have left."),
            ("Jony Ive didn't come.", "Jony Ive did not come."),
            ("Definately not.", "Definitely not."),
            ("Now IT's down.", "Now IT is down."),
            (
                "can you ask john if he's free",
                "Can you ask John if he is free?",
            ),
        ],
    );
    assert_rewrites("civil", &[("Screw Comcast.", "I dislike Comcast.")]);
}

#[test]
fn formal_gives_capitals_to_a_name_of_several_words_and_to_initials() {
    assert_rewrites(
        "formal",
        &[
            (
                "the new office in new york opens before the one in the uk",
                "The new office in New York opens before the one in the UK.",
            ),
            ("Cheers, Dana", "Thank you, Dana."),
        ],
    );
}

#[test]
fn a_letter_that_names_something_is_no_shorthand() {
    assert_rewrites(
        "formal",
        &[
            ("the y axis isn't long", "The y axis is not long."),
            ("i can't install r here", "I cannot install r here."),
            ("there's a u turn ahead", "There is a u turn ahead."),
            ("it's a (y) from me", "It is a (y) from me."),
            ("y r u late?", "Why are you late?"),
        ],
    );
}

#[test]
fn a_message_that_ends_in_a_name_is_no_title_and_a_title_gains_no_word() {
    assert_rewrites(
        "formal",
        &[
            ("I'm in New York", "I am in New York."),
            ("It's Maria Lopez.", "It is Maria Lopez."),
            ("Where's Central Park?", "Where is Central Park?"),
            ("Back in New York", "Back in New York"),
            ("We're Hiring", "We Are Hiring"),
            ("It's Not You", "It Is Not You"),
            ("# It's Time to Ship", "# It Is Time to Ship"),
        ],
    );
}

#[test]
fn an_i_makes_no_title_and_a_title_with_a_last_mark_gains_no_subject() {
    assert_rewrites(
        "formal",
        &[
            ("Because I'm 20.", "It is because I am 20."),
            ("Not Italian.", "Not Italian."),
            ("The Late Show!", "The Late Show."),
        ],
    );
}

#[test]
fn a_new_word_takes_no_capital_that_only_its_place_gave_the_old_one() {
    assert_rewrites(
        "civil",
        &[("My advice: Grow up.", "My advice is to be more mature.")],
    );
    assert_rewrites(
        "formal",
        &[(
            "we bought a new car Haven't driven it yet",
            "We bought a new car. I have not driven it yet.",
        )],
    );
}

#[test]
fn slang_before_a_name_is_no_part_of_it() {
    assert_rewrites(
        "formal",
        &[
            ("Btw Raj is out today", "Incidentally, Raj is out today."),
            ("Lol Sam broke it again", "Sam broke it again."),
            ("Yeah Raj said so", "Yes, Raj said so."),
        ],
    );
}

#[test]
fn a_name_in_the_place_of_a_pronoun_is_read_as_one() {
    assert_rewrites(
        "formal",
        &[
            ("Marek don't know", "Marek does not know."),
            ("i'll fill Marek in tmrw", "I will inform Marek tomorrow."),
            (
                "we should run this by Marek",
                "We should discuss this with Marek.",
            ),
            ("cut Tom some slack", "Show Tom some leniency."),
            (
                "I think Omar doesn't get it",
                "I think Omar does not understand it.",
            ),
        ],
    );
}

#[test]
fn formal_sets_off_a_name_that_is_spoken_to() {
    for name in ["Sam", "Marek"] {
        for (text, expected) in [
            ("_ did u see my email?", "_, did you see my email?"),
            ("_ don't forget the keys", "_, do not forget the keys."),
            ("Thank you _ for the help.", "Thank you, _, for the help."),
            ("_ can check this.", "_ can check this."),
            (
                "He wrote \"thank you _.\" to me.",
                "He wrote \"thank you _.\" to me.",
            ),
        ] {
            let [text, expected] = [text, expected].map(|text| text.replace('_', name));
            assert_eq!(transfer("formal", &text), expected);
        }
    }
}
