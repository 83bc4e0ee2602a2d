//! The shipped sentiment pack on text that is no restaurant review.

use crate::support::Finish;
use crate::transfer::to_positive;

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
