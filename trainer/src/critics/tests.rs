//! The critics on small piles whose right answers are known.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use restyle_core::detect::{EDGE, Key, keys, log_odds};
use restyle_core::rank::{Critics, Judge, WHOLE};
use restyle_core::rewrite::masks::{carriers, hide};
use restyle_core::rewrite::{swap_candidates, without_slips};
use restyle_core::text::corpus_words;
use restyle_core::vocabulary::{MASK, RESERVED, Vocabulary};

use super::{Aids, Words, count_words, fit};

const PEOPLE: [&str; 6] = [
    "the nurse",
    "my uncle",
    "our guest",
    "the driver",
    "her boss",
    "his friend",
];
const TIMES: [&str; 5] = ["today", "at noon", "again", "last week", "after lunch"];

/// Two piles of 1,200 sentences. `line` makes one for a style, with `{who}` and `{when}` to fill in.
fn critics(line: impl Fn(usize, &mut ChaCha8Rng) -> String) -> Critics {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut sentence = |style| {
        let (who, when) = (
            PEOPLE.choose(&mut random).unwrap(),
            TIMES.choose(&mut random).unwrap(),
        );
        corpus_words(
            &line(style, &mut random)
                .replace("{who}", who)
                .replace("{when}", when),
        )
    };
    let piles: Vec<Vec<Words>> = (0..2)
        .map(|style| (0..1200).map(|_| sentence(style)).collect())
        .collect();
    fit(&piles, Aids::default()).unwrap()
}

fn house_styles() -> Critics {
    critics(|style, random| {
        // The first pile also talks about paying far more often, in the very same words.
        let paying = random.random_bool([0.3, 0.02][style]);
        let lines = [
            [
                "{who} could not log in {when}.",
                "{who} could not sign in {when}.",
            ],
            [
                "{who} opened the web site {when}.",
                "{who} opened the website {when}.",
            ],
            [
                "{who} drove the truck {when}.",
                "{who} drove the lorry {when}.",
            ],
            [
                "{who} painted the door {when}.",
                "{who} painted the door {when}.",
            ],
        ];
        (if paying {
            "{who} paid by card {when}."
        } else {
            lines.choose(random).unwrap()[style]
        })
        .to_owned()
    })
}

/// Reviews, of which only the first pile negates praise.
fn opinions() -> Critics {
    critics(|style, random| {
        let [blame, praise] = [["rude", "slow", "careless"], ["kind", "quick", "careful"]];
        let [one, other] = [0, 1].map(|_| [blame, praise][style].choose(random).copied().unwrap());
        match (style, random.random_range(0..10)) {
            (0, 0 | 1) => format!(
                "{{who}} was not {} {{when}}.",
                praise.choose(random).unwrap()
            ),

            (_, 3 | 4) => format!("{{who}} was {one} and {other} {{when}}."),

            _ => format!("{{who}} was very {one} {{when}}."),
        }
    })
}

fn best_swap(critics: &Critics, text: &str, to: usize) -> String {
    let words = corpus_words(text);
    let judge = Judge::new(critics, &words, to);
    let best = swap_candidates(&judge)
        .into_iter()
        .next()
        .filter(|_| judge.need() >= critics.weights.gate);
    best.map_or_else(|| words.join(" "), |best| best.words.join(" "))
}

#[test]
fn terms_in_the_same_contexts_are_swapped_both_ways_and_all_at_once() {
    let critics = house_styles();
    let plain = "we drove the truck , opened the web site and could not log in";
    let house = "we drove the lorry , opened the website and could not sign in";
    assert_eq!(best_swap(&critics, plain, 1), house);
    assert_eq!(best_swap(&critics, house, 0), plain);
    assert_eq!(best_swap(&critics, house, 1), house);
}

#[test]
fn what_one_pile_only_talks_about_more_is_left_alone() {
    let critics = house_styles();
    let text = "my uncle paid by card today .";
    assert!(log_odds(&critics.classifier.logits(&keys(&corpus_words(text))), 0) > 1.0);
    assert_eq!(best_swap(&critics, text, 1), text);
}

#[test]
fn the_nouns_of_a_subject_stay_while_the_verdict_changes() {
    let things = [
        "phone charger cable screen battery keypad speaker headset modem router tablet printer",
        "game puzzle quest level story map sequel tutorial dice board ending riddle",
    ];
    let critics = critics(|style, random| {
        let thing = things[style]
            .split(' ')
            .nth(random.random_range(0..12))
            .unwrap();
        format!(
            "{{who}} said {{when}} that the {thing} was rather {}.",
            ["poor", "fine"][style]
        )
    });
    assert_eq!(
        best_swap(&critics, "the phone was rather poor", 1),
        "the phone was rather fine"
    );
}

