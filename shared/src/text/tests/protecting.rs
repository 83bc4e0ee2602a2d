//! What the model never sees, kind by kind.

use super::{assert_seen, seen};

/// Each piece must be one placeholder, whole, both in mid-sentence and before a full stop.
#[track_caller]
fn assert_protected(placeholder: &str, pieces: &[&str]) {
    let expected = format!("we saw {placeholder} and {placeholder} .");
    let read = |piece: &str| seen(&format!("We saw {piece} and {piece}."));
    let wrong = pieces.iter().filter(|piece| read(piece) != expected);
    let report: Vec<String> = wrong
        .map(|piece| format!("{piece} gave {}", read(piece)))
        .collect();
    assert!(report.is_empty(), "{}", report.join("\n"));
}

#[test]
#[rustfmt::skip]
fn links_addresses_and_paths() {
    assert_protected("<name>", &[
        "https://example.com/A_b?x=1&y=bad#top", "http://example.com/a_(bad),good", "www.bad.example", "bad.example/?q=a,b",
        "<https://example.com/bad>", "mailto:bad@example.org", "bad.food+x@example.org", "42bad@example.org", "@bad",
        "@bad_cook", "#awful", "u/bad", "/usr/bad/bin", "~/bad", "../bad", "./bad.sh", "C:\\bad\\good.txt", "\\\\host\\bad",
        "src/bad", "bad/", "bad.txt", "bad-food.tar.gz", ".bad", "file:///bad",
    ]);
}

#[test]
#[rustfmt::skip]
fn identifiers_code_and_fields() {
    assert_protected("<name>", &[
        "bad_thing", "badThing", "BAD_THING", "bad()", "bad(food)", "bad::good", "bad->good", "--bad", "-rf", "__init__",
        "Q3", "v1.2.3", "C++", "bad=good", "`so bad`", "`Bad`s", "``a ` bad``", "<code>so bad</code>", "{bad}", "{{ so bad }}",
        "{% if bad %}", "${bad}", "#{{id}}", "$bad", "$(bad thing)", "%s", "%(bad)s", "%.2f", "%1$s", "[BAD]", "[[so bad]]",
        "<%= bad %>", "{n, plural, one {bad} other {awful}}", "{id}_bad", "<extra_id_0>", "<pad>", "<unk>", "<name>", "<num>",
        "<|endoftext|>", "\\bad", "O&#39;Neill", "caf&eacute;",
    ]);
}

#[test]
#[rustfmt::skip]
fn a_disguised_marker_is_a_word_and_a_code_is_not() {
    assert_seen(&[
        ("It was terr1ble, not g00d.", "it was terrible , not good ."),
        ("Terr!ble and me$$y!", "terrible and messy !"),
        ("What a me$$.", "what a mess ."),
        ("It was **gr3at**.", "it was great ."),
    ]);
    assert_protected("<name>", &[
        "b4d", "G00D", "g00D", "rud3", "t3rr1bl3", "f00d", "g00d_job", "g00d.txt", "g00d@example.org", "@g00d", "`g00d`",
    ]);
}

#[test]
#[rustfmt::skip]
fn a_dot_without_a_space_ends_a_sentence_only_where_it_can_be_nothing_else() {
    assert_seen(&[
        ("we had soup.i loved it.we left", "we had soup . | i loved it . | we left"),
        ("The soup was bad.it was slow.", "the soup was bad . | it was slow ."),
        ("The soup was bad.Service was slow.", "the soup was bad . | service was slow ."),
    ]);
    assert_protected("<name>", &["order.it", "menu.open", "this.order", "good.food", "soup.we.txt", "menu.theOrder", "a.i.order"]);
}

#[test]
fn a_digit_that_stands_for_its_sound_is_part_of_a_word() {
    assert_seen(&[("Call some1 b4 2moro.", "call some1 b4 2moro .")]);
    assert_protected("<name>", &["B4", "b5", "b4.txt", "gr8_job", "`b4`"]);
    assert_protected("<num>", &["2days", "2day-old", "4k"]);
}

#[test]
#[rustfmt::skip]
fn numbers_money_and_dates() {
    assert_protected("<num>", &[
        "0412", "$1,249.50", "€5", "5 €", "£3m", "20%", "-4", "3.5", "1/2", "10–15", "#4471", "7:30", "5pm", "7:30 pm", "2nd",
        "2024-03-01", "1/2/2024", "March 3, 2024", "3 March", "May", "Tuesday", "tuesday", "Jan. 5", "twenty-five",
        "two hundred", "5 dollars", "_num_", "٤٢", "+1 555-0100",
    ]);
}

