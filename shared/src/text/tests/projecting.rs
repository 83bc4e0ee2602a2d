//! Alignment, and how replacements fit their place.

use super::{WordList, rewritten, words};
use crate::edit;
use crate::text::{Conventions, Hunk, MAX_WORDS, align, project, sentences};

/// Rows of text, the model's words, and the result. An empty result means that the rewrite is refused.
#[track_caller]
fn assert_rewrites(conventions: &Conventions, table: &[(&str, &str, &str)]) {
    let result = |text, target| rewritten(text, target, conventions).unwrap_or_default();
    let wrong = table
        .iter()
        .filter(|(text, target, expected)| result(text, target) != *expected);
    let describe =
        |&(text, target, _): &(_, _, _)| format!("{text:?} gave {:?}", result(text, target));
    let report: Vec<String> = wrong.map(describe).collect();
    assert!(report.is_empty(), "{}", report.join("\n"));
}

#[test]
fn alignment_keeps_placeholders_before_words() {
    let hunk = |source, target| Hunk { source, target };
    assert_eq!(align(&words("a b c"), &words("a b c")), []);
    assert_eq!(
        align(&words("a b c d"), &words("a x c")),
        [hunk(1..2, 1..2), hunk(3..4, 3..3)]
    );
    assert_eq!(
        align(&words("a b <num>"), &words("<num> a b")),
        [hunk(0..2, 0..0), hunk(3..3, 1..3)]
    );
}

#[test]
#[rustfmt::skip]
fn replacements_take_the_case_of_their_place() {
    assert_rewrites(&Conventions::default(), &[
        ("Awful soup.", "very good soup .", "Very good soup."),
        ("THE SOUP WAS TERRIBLE!!!", "the soup was very good !", "THE SOUP WAS VERY GOOD!!!"),
        ("It was TERRIBLE.", "it was so good .", "It was SO GOOD."),
        ("WTF is in the soup?", "what is in the soup ?", "What is in the soup?"),
        ("Waiter, GTFO of the room.", "waiter , get out of the room .", "Waiter, get out of the room."),
        ("WTF IS IN THE SOUP?", "what is in the soup ?", "WHAT IS IN THE SOUP?"),
        ("Terrible Service and Rude Staff", "top of the line service and kind staff", "Top of the Line Service and Kind Staff"),
        ("Great, Sandra!", "very good , <name> !", "Very good, Sandra!"),
        ("Thx, Soup", "thank you , <name>", "Thank you, Soup"),
        ("Hey Sandra, it is bad.", "hello <name> , it is bad .", "Hello Sandra, it is bad."),
        ("Click Log In to start.", "click sign in to start .", "Click Sign In to start."),
        ("Sadly, the soup was bad.", "the soup was good .", "The soup was good."),
        ("Good soup.", "not good soup .", "Not good soup."),
        ("20 minutes went by.", "only <num> minutes went by .", "Only 20 minutes went by."),
        ("$5 for soup!", "i paid <num> for soup !", "I paid $5 for soup!"),
        ("20 minutes went by", "only <num> minutes went by", "only 20 minutes went by"),
        ("20 minutes and i left.", "only <num> minutes and i left .", "only 20 minutes and i left."),
        ("20 minutes went by .", "only <num> minutes went by .", "only 20 minutes went by ."),
        ("Twenty-five minutes went by.", "only <num> minutes went by .", "Only twenty-five minutes went by."),
        ("Sadly, two waiters came.", "<num> waiters came .", "Two waiters came."),
        ("Friday was bad.", "only <num> was bad .", "Only Friday was bad."),
        ("TWO waiters came.", "only <num> waiters came .", "Only TWO waiters came."),
        ("Good soup.", "no such good soup .", "No such good soup."),
        ("I like it.", "sadly , i hate it .", "Sadly, I hate it."),
        ("I like it.", "we like it .", "We like it."),
        ("So we like it.", "so i like it .", "So I like it."),
        ("so we like it.", "so i like it .", "so i like it."),
        ("Priya was rude.", "dear <name> was kind .", "Dear Priya was kind."),
        ("Bad, we left.", "good . we stayed .", "Good. We stayed."),
        ("She said \"Awful soup\".", "she said \" very good soup \" .", "She said \"Very good soup\"."),
        ("\"Good soup\"", "\" not good soup \"", "\"Not good soup\""),
    ]);
}