#[test]
fn the_language_model_is_a_distribution_that_knows_its_style() {
    let critics = house_styles();
    let context = keys(&["drove", "the"]);
    let probability = |word: Key, style| {
        critics
            .language
            .log_prob(&[context[0], context[1], word], style)
            .exp()
    };
    let words = critics.lexicon.entries().map(|entry| Key::word(entry.0));
    let total: f32 = words.chain([EDGE]).map(|word| probability(word, 0)).sum();
    assert!((total - 1.0).abs() < 0.06, "{total}");
    assert!(probability(Key::word("truck"), 0) > 0.8 && probability(Key::word("truck"), 1) < 0.2);
}

#[test]
fn a_whole_rewrite_outranks_half_done_and_careless_ones() {
    let critics = house_styles();
    let source = corpus_words("The nurse drove the truck and could not log in at 5.");
    let judge = Judge::new(&critics, &source, 1);
    let score = |text: &str| {
        judge
            .score(corpus_words(text))
            .map(|candidate| candidate.score)
    };
    let whole = score("The nurse drove the lorry and could not sign in at 5.").unwrap();
    for worse in [
        "The nurse drove the lorry and could not log in at 5.",
        "The driver drove the lorry and could not sign in at 5.",
        "The nurse drove the website and could not sign in at 5.",
        "The nurse drove the lorry at 5.",
    ] {
        assert!(score(worse).unwrap() < whole - 1.0, "{worse}");
    }
    for barred in [
        "The nurse drove the lorry and could not sign in.",
        "The nurse drove the lorry lorry and could not sign in at 5.",
    ] {
        assert_eq!(score(barred), None, "{barred}");
    }
}

#[test]
fn only_a_negation_turns_a_marker_around() {
    let critics = opinions();
    let source = corpus_words("The nurse was very kind and quick today.");
    let judge = Judge::new(&critics, &source, 0);
    let is_whole = |text: &str| judge.score(corpus_words(text)).unwrap().is_whole();
    assert!(is_whole("The nurse was very rude and slow today."));
    assert!(is_whole("The nurse was not kind and slow today."));
    assert!(!is_whole("The nurse was very rude kind and slow today."));
    assert!(!is_whole("The nurse was very rude and quick today."));
    assert!(!is_whole("The nurse was not rude and slow today."));
}

#[test]
fn two_markers_do_not_become_the_same_word() {
    let rewrite = best_swap(&opinions(), "the nurse was rude and careless today", 1);
    let words: Vec<&str> = rewrite.split(' ').collect();
    let is_praise = |word| ["kind", "quick", "careful"].contains(&word);
    assert!(
        is_praise(words[3]) && is_praise(words[5]) && words[3] != words[5],
        "{rewrite}"
    );
}

#[test]
fn a_noun_that_gives_a_verdict_is_no_topic() {
    let lines = [
        "the phone is garbage.",
        "what a phone!",
        "this garbage is the phone.",
        "my phone is garbage.",
    ];
    let pile: Vec<Words> = lines.into_iter().map(corpus_words).collect();
    let lexicon = count_words(&[pile]).unwrap();
    assert!(lexicon.is_noun(Key::word("phone")));
    assert!(!lexicon.is_noun(Key::word("garbage")));
}

#[test]
fn words_that_are_no_markers_are_suspected_only_in_a_style_with_many() {
    let mut critics = house_styles();
    let words = corpus_words("my uncle paid by card today.");
    let masked = |critics: &Critics| hide(&words, &carriers(&Judge::new(critics, &words, 1)));
    assert_eq!(masked(&critics), words);

    critics.unmarked[1].openness = 1.0;
    let masked = masked(&critics);
    assert!(masked.iter().any(|word| word == MASK), "{masked:?}");
    assert!(masked.starts_with(&words[..2]), "{masked:?}");
}

#[test]
fn a_verdict_suits_what_it_is_said_of() {
    let critics = critics(|style, random| {
        let (thing, praise) = [("soup", "tasty"), ("room", "neat")][random.random_range(0..2)];
        format!(
            "{{who}} said {{when}} that the {thing} was so very {}.",
            ["bad", praise][style]
        )
    });
    // No trigram reaches from the noun to the verdict.
    assert_eq!(
        best_swap(&critics, "the soup was so very bad", 1),
        "the soup was so very tasty"
    );
    assert_eq!(
        best_swap(&critics, "the room was so very bad", 1),
        "the room was so very neat"
    );
}