#[test]
fn a_shortened_day_or_month_is_a_date_unless_it_may_be_a_word() {
    assert_protected("<num>", &["thurs", "tue", "fri", "sept", "feb"]);
    assert_seen(&[
        ("Call on sat or by jan.", "call on <num> or by <num> ."),
        ("We sat 20 times.", "we sat <num> times ."),
        ("We sat in the sun.", "we sat in the sun ."),
    ]);
}

#[test]
#[rustfmt::skip]
fn other_scripts_accents_and_unspellable_words() {
    assert_protected("<name>", &["麻婆豆腐", "рядом с", "المطعم", "खाना", "crème brûlée", "cafe\u{301}", "straße", "ba\u{ad}d"]);
    assert_seen(&[("The café was bad.", "the café was bad ."), ("The 豆腐was bad.", "the <name> was bad .")]);
}

#[test]
#[rustfmt::skip]
fn markup_and_emoji_are_invisible_around_prose() {
    for text in [
        "It was **so** _bad_.", "It was __so bad__.", "It was ~~so~~ *bad*.", "It was [so bad](http://a.example/awful \"awful\").",
        "It was [so bad][awful].", "It was ![so bad](awful.png).", "It was <b class=\"awful > x\">so</b> bad.",
        "It was so&nbsp;bad[^1].", "It was so <!-- awful --> bad[2].", "It was 👨‍👩‍👧 so 🇩🇪 bad❤️.", "It was :( so :thumbs_down: bad.",
        "It was </s> so \\*bad\\*.",
    ] {
        assert_eq!(seen(text), "it was so bad .", "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn names_are_protected() {
    assert_seen(&[
        ("Dr. Okonkwo-Reyes at McAllister's was rude.", "<name> at <name> was rude ."),
        ("Best Buy was awful.", "<name> was awful ."),
        ("The Happy Garden was awful.", "the <name> was awful ."),
        ("We like Best Buy a lot.", "we like <name> a lot ."),
        ("Dinner at Happy Garden.", "dinner at <name> ."),
        ("Priya was rude.", "<name> was rude ."),
        ("We asked Joy for soup.", "we asked <name> for soup ."),
        ("Our waiter, Joy, was rude.", "our waiter , <name> , was rude ."),
        ("But Joy was rude.", "but <name> was rude ."),
        ("Joy just called.", "<name> just called ."),
        ("Will can't come.", "<name> can't come ."),
        ("Will and Priya left.", "<name> and <name> left ."),
        ("Will and i left.", "<name> and i left ."),
        ("Ask for Joy today.", "ask for <name> today ."),
        ("Joy is a joy.", "<name> is a joy ."),
        ("Joy fills the room.", "joy fills the room ."),
        ("Will never go back.", "will never go back ."),
        ("Will have soup.", "will have soup ."),
        ("Will need soup.", "will need soup ."),
        ("We use Bank of Joy now.", "we use <name> now ."),
        ("My iPhone from IBM was bad at KFC.", "my <name> from <name> was bad at <name> ."),
        ("PRIYA WAS RUDE", "<name> was rude"),
        ("Terrible Thai food.", "terrible <name> food ."),
        ("Terrible Uber driver.", "terrible <name> driver ."),
        ("Best Buy rocks.", "<name> rocks ."),
        ("Loved Paris in spring.", "loved <name> in spring ."),
    ]);
}

#[test]
#[rustfmt::skip]
fn other_capitals_stay_rewritable() {
    assert_seen(&[
        ("Sadly I think I'm done.", "sadly i think i'm done ."),
        ("THE SERVICE WAS TERRIBLE!!!", "the service was terrible !"),
        ("Terrible Service and Rude Staff", "terrible service and rude staff"),
        ("The Food Was Awful.", "the food was awful ."),
        ("It was NOT good, REALLY TERRIBLE.", "it was not good , really terrible ."),
        ("It was Terrible.", "it was terrible ."),
        ("Click Log In to start.", "click log in to start ."),
        ("Open the Log In menu.", "open the log in menu ."),
        ("The WiFi was slow.", "the wifi was slow ."),
        ("She said: Awful soup.", "she said : awful soup ."),
        ("She said \"Awful soup\".", "she said \" awful soup \" ."),
        ("Awful", "awful"),
    ]);
}
