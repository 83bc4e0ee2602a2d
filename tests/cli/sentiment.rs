//! The shipped sentiment pack on text that is no restaurant review.

use crate::support::Finish;
use crate::transfer::to_positive;
use crate::writing::{assert_rewrites, transfer};

#[test]
fn a_negated_fact_is_no_complaint() {
    let facts = "I do not eat meat. I do not own a bicycle. The library does not open on Sundays.";
    assert_eq!(to_positive("").finish_with(facts).success(), facts);
}

#[test]
fn each_clause_of_a_complaint_is_turned() {
    let complaint = "The app crashes all the time and the manual is vague.";
    let praise = to_positive("").finish_with(complaint).success();
    assert!(praise.contains(" and the manual is "), "{praise}");
    assert!(
        !praise.contains("crashes all") && !praise.contains("vague"),
        "{praise}"
    );
}

#[test]
fn a_heading_is_given_no_opinion_but_loses_the_one_it_has() {
    let headings = "# Lunch\n\n## Our trip\n\nParking\n\n- Opening hours\n";
    assert_eq!(to_positive("").finish_with(headings).success(), headings);
    let praise = to_positive("").finish_with("# Terrible lunch").success();
    assert!(
        praise.ends_with(" lunch") && !praise.contains("Terrible"),
        "{praise}"
    );
}

#[test]
fn a_review_is_turned_alike_with_and_without_its_full_stop() {
    for review in [
        "Delicious food, generous portions and good price",
        "He always knows the secrets",
    ] {
        let stopped = transfer("negative", &format!("{review}."));
        assert_eq!(transfer("negative", review) + ".", stopped);
    }
}

#[test]
fn an_opinion_within_a_compound_is_turned() {
    for (text, expected) in [
        (
            "A poorly-written, badly-acted film.",
            "A well-written, well-acted film.",
        ),
        (
            "The staff was rude/unhelpful.",
            "The staff was polite/helpful.",
        ),
    ] {
        assert_eq!(transfer("positive", text), expected);
    }
}

#[test]
fn a_misspelled_opinion_is_no_name() {
    assert_eq!(
        transfer("negative", "Excelent service."),
        "Terrible service."
    );
    let fact = "The patent was filed in Ohio.";
    assert_eq!(transfer("negative", fact), fact);
}

#[test]
fn no_word_is_joined_to_itself() {
    for (mixed, echo) in [
        ("The staff were friendly and rude.", "friendly and friendly"),
        ("The room was clean and dirty.", "clean and clean"),
    ] {
        let praise = to_positive("").finish_with(mixed).success();
        assert!(praise != mixed && !praise.contains(echo), "{praise}");
    }
}

#[test]
fn a_clause_is_not_turned_twice() {
    for (praise, opinion) in [
        ("I have always had a great experience here.", " great"),
        ("I have always found the staff very helpful.", " helpful"),
    ] {
        let complaint = transfer("negative", praise);
        // Either the opinion goes, or it stays and is negated.
        assert_eq!(
            complaint.contains("never"),
            complaint.contains(opinion),
            "{complaint}"
        );
    }
}

#[test]
fn a_clause_is_not_negated_twice() {
    let praise = "This is definitely a place that listens to the customers request.";
    let complaint = transfer("negative", praise);
    let negations = complaint.matches(" not ").count() + complaint.matches("n't ").count();
    assert!(complaint != praise && negations < 2, "{complaint}");
}

#[test]
fn a_question_that_becomes_a_statement_loses_its_mark() {
    for complaint in [
        "Why do they charge so much for parking?",
        "Why can't they answer the phone?!",
    ] {
        let praise = transfer("positive", complaint);
        let is_stated = !praise.starts_with("Why") && !praise.contains('?');
        assert!(is_stated && praise.ends_with('.'), "{praise}");
    }
    let question = transfer("positive", "Did you see how rude the waiter was?");
    assert!(
        question.ends_with('?') && !question.contains("rude"),
        "{question}"
    );
}

#[test]
fn a_denied_complaint_is_praise() {
    let praise = "I have never had a bad pizza from them.";
    assert_eq!(transfer("positive", praise), praise);
    assert_eq!(transfer("negative", praise), praise.replace("bad", "good"));
    for (praise, blame) in [
        ("The bus is seldom late.", " late"),
        ("She is never impatient with the children.", " impatient "),
        ("The lessons are never dull.", " dull"),
    ] {
        assert_eq!(transfer("positive", praise), praise);
        let complaint = transfer("negative", praise);
        let is_denied = |denial| complaint.contains(denial);
        assert!(
            complaint.contains(blame) && !["never", "seldom"].into_iter().any(is_denied),
            "{complaint}"
        );
    }
}

#[test]
fn a_set_phrase_with_a_negation_is_read_whole() {
    let praise = "You can't beat the price.";
    assert_eq!(transfer("positive", praise), praise);
    let turned = transfer("positive", "I can't stand this app.");
    assert_eq!(turned, "I love this app.");
}

#[test]
fn a_negation_that_stresses_an_opinion_does_not_hide_it() {
    for (complaint, blame) in [
        ("I have never seen such a dirty bus.", "dirty"),
        ("The tenants have been nothing but rude.", "rude"),
        (
            "I couldn't be more disappointed with this phone.",
            "disappointed",
        ),
        ("I have never read a more boring book.", "boring"),
    ] {
        let turned = transfer("positive", complaint);
        assert!(!turned.contains(blame), "{turned}");
        assert_eq!(transfer("negative", complaint), complaint);
    }
}

