//! Sentences, blocks and the normal form.

use super::{WordList, assert_seen, words};
use crate::text::{MAX_WORDS, corpus_sentences, corpus_words, prose, sentences};

#[test]
#[rustfmt::skip]
fn sentences_end_at_stops_but_not_at_abbreviations() {
    assert_seen(&[
        ("It was bad. We left! Why? No idea", "it was bad . | we left ! | why ? | no idea"),
        ("it was bad. we left", "it was bad . | we left"),
        ("We saw Dr. Lee and Mrs. J. R. Cole there.", "we saw <name> and <name> there ."),
        ("Soup, rice, etc. were bad.", "soup , rice , etc. were bad ."),
        ("It was at Acme Inc. The food was bad.", "it was at <name> | the food was bad ."),
        ("We came at 5 p.m. on time.", "we came at <num> on time ."),
        ("Some, e.g. the soup, were bad.", "some , e.g. the soup , were bad ."),
        ("Our room no. 5 was bad.", "our room no. <num> was bad ."),
        ("\"Awful!\" she said. \"We left.\" Then we ate.", "\" awful ! \" she said . | \" we left . \" | then we ate ."),
        ("We are close to Miss. in size.", "we are close to <name> . in size ."),
        ("It was - oh no! - gone. - We left.", "it was - oh no ! - gone . | we left ."),
        ("It was... bad... We left.", "it was ... bad ... | we left ."),
        ("It was awful.The soup too.", "it was awful . | the soup too ."),
        ("Awful food 😡 Great staff", "awful food | great staff"),
        ("(It was bad.) We left.", "it was bad . | we left ."),
        ("... ?! --- ***", ""),
        (" \n\t\n", ""),
    ]);
}

