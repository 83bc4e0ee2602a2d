//! The capitals that names, days and months have in careful prose.

use super::numbers::is_short_date;
use super::token::Shape;
use super::{Conventions, Dictionary, NAME, NUMBER, english, parts_clauses};

/// Shorter names, such as Ur and Dem, are more often slang.
pub(super) const SHORTEST_NAME: usize = 4;

pub(super) fn capitalise(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// Months that a dictionary also lists in lower case.
fn is_also_plain(month: &str) -> bool {
    matches!(month, "march" | "may" | "august")
}

/// A number or a date without the capitals of shouting. Those of `PM` and `USD` are its own.
pub(super) fn unshouted_number(written: &str, dictionary: &Dictionary) -> String {
    let unshouted = |part: &str| {
        let word = part.to_lowercase();
        let is_shouted =
            Shape::of(part) == Shape::Upper && part.len() > 2 && !dictionary.lists(part);
        match is_shouted && word.split('-').all(|word| dictionary.has(word)) {
            true if is_also_plain(&word) => capitalise(&word),
            true => word,
            false => part.to_owned(),
        }
    };
    Vec::from_iter(written.split(' ').map(unshouted)).join(" ")
}

/// Gives capitals to each title with its name, as `dr. lee` is and `the dr. said` is not.
/// A title with a dot may be protected, and is then one word with a protected name after it.
fn write_titles(dictionary: &Dictionary, target: &[String], written: &mut [String]) {
    let is_name = |word: &String| {
        word == NAME || dictionary.lists(&capitalise(word)) && !english::is_function_word(word)
    };
    for place in 0..target.len() {
        let (title, name) = written[place].split_once(' ').unzip();
        let title = title.unwrap_or(&written[place]).to_lowercase();
        let is_title = matches!(
            &title[..],
            "mr" | "mr." | "mrs" | "mrs." | "ms." | "dr." | "prof."
        ) && !target[..place]
            .last()
            .is_some_and(|word| english::is_determiner(word));
        if !is_title {
            continue;
        }
        let next = target
            .get(place + 1)
            .filter(|next| name.is_none() && is_name(next));
        if name.is_some() || next.is_some() {
            written[place] = capitalise(&written[place]);
            if next.is_some_and(|next| *next == written[place + 1]) {
                written[place + 1] = capitalise(&written[place + 1]);
            }
        }
    }
}

/// Gives each word the capitals that the dictionary lists. One that is listed both ways has them only after a title, or
/// as a month at the end of its clause. A protected name loses its own only in a shouted sentence.
pub(super) fn write_names(
    dictionary: &Dictionary,
    conventions: &Conventions,
    is_shouting: bool,
    target: &[String],
    written: &mut [String],
) {
    let listed = |written: &str| {
        let word = written.to_lowercase();
        let is_sure = word.len() >= SHORTEST_NAME || conventions.spelling(&word).is_some();
        let name = dictionary.spelling(&word).filter(|name| *name != word);
        name.filter(|_| is_sure)
            .unwrap_or_else(|| written.to_owned())
    };
    for (place, (word, written)) in target.iter().zip(&mut *written).enumerate() {
        let ends_clause = target.get(place + 1).is_none_or(|next| parts_clauses(next));
        let of_date = |part: &str| match part {
            _ if is_also_plain(part) && ends_clause && !dictionary.is_empty() => capitalise(part),
            _ if is_short_date(part) && !dictionary.is_empty() => capitalise(part),
            _ if Shape::of(part) == Shape::Lower => listed(part),
            _ => part.to_owned(),
        };
        *written = match word.as_str() {
            NUMBER => Vec::from_iter(written.split(' ').map(of_date)).join(" "),
            NAME if is_shouting => listed(written),
            _ if *written == *word || *written == capitalise(word) => listed(written),
            _ => continue,
        };
    }
    write_titles(dictionary, target, written);
}