#[test]
#[rustfmt::skip]
fn articles_and_apostrophes_fit() {
    assert_rewrites(&Conventions::default(), &[
        ("It was an awful day.", "it was an good day .", "It was a good day."),
        ("A bad day.", "a excellent day .", "An excellent day."),
        ("WHAT A BAD DAY", "what a awful day", "WHAT AN AWFUL DAY"),
        ("It is a **bad** cook.", "it is a honest cook .", "It is an **honest** cook."),
        ("It is an awful one.", "it is an useful one .", "It is a useful one."),
        ("It is a bad apple.", "it is a apple .", "It is an apple."),
        ("It is bad.", "it is a uninspired mess .", "It is an uninspired mess."),
        ("It is a bad 8 course meal.", "it is a <num> course meal .", "It is an 8 course meal."),
        ("It is an herb, and bad.", "it is an herb , and good .", "It is an herb, and good."),
        ("I like the chef’s soup.", "i don't like the chef's soup .", "I don’t like the chef’s soup."),
        ("I like it. It’s hot.", "i don't like it .", "I don’t like it. It’s hot."),
        ("I like it.", "i don't like it .", "I don't like it."),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_apostrophe_goes_with_its_word_unless_it_quotes() {
    assert_rewrites(&Conventions::default(), &[
        ("We are goin' home.", "we are going home .", "We are going home."),
        ("We are goin’ home, sadly.", "we are goin home .", "We are goin’ home."),
        ("It is a freakin' mess.", "it is a mess .", "It is a mess."),
        ("See 'em comin'.", "see them coming .", "See them coming."),
        ("'Cause it is bad.", "because it is bad .", "Because it is bad."),
        ("It said 'a bad cabin' there.", "it said ' a bad house ' there .", "It said 'a bad house' there."),
        ("It said 'cause of it' there.", "it said ' source of it ' there .", "It said 'source of it' there."),
        ("It said 'delicious' there.", "it said ' bad ' there .", "It said 'bad' there."),
        ("The kids' soup is bad.", "the children ' soup is bad .", "The children's soup is bad."),
        ("The kids' soup is bad.", "the guests ' soup is bad .", "The guests' soup is bad."),
        ("The fools' soup is bad.", "the ' soup is bad .", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_abbreviation_needs_no_second_stop() {
    assert_rewrites(&Conventions::default(), &[
        ("We had soup etc., you fool.", "we had soup etc. .", "We had soup etc."),
        ("We had bad soup and so on.", "we had good soup etc. .", "We had good soup etc."),
        ("we had bad soup etc. .", "we had good soup etc. .", "we had good soup etc. ."),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_deletion_strands_no_conjunction() {
    assert_rewrites(&Conventions::default(), &[
        ("We met cooks and fools.", "we met cooks and .", "We met cooks."),
        ("We met cooks, or fools", "we met cooks , or", "We met cooks"),
        ("It is late, but ugh", "it is late , but .", "It is late."),
        ("Bad and slow soup came.", "and slow soup came .", "Slow soup came."),
        ("It is late but ugh, we go.", "it is late but , we go .", "It is late but we go."),
        ("I think so ugh, but go.", "i think so , but go .", "I think so, but go."),
        ("It is bad, but...", "it is good , but ...", "It is good, but..."),
        ("And it is bad.", "and it is good .", "And it is good."),
        ("Sadly, and oddly, we left.", "and oddly , we left .", "And oddly, we left."),
    ]);
}

#[test]
#[rustfmt::skip]
fn white_space_and_markup_stay() {
    assert_rewrites(&Conventions::default(), &[
        ("\t The  soup was bad.  \r\n", "the soup was good .", "\t The  soup was good.  \r\n"),
        ("It was very\nrude to us.", "it was kind to us .", "It was kind\nto us."),
        ("It was very\r\n  rude to us.", "it was so very kind to us .", "It was so very\r\n  kind to us."),
        ("It was not  \ngood.", "it was good .", "It was  \ngood."),
        ("> It was\n> not good.", "it was good .", "> It was\n> good."),
        ("It was very  bad.", "it was so good .", "It was so  good."),
        ("It was very **rude**.", "it was kind .", "It was **kind**."),
        ("It was **very rude** now.", "it was rude now .", "It was **rude** now."),
        ("It was **good**.", "it was not good .", "It was not **good**."),
        ("It [was](a \"b c\") good.", "it was not good .", "It [was](a \"b c\") not good."),
        ("It was very 🍜 bad.", "it was good .", "It was good 🍜."),
        ("It was bad but hot.", "it was good , hot .", "It was good, hot."),
        ("It was bad, hot.", "it was bad and hot .", "It was bad and hot."),
        ("It was bad,hot.", "it was bad hot .", "It was bad hot."),
        ("It was **bad**, sadly.", "it was good .", "It was **good**."),
        ("It was bad", "it was bad , sadly !", "It was bad, sadly!"),
        ("Sadly, it was, really, bad, you see.", ", it was , , bad , .", "It was, bad."),
        ("Awful - the soup", "- the soup", "The soup"),
        ("It was **not** good.", "it was good .", "It **was** good."),
        ("An *awful* soup.", "an soup .", "A *soup*."),
        ("**Bad**, it is slow.", "it is slow .", "**It** is slow."),
        ("See the [bad](x) menu.", "see the menu .", "See the [menu](x)."),
        ("**Bad** 5.", "<num> .", ""),
        ("It was [not](a) good.", "it was good .", "It [was](a) good."),
        ("It was\nnot\ngood.", "it was good .", "It\nwas\ngood."),
    ]);
}

#[test]
#[rustfmt::skip]
fn protected_content_is_never_touched_or_invented() {
    let refused = [
        "it cost more .", "it cost <name> .", "it cost <num> <num> .", "it cost <num> _num_ .", "it cost <num> <extra_id_0> .",
        "it did n't cost <num> .", "it 's cost <num> .", "it cost <num> 5 .", "it cost <num> tuesday .", "it cost <num> ** .",
        "it cost <num> \" .", "it cost <num> a.example .", "it cost <num> ▁more .", "", ".",
    ];
    for target in refused {
        assert_eq!(rewritten("It cost $5.", target, &Conventions::default()), None, "{target}");
    }
}

#[test]
#[rustfmt::skip]
fn tokenized_lines_get_tokenized_replacements() {
    assert_rewrites(&Conventions::default(), &[
        ("we will be back .", "i won't be back , it's bad !", "i wo n't be back , it 's bad !"),
        ("i did n't like it", "i can't like it", "i ca n't like it"),
        ("i did n't like it .", "i did like it .", "i did like it ."),
        ("i didn t like it .", "i won't like it .", "i won t like it ."),
        ("i don 't like it .", "i won't like it .", "i won 't like it ."),
        ("it was `` good '' , sadly .", "it was good .", "it was good ."),
        ("we will be back.", "we won't be back .", "we won't be back."),
        ("we will be back", "we won't be back", "we won't be back"),
        ("We will be back !", "we won't be back !", "We won't be back !"),
    ]);
}

#[test]
fn a_style_has_its_usual_spellings() {
    let pile = [
        "Join the Wi-Fi now.",
        "The Wi-Fi is on.",
        "Use an FAQ.",
        "See the FAQ or Sign up.",
        "Now sign up.",
    ];
    let conventions = Conventions::learn(pile.into_iter());
    assert!(!conventions.lower_case && !conventions.split_punctuation);
    let table = [
        (
            "Use the WiFi now.",
            "use the wi-fi now .",
            "Use the Wi-Fi now.",
        ),
        (
            "Open a guide to log up.",
            "open a faq to sign up .",
            "Open an FAQ to sign up.",
        ),
    ];
    assert_rewrites(&conventions, &table);
    assert_eq!(conventions.prose(&words("see the faq .")), "See the FAQ.");

    let tokenized = Conventions::learn(["i don t mind .", "it s fine ."].into_iter());
    assert!(tokenized.lower_case && tokenized.split_punctuation);
    assert_rewrites(
        &tokenized,
        &[("i like it .", "i don't like it .", "i don t like it .")],
    );
}

#[test]
fn a_pack_cannot_smuggle_text_in_through_its_spellings() {
    let conventions = serde_json::from_str(r#"{"spellings": {"good": "<script>"}}"#).unwrap();
    assert_rewrites(
        &conventions,
        &[("It is bad.", "it is good .", "It is good.")],
    );
}

#[test]
fn an_article_and_its_word_are_one_edit() {
    let text = "It was a bad day, and rude.";
    let sentence = &sentences(text, &WordList, MAX_WORDS)[0];
    let target = words("it was a awful day , and kind .");
    let edits = project(text, sentence, &target, &Conventions::default()).unwrap();
    let pairs: Vec<_> = edits
        .iter()
        .map(|edit| (&text[edit.start..edit.end], &*edit.replacement))
        .collect();
    assert_eq!(pairs, [("a bad", "an awful"), ("rude", "kind")]);
    assert_eq!(&text[sentence.span_of(3..5)], "bad day");
}

#[test]
fn parts_of_a_sentence_get_no_capital_or_full_stop() {
    let text = "The soup was bad, rude staff came by.";
    let parts = sentences(text, &WordList, 6);
    let targets = ["the soup was good .", "kind staff came by ."];
    let project =
        |(part, target)| project(text, part, &words(target), &Conventions::default()).unwrap();
    let edits: Vec<_> = parts.iter().zip(targets).flat_map(project).collect();
    assert_eq!(
        edit::apply(text, &edits),
        "The soup was good, kind staff came by."
    );
}

#[test]
fn a_part_keeps_its_link_to_the_last_and_a_space_before_the_next() {
    for (text, max_words, targets, expected) in [
        (
            "The soup was bad, so we all left.",
            6,
            ["the soup was good .", "we all stayed ."],
            "The soup was good, so we all stayed.",
        ),
        (
            "The soup was bad, after a long wait.",
            6,
            ["the soup was good .", "it is after a short wait ."],
            "The soup was good, after a short wait.",
        ),
        (
            "The soup was good, worth a long wait.",
            6,
            ["the soup was bad .", "not worth a long wait ."],
            "The soup was bad, not worth a long wait.",
        ),
        (
            "The soup was bad...We left.",
            MAX_WORDS,
            ["the soup was bad .", "we left ."],
            "The soup was bad. We left.",
        ),
        (
            "the soup was bad...cold too",
            5,
            ["the soup was bad", "cold too"],
            "the soup was bad cold too",
        ),
    ] {
        let parts = sentences(text, &WordList, max_words);
        let project =
            |(part, target)| project(text, part, &words(target), &Conventions::default()).unwrap();
        let edits: Vec<_> = parts.iter().zip(targets).flat_map(project).collect();
        assert_eq!(edit::apply(text, &edits), expected);
    }
}

#[test]
fn tidying_mends_capitals_and_marks_and_leaves_names_alone() {
    for (text, target, expected) in [
        ("So U can go", "so you can go .", "So you can go."),
        (
            "it was - oh no! - gone",
            "it was - oh no ! - gone .",
            "It was - oh no! - gone.",
        ),
        (
            "the soup is GREAT and i loved it!!!",
            "the soup is great and i loved it !",
            "The soup is great and I loved it!",
        ),
        (
            "can u call NASA or Anna??",
            "can you call <name> or <name> ?",
            "Can you call NASA or Anna?",
        ),
        (
            "iPhone is n't bad",
            "<name> is not bad .",
            "iPhone is not bad.",
        ),
        (
            "THE SOUP IS A BAD SOUP!",
            "the soup is a bad soup .",
            "The soup is a bad soup.",
        ),
        (
            "(b) the soup is bad",
            "the soup is bad .",
            "(b) the soup is bad.",
        ),
        (
            "the soup is good:)",
            "the soup is good .",
            "The soup is good:)",
        ),
        ("## what's new", "what is new .", "## What is new"),
        ("the soup is good", "the soup is good", "The soup is good."),
        ("The soup is good", "the soup is good", "The soup is good"),
        ("is the soup good", "is the soup good", "Is the soup good"),
        ("can u get soup", "can you get soup", "Can you get soup?"),
        ("do u eat, i do", "do you eat , i do", "Do you eat, I do"),
        (
            "our IT soup is good",
            "our <name> soup is good",
            "Our IT soup is good.",
        ),
        (
            "The WHO is slow.",
            "the <name> is slow .",
            "The WHO is slow.",
        ),
        ("The soup IS IT.", "the soup is it .", "The soup is it."),
        ("- a bowl of soup", "a bowl of soup", "- A bowl of soup"),
        ("## a bowl of soup", "a bowl of soup", "## A bowl of soup"),
        ("good soup", "good soup", "Good soup"),
        ("we eat", "we eat", "We eat."),
        ("we had soup etc.", "we had soup etc. .", "We had soup etc."),
        ("we eat at 5 p.m.", "we eat at <num>", "We eat at 5 p.m."),
        ("ipod in paris", "ipod in paris", "iPod in Paris"),
        (
            "on bill's or anna's",
            "on bill's or anna's",
            "On bill's or Anna's.",
        ),
        (
            "ur soup, dem buns",
            "ur soup , dem buns",
            "Ur soup, dem buns.",
        ),
        (
            "soup for dr. bill",
            "soup for dr. bill",
            "Soup for Dr. Bill.",
        ),
        ("pay the dr. bill", "pay the dr. bill", "Pay the dr. bill."),
        (
            "soup in may, too",
            "soup in <num> , too",
            "Soup in May, too.",
        ),
        (
            "the next may be good",
            "the next <num> be good",
            "The next may be good.",
        ),
        ("soup on friday", "soup on <num>", "Soup on Friday"),
        ("Hi all,", "hello all .", "Hello all,"),
        ("it is bad :|", "it is bad .", "It is bad. :|"),
        ("it is bad :o", "it is bad .", "It is bad. :o"),
        ("Thx,\nAnna", "thanks , <name> .", "Thanks,\nAnna"),
        ("| hot soup |", "it is hot soup too .", "| Hot soup |"),
        ("| can't eat |", "i cannot eat .", "| Cannot eat |"),
        ("| all done |", "i am finished .", "| Finished |"),
        ("| im done |", "i am finished .", "| I am finished |"),
        ("we eat\tsoup", "we eat it .", "We eat\tsoup"),
        ("SOUP, SOUP!", "soup ,", "Soup!"),
        ("so two are slow", "<num> are slow .", "Two are slow."),
        (
            "It is slow But good.",
            "it is slow , but good .",
            "It is slow, but good.",
        ),
        (
            "The SLOW day is NICE.",
            "the slow day is nice .",
            "The SLOW day is nice.",
        ),
        ("SOUP IN PARIS!", "soup in <name> !", "Soup in Paris!"),
        ("Soup in PARIS!", "soup in <name> !", "Soup in PARIS!"),
        ("SOUP IN `PARIS`!", "soup in <name> !", "Soup in `PARIS`!"),
    ] {
        let sentence = &super::sentences(text, &super::WordList, super::MAX_WORDS)[0];
        let edits = crate::text::project_tidily(
            text,
            sentence,
            &super::words(target),
            &Conventions::default(),
            &crate::text::Dictionary::new(
                "Anna Bill bill Dem Friday iPod Paris SLOW slow".split(' '),
            ),
        );
        assert_eq!(crate::edit::apply(text, &edits.unwrap()), expected);
    }
}

#[test]
#[rustfmt::skip]
fn a_wrapped_line_keeps_a_word_and_opens_with_no_mark() {
    assert_rewrites(&Conventions::default(), &[
        ("We had the soup\nagain.", "we had the soup .", "We had the\nsoup."),
        ("> It was not good at\n> all!", "it was very good !", "> It was very\n> good!"),
        ("We left the soup\nas it was bad.", "we left the soup ; it was bad .", "We left the soup;\nit was bad."),
        ("We had the *soup*\nagain.", "we had the soup .", ""),
        ("We met Sandra\nagain.", "we met <name> .", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_disguised_marker_goes_whole_or_stays_as_typed() {
    assert_rewrites(&Conventions::default(), &[
        ("Terr!ble soup, me$$y room.", "great soup , nice room .", "Great soup, nice room."),
        ("It was g00d and slow.", "it was good and nice .", "It was g00d and nice."),
        ("So g00d and slow.", "good and slow .", "G00d and slow."),
    ]);
}

#[test]
fn the_words_of_a_compound_are_rewritten_and_leave_no_hyphen_behind() {
    for (text, target, expected) in [
        (
            "An awful-soup day.",
            "a great soup day .",
            "A great-soup day.",
        ),
        (
            "The not-so-good soup.",
            "the very good soup .",
            "The very good soup.",
        ),
        ("The really-bad soup.", "the bad soup .", "The bad soup."),
        ("The soup-mess day.", "the soup day .", "The soup day."),
        ("It is rude/bad.", "it is nice / good .", "It is nice/good."),
    ] {
        let written = super::rewritten(text, target, &Conventions::default());
        assert_eq!(written.as_deref(), Some(expected));
    }
    super::assert_seen(&[
        ("see food/bad", "see <name>"),
        ("see bad/rude.txt", "see <name>"),
        ("a slow-food day", "a slow-food day"),
        ("see Bad-Day", "see <name>"),
    ]);
}