#[test]
fn the_dot_of_a_clipping_is_a_full_stop_only_where_a_sentence_may_open() {
    for (text, count) in [
        ("the avg. price is high", 1),
        ("ask the mgr. if she is in", 1),
        ("ask the mgr. she is in", 2),
        ("the min. load is low", 1),
        ("it is 5 min. away", 1),
        ("it took 5 min. worst soup ever", 2),
        ("see you Thurs. if you can", 1),
        ("see you Thurs. bring soup", 2),
        ("we sat. and then we left", 2),
        ("thanks Max. call me", 2),
        ("see pg. 4 of it", 1),
        ("We met Rep. Doc Hastings.", 1),
        ("We met the rep. Doc was late.", 2),
        ("We met the Rep. He was late.", 2),
    ] {
        assert_eq!(corpus_sentences(text, MAX_WORDS).len(), count, "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn hard_wraps_join_and_lines_without_stops_do_not() {
    assert_seen(&[
        ("The waiter on the\nterrace was very\r\nrude to us.\n", "the waiter on the terrace was very rude to us ."),
        ("The waiter who served\nMaria was rude.", "the waiter who served <name> was rude ."),
        ("the soup we had last\nnight was bad.", "the soup we had last night was bad ."),
        ("Awful food\nGreat staff\nWe left\n", "awful food | great staff | we left"),
        ("awful food\ngreat staff\n", "awful food | great staff"),
        ("it was bad .\ngreat staff\nwe left !\n", "it was bad . | great staff | we left !"),
        ("Dinner\nAwful soup was all that we got that night.", "dinner | awful soup was all that we got that night ."),
        ("Hey staff\nthe soup that we had last night was bad.", "hey staff | the soup that we had last night was bad ."),
        ("awful food\nthe soup that we had last night was bad.", "awful food | the soup that we had last night was bad ."),
        ("The soup was bad\nYeah, we left.", "the soup was bad | yeah , we left ."),
        ("The waiter said\nthat we\nate late\nat night, and the soup\nwas the worst that he had ever seen.",
         "the waiter said that we ate late at night , and the soup was the worst that he had ever seen ."),
        ("Hey staff\nThe soup that we had on the terrace last\nnight was bad.\nThanks\nthe staff",
         "hey staff | the soup that we had on the terrace last night was bad . | thanks | the staff"),
        ("7\n00:00:01,000 --> 00:00:03,000\nI think that the soup\nwas bad.", "i think that the soup was bad ."),
        ("It was bad.\n\nʼ", "it was bad ."),
        ("> It was very\n> bad.", "it was very bad ."),
    ]);
}

#[test]
fn messages_on_lines_of_their_own_stay_apart_whatever_stands_near_them() {
    let long = "the soup that we had last night on the terrace was bad and very cold";
    for lines in [
        &["the soup was very bad", "we left", "it was cold."][..],
        &["we wanted to but couldn't", "it was bad", "we left", long],
        &["Awful food", "it was bad", "we left", long],
        &[long, "it was bad", "we left", "great staff"],
    ] {
        let text = lines.join("\n");
        let expected = lines.join(" | ").to_lowercase().replace('.', " .");
        assert_seen(&[(&text, &expected)]);
    }
}

#[test]
fn lines_that_open_alike_stay_apart_unless_they_are_a_wrapped_comment() {
    let line = "the soup that we had last night on the terrace was bad and very cold";
    let crosses_a_line = |leads: [&str; 2]| {
        let text = format!("{}{line}\n{}{line}", leads[0], leads[1]);
        let found = sentences(&text, &WordList, MAX_WORDS);
        (found.iter()).any(|sentence| text[sentence.span.clone()].contains('\n'))
    };
    for leads in [
        ["– "; 2],
        ["-"; 2],
        ["✅ ", "❌ "],
        ["(1) ", "(2) "],
        ["a) ", "b) "],
        ["1\t", "2\t"],
        ["sam: ", "Dana Wu: "],
        ["[10:02] sam: ", "[10:03] dana: "],
        ["1/4/27, 10:02 - Sam: ", "1/4/27, 10:03 - Dana: "],
    ] {
        assert!(!crosses_a_line(leads), "{leads:?}");
    }
    for leads in [["> "; 2], ["// "; 2], ["-- "; 2], ["", "– "], ["2 ", "3 "]] {
        assert!(crosses_a_line(leads), "{leads:?}");
    }
}

#[test]
#[rustfmt::skip]
fn blocks_follow_markdown_and_html() {
    assert_seen(&[
        ("# Bad food\nwe left", "bad food | we left"),
        ("- bad and\n  slow\n- good\n1. nice\n- [x] rude", "bad and slow | good | nice | rude"),
        ("| the food | so bad |\n|---|:-:|\n| the staff | good |", "the food | so bad | the staff"),
        ("the food\tbad and\tso slow\nthe staff\twas very\t\nthe soup\tgood", "the food | bad and | so slow | the staff | was very | the soup"),
        ("the food    bad and\nthe staff   was very\nthe soup", "the food | bad and | the staff | was very | the soup"),
        ("\tThe soup was\n\tbad.", "the soup was bad ."),
        ("Bad\n===\ngood", "bad | good"),
        ("<td class=\"a very long list of classes\"><p>bad\nfood\nslow\nservice</p>", "bad food slow service"),
        ("<p>bad food</p><p>good<br>nice</p>", "bad food | good | nice"),
        ("\u{feff}# Bad", "bad"),
        ("    The food was bad.\n", "the food was bad ."),
        ("bad\n```rust\nawful\n\n~~~\nawful\n```\ngood", "bad | good"),
        ("- bad\n  ~~~~\n  awful\n  ~~~\n  ~~~~\ngood", "bad | good"),
        ("> ```\n> awful\n> ```\ngood", "good"),
        ("bad\nnpm install awful\nerror: awful\ngood", "bad | good"),
        ("if (awful) {\n  awful\n}\ngood\n\n    $ ls\n    awful\n\n    bad", "good | bad"),
        ("```\nnever closed, awful", ""),
        ("---\ntitle: awful\n---\nbad", "bad"),
        ("---\nbad", "bad"),
        ("<script>\nawful\n\nawful\n</script>\nbad", "bad"),
        ("<!-- awful\n\nawful -->\nbad", "bad"),
        ("[awful]: https://example.com \"awful\"\nbad", "bad"),
        ("A <a\n  class=\"awful\"\n>bad</a> one.", "a bad one ."),
    ]);
}

#[test]
fn corpus_forms_reach_one_normal_form() {
    for (line, normal) in [
        (
            "i did n't , ca n't and wo n't .",
            "i didn't , can't and won't .",
        ),
        ("it 's , it ' s , it s , It’s", "it's , it's , it's , it's"),
        (
            "i won t and don 't , i m done",
            "i won't and don't , i'm done",
        ),
        (
            "$ _num_ or num_num or 5 % or _num_ 's",
            "<num> or <num> or <num> or <num>",
        ),
        ("`` so '' , `` bad '' “so”", "\" so \" , \" bad \" \" so \""),
        ("`So,' he said, `go.'", "so , ' he said , go . '"),
        ("bad!!! so ! ! ! what?! well…", "bad ! so ! what ? well ..."),
        ("i 'm gon na e-mail — now", "i'm gonna e-mail -- now"),
        (
            "Click Log In at the Cafe\u{301}",
            "click log in at the café",
        ),
        ("f**k and/or w/ a t-shirt", "f**k and/or w/ a t-shirt"),
        ("f**k this bullsh*t", "f**k this bullsh*t"),
        ("what the f*** is sh**?", "what the f*** is sh** ?"),
        ("we **made it**", "we made it"),
        ("the **old crate**s", "the old crate s"),
    ] {
        assert_eq!(corpus_words(line), words(normal), "{line}");
    }
    let expected = [words("bad ."), words("we left .")];
    assert_eq!(corpus_sentences("Bad. 42. We left.", MAX_WORDS), expected);
}

#[test]
fn long_sentences_come_in_parts_that_lose_no_word() {
    let clause = "the soup that we had there was bad";
    let text = format!("{} .", [clause; 20].join(" , "));
    let parts = sentences(&text, &WordList, MAX_WORDS);
    assert!(parts.iter().all(|part| part.words.len() <= MAX_WORDS));
    assert!(parts.iter().all(|part| part.words[0] == "the"));
    let rejoined: Vec<String> = parts.into_iter().flat_map(|part| part.words).collect();
    assert_eq!(rejoined, words(&text));
}

/// Any of these would run for minutes if the scan were quadratic.
#[test]
fn long_runs_of_openers_are_read_to_the_end() {
    for unit in [
        "[", "<", "{", "(", "<a ", "<a b=\"", "<!--", "<code>", "](", "![", "_a ", "`a ", "``a ",
        "&a", "a.", "-", "- ", "> ", "a(", "/", "@", ":a", "'", "\"", "A ", "a\u{301}", "\u{301}",
        "🇩", "漢a-", "1 ", ". ", "[a]", "a\n", ")",
    ] {
        let text = format!("x {} \n\nbad", unit.repeat(100_000));
        let last = sentences(&text, &WordList, MAX_WORDS).pop();
        assert_eq!(
            last.map(|sentence| sentence.words),
            Some(words("bad")),
            "{unit}"
        );
    }
}

#[test]
fn prose_is_readable() {
    let line = prose(&words("so , i said \" no \" ( twice ) . it's bad !"));
    assert_eq!(line, "So, I said \"no\" (twice). It's bad!");
}