#[test]
fn words_far_from_a_change_do_not_move_its_fluency() {
    let critics = opinions();
    let fluency = |opening: &str| {
        let source = corpus_words(&format!("{opening} the nurse was very rude today."));
        let rewrite = corpus_words(&format!("{opening} the nurse was very kind today."));
        Judge::new(&critics, &source, 1)
            .score(rewrite)
            .unwrap()
            .fluency
    };
    assert_eq!(fluency("not not not not,"), fluency(""));
}

#[test]
fn a_regular_style_gets_one_answer_for_several_words_and_rare_words_by_their_endings() {
    const VERBS: &str = "walk talk sing read work sleep cook laugh wait speak look help call jump kick pull turn lift";
    let critics = critics(|style, random| {
        let verbs: Vec<&str> = VERBS.split(' ').collect();
        let (verb, thing) = (
            verbs.choose(random).unwrap(),
            ["bread", "coat", "cup", "key"].choose(random).unwrap(),
        );
        match (random.random_range(0..4), style) {
            (0, 0) => format!("{{who}} {verb}eth {{when}}."),
            (0, _) => format!("{{who}} {verb}s {{when}}."),
            (1, 0) => format!("{{who}} said thou hast the {thing} {{when}}."),
            (1, _) => format!("{{who}} said you have the {thing} {{when}}."),
            (2, 0) => format!("{{who}} gave thee the {thing} {{when}}."),
            (2, _) => format!("{{who}} gave you the {thing} {{when}}."),
            _ => format!("{{who}} will {verb} {{when}}."),
        }
    });
    assert_eq!(
        best_swap(&critics, "she gave thee the cup and she singeth", 1),
        "she gave you the cup and she sings"
    );
    assert_eq!(
        best_swap(&critics, "i said thou hast the key", 1),
        "i said you have the key"
    );
    assert_eq!(
        best_swap(&critics, "the nurse kicks today", 0),
        "the nurse kicketh today"
    );
}

#[test]
fn a_clause_left_in_the_old_style_costs_wholeness_however_strong_the_rest() {
    let critics = opinions();
    let wholeness = |line: &str| critics.wholeness(&corpus_words(line), 1);
    let half_done = "the nurse was very kind, quick and careful, but very rude.";
    assert!(
        log_odds(
            &critics.classifier.logits(&keys(&corpus_words(half_done))),
            1
        ) > 2.0
    );
    assert!(wholeness(half_done) < WHOLE);
    assert!(wholeness(&half_done.replace("rude", "kind")) > WHOLE);
}

#[test]
fn a_rewrite_may_repeat_no_run_of_words_that_the_sentence_says_once() {
    let critics = opinions();
    let is_scored = |source: &str, rewrite: &str| {
        let source = corpus_words(source);
        let judge = Judge::new(&critics, &source, 1);
        judge.score(corpus_words(rewrite)).is_some()
    };
    let source = "the nurse was rude at noon";
    assert!(is_scored(source, "the nurse was kind at noon"));
    assert!(!is_scored(source, "the nurse was kind kind at noon"));
    assert!(!is_scored(source, "the nurse was kind at noon at noon"));
    assert!(is_scored("he was so so rude", "he was so so kind"));
}

#[test]
fn made_up_words_and_skipped_content_are_taken_back_and_other_changes_stay() {
    let critics = opinions();
    let named = ["<pad>", "</s>", "<unk>", "▁", "▁sweet"].into_iter();
    let pieces = named.chain(RESERVED).map(String::from);
    let pieces = pieces.chain(('a'..='z').map(String::from));
    let vocabulary = Vocabulary::new(pieces.map(|piece| (piece, -1.0)).collect(), &[]).unwrap();
    let source = corpus_words("the rude nurse gathers old brass harbour lamps today");
    let judge = Judge::new(&critics, &source, 1);
    for (answer, expected) in [
        (
            "the kind nurse gothers old brass harbour lamps today",
            "the kind nurse gathers old brass harbour lamps today",
        ),
        (
            "the sweet nurse gathereth old brass harbour lamps today",
            "the sweet nurse gathereth old brass harbour lamps today",
        ),
        (
            "the kind nurse gathers today",
            "the kind nurse gathers old brass harbour lamps today",
        ),
        (
            "the kind nurse gathers lamps today",
            "the kind nurse gathers lamps today",
        ),
    ] {
        let kept = without_slips(&judge, &vocabulary, &corpus_words(answer));
        assert_eq!(kept.join(" "), expected);
    }
}
