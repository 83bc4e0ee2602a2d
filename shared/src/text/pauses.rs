//! An emoji that stands between two clauses. The model does not see it, so a change may end one clause and begin the next.

use super::align::Hunk;
use super::english::{is_auxiliary, opens_subject};
use super::split::is_terminal;
use super::token::{Kind, Token};

/// The parts of `hunk` that go before and after such an emoji. A new stop goes before it, and the words that open a clause after it:
/// `oh no :( sorry` becomes `:( I am sorry`.
pub(super) fn around_emoji(tokens: &[Token], target: &[String], hunk: &Hunk) -> Option<[Hunk; 2]> {
    let Hunk {
        source,
        target: new,
    } = hunk;
    let follows_emoji = |&at: &usize| {
        (tokens.get(at)).is_some_and(|next| next.follows_emoji() && next.kind != Kind::Punctuation)
    };
    let pause = (source.start.max(1)..=source.end).find(follows_emoji)?;
    let only_opens = || {
        let is_opener = |word: &String| opens_subject(word) || is_auxiliary(word) || word == "am";
        source.start == 0 && target[new.clone()].iter().all(is_opener)
    };
    // New words stay behind the emoji if all the old ones were.
    let may_end = |&word: &usize| pause > source.start || word == new.start;
    let stop = new.clone().find(|&word| is_terminal(&target[word]));
    let cut = match stop.filter(may_end) {
        Some(stop) => stop + 1,
        None => only_opens().then_some(new.start)?,
    };
    let part = |source, target| Hunk { source, target };
    Some([
        part(source.start..pause, new.start..cut),
        part(pause..source.end, cut..new.end),
    ])
}
