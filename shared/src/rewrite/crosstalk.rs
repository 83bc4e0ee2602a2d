//! A pack's families share one generator, which so does one's work in another's direction: it drops an oath toward `modern`.

use super::family::SURE_MARKER;
use super::{Family, Route};
use crate::detect::Key;
use crate::rank::Judge;
use crate::text::with_hunks;

/// The words of the judge's sentence that another family takes out, and that `family` has no reason to change on `route`.
/// There are none on a route that cleans up too.
pub(super) fn others_words<'a>(
    judge: &Judge<'a>,
    (family, route): (&Family, Route),
    families: &[Family],
) -> Vec<&'a String> {
    let is_others = |word: &&String| {
        let word = Key::word(word);
        let uses = |style| judge.critics.lexicon.count_in(word, style);
        let mut routes = families.iter().flat_map(|other| other.routes_from(word));
        routes.next().is_some() && uses(route.from) <= uses(route.to)
    };
    if route.tidies || family.is_one_way(route) {
        return Vec::new();
    }
    judge.source.iter().filter(is_others).collect()
}

/// `words` without the changes that lose one of `others`, unless they say it anew with a marker of the target style.
/// Words that are only added need such a marker too, as they may answer a loss elsewhere: "very cold" for "cold as fuck".
pub(super) fn without_crosstalk(
    judge: &Judge,
    others: &[&String],
    words: &[String],
) -> Vec<String> {
    let is_styled =
        |word: &String| judge.critics.markers.carries(Key::word(word), judge.to) >= SURE_MARKER;
    with_hunks(judge.source, words, |hunk| {
        let (old, new) = (
            &judge.source[hunk.source.clone()],
            &words[hunk.target.clone()],
        );
        let own = old.iter().filter(|word| !others.contains(word)).count();
        own == old.len() && own > 0 || new.len() > own && new.iter().any(is_styled)
    })
}