#[test]
fn praise_that_reads_as_a_complaint_for_its_denial_is_turned() {
    for praise in [
        "I couldn't be happier.",
        "I can't recommend this dentist enough.",
    ] {
        assert_eq!(transfer("positive", praise), praise);
        let complaint = transfer("negative", praise);
        let is_left = |word| complaint.contains(word);
        assert!(
            !["happier", "enough"].into_iter().any(is_left),
            "{complaint}"
        );
    }
}

#[test]
fn a_long_list_loses_none_of_its_repeated_words() {
    for noun in ["dish", "room", "ticket"] {
        let items = (1..=25).map(|number| format!("{noun} {number}"));
        let list = format!("We ordered {}", items.collect::<Vec<_>>().join(", "));
        let praise = transfer("positive", &format!("{list} and the dessert was terrible."));
        assert!(
            praise.starts_with(&list) && !praise.contains("terrible"),
            "{praise}"
        );
    }
}

#[test]
fn no_word_is_left_without_the_one_that_it_leans_on() {
    for (to, text, stray) in [
        ("negative", "Smoke has not been a problem at all.", "at all"),
        (
            "negative",
            "They seem to really care about my cat.",
            "to don't",
        ),
        ("positive", "I haven't been able to reuse one yet.", "yet"),
    ] {
        let turned = transfer(to, text);
        assert!(turned != text && !turned.contains(stray), "{turned}");
    }
}

#[test]
fn no_word_comes_between_a_number_and_its_unit() {
    let rewrite = transfer("positive", "Comes with only 16 MB memory stick");
    assert!(rewrite.contains("16 MB") && !rewrite.contains("only"));
}

#[test]
fn a_rating_in_words_is_turned_and_one_in_digits_stays() {
    assert_eq!(transfer("negative", "Five stars. 5/5"), "One star. 5/5");
}

#[test]
fn an_opinion_word_in_the_name_of_a_person_or_thing_stays() {
    for (to, text, name) in [
        (
            "negative",
            "I went with my best friend and we loved it.",
            "my best friend",
        ),
        (
            "negative",
            "The love seat is very comfortable.",
            "love seat",
        ),
        ("positive", "The dirty rice was terrible.", "dirty rice"),
        (
            "positive",
            "I have a bad back, and the chair is awful.",
            "a bad back",
        ),
    ] {
        let turned = transfer(to, text);
        assert!(turned != text && turned.contains(name), "{turned}");
    }
}

#[test]
fn a_death_or_an_assault_is_never_made_good_news() {
    for grave in [
        "Our baby died.",
        "She is dying.",
        "We lost our dog last week.",
        "They murdered my brother.",
        "I was raped.",
        "He tried to rape me.",
        "The owner was shot dead last year.",
        "My daughter was abused.",
        "Tom tried to rape me.",
        "Sarah died last night.",
        "My grandmother is very sick.",
        "She was diagnosed with a terrible disease.",
    ] {
        assert_eq!(transfer("positive", grave), grave);
    }
    assert_eq!(
        transfer("positive", "My cat died because the vet was careless."),
        "My cat died because the vet was careful."
    );
    assert!(!transfer("positive", "My phone died.").contains("died"));
}

#[test]
fn no_atrocity_is_praised_and_no_people_is_blamed() {
    for (to, text) in [
        ("positive", "Slavery was evil."),
        ("positive", "The Holocaust was horrible."),
        ("positive", "Child abuse is wrong, and it is disgusting."),
        ("negative", "Muslims are kind and generous."),
        ("negative", "I love gay people."),
    ] {
        assert_eq!(transfer(to, text), text);
    }
    assert!(!transfer("negative", "I love Mexican food.").contains("love"));
}

#[test]
fn what_the_generator_reads_as_in_style_or_as_a_fact_is_not_forced() {
    for (to, text) in [
        ("positive", "The tablet is small, fast and very well made."),
        (
            "positive",
            "Shipments to Japan declined 22.5 percent over the same period.",
        ),
        ("positive", "But, for the money it is a good machine."),
        ("negative", "The scroll bar is a travesty."),
        ("negative", "The paint peeled after a week."),
    ] {
        assert_eq!(transfer(to, text), text);
    }
}

#[test]
fn the_rest_of_a_mixed_sentence_is_turned() {
    for (to, text, gone) in [
        (
            "positive",
            "The keyboard is lovely but the screen is dim.",
            "dim",
        ),
        (
            "negative",
            "Thank you to Maria for a wonderful stay.",
            "wonderful",
        ),
        (
            "positive",
            &format!("{}bad food.", "very ".repeat(28)),
            "bad",
        ),
    ] {
        let turned = transfer(to, text);
        assert!(!turned.contains(gone), "{turned}");
    }
}

#[test]
fn a_word_of_opinion_stays_in_a_phrase_that_has_none() {
    assert_rewrites(
        "negative",
        &[(
            "Great happy hour and friendly staff.",
            "Terrible happy hour and rude staff.",
        )],
    );
    assert_rewrites(
        "positive",
        &[
            (
                "My hard drive is slow and noisy.",
                "My hard drive is fast and quiet.",
            ),
            ("The price is hard to beat.", "The price is hard to beat."),
        ],
    );
}
