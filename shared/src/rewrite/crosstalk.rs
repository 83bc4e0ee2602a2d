//! A pack's families share one generator, which so does one's work in another's direction: it drops an oath toward `modern`.

use super::slips::RARE;
use super::{Family, Route};
use crate::detect::Key;
use crate::rank::Judge;
use crate::text::with_hunks;

/// The words of the judge's sentence that its `own` family knows little of and has no reason to change, and that mark a style
/// which another family rewrites. What a route that tidies would mend does not count, as no style is the worse for that.
pub(super) fn others_words<'a>(
    judge: &Judge<'a>,
    (own, route): (&Family, Route),
    families: &[Family],
) -> Vec<&'a String> {
    // A one-way route takes things out, and an old word beside an oath may be an insult too: "you damn knave".
    let cleans = own.is_one_way(route) && !judge.markers.is_empty();
    if route.tidies || cleans {
        return Vec::new();
    }
    let lexicon = &judge.critics.lexicon;
    let is_others = |word: &&String| {
        let word = Key::word(word);
        let removes = |other: &Family| {
            let mut routes = other.routes.iter().filter(|route| !route.tidies);
            routes.any(|route| other.marks(word, route.from))
        };
        lexicon.count(word) < RARE
            && lexicon.count_in(word, judge.from) <= lexicon.count_in(word, judge.to)
            && (families.iter()).any(|other| other.styles != own.styles && removes(other))
    };
    judge.source.iter().filter(is_others).collect()
}

/// `words` without the changes that lose one of `others`, unless they say it anew with a marker of the target style.
pub(super) fn without_crosstalk(
    judge: &Judge,
    family: &Family,
    others: &[&String],
    words: &[String],
) -> Vec<String> {
    let is_styled = |word: &String| family.marks(Key::word(word), judge.to);
    with_hunks(judge.source, words, |hunk| {
        let old = &judge.source[hunk.source.clone()];
        let new = &words[hunk.target.clone()];
        let own = old.iter().filter(|word| !others.contains(word)).count();
        own == old.len() || new.len() > own && new.iter().any(is_styled)
    })
}
