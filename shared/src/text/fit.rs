//! Writes the words of a rewrite as their place asks: letter case, usual spellings, apostrophes, "a" or "an".

use super::acronyms::is_requirement;
use super::align::Hunk;
use super::capitals::{SHORTEST_NAME, capitalise, unshouted_number, write_names};
use super::names::{self, Casing};
use super::sentence::Sentence;
use super::split::is_terminal;
use super::stretches::draws_out;
use super::token::{Kind, Shape, Token, has_late_shift};
use super::{
    Conventions, Dictionary, NUMBER, elisions, english, is_placeholder, is_punctuation, numbers,
    people,
};

/// Whether a word follows the one before it without a space.
pub(super) fn clings(word: &str) -> bool {
    matches!(word, "," | "." | "!" | "?" | ";" | ":" | "..." | ")")
}

/// Normalized words as a readable line.
pub fn prose(words: &[String]) -> String {
    let mut line = String::new();
    let (mut opened, mut quoted, mut capital) = (true, false, true);
    for word in words {
        let is_quote = word == "\"";
        if !(opened || clings(word) || (is_quote && quoted)) {
            line.push(' ');
        }
        if capital || english::is_first_person(word) {
            line.push_str(&capitalise(word));
        } else {
            line.push_str(word);
        }
        quoted ^= is_quote;
        opened = word == "(" || (is_quote && quoted);
        capital = is_terminal(word) || (capital && is_punctuation(word));
    }
    line
}

/// For each word, whether it is the first of a sentence.
fn openings(words: &[String], opens: bool) -> Vec<bool> {
    let mut pending = opens;
    let step = |word: &String| {
        let is_first = pending && !is_punctuation(word);
        pending = is_terminal(word) || (pending && !is_first);
        is_first
    };
    words.iter().map(step).collect()
}

/// For each target word, the source word that it keeps.
pub(super) fn origins(hunks: &[Hunk], target_length: usize) -> Vec<Option<usize>> {
    let mut origins = Vec::with_capacity(target_length);
    let mut next = 0;
    for hunk in hunks {
        origins.extend((next..hunk.source.start).map(Some));
        origins.extend(hunk.target.clone().map(|_| None));
        next = hunk.source.end;
    }
    origins.extend((next..).take(target_length - origins.len()).map(Some));
    origins
}

pub(super) struct Fitter<'a> {
    pub text: &'a str,
    pub sentence: &'a Sentence,
    pub conventions: &'a Conventions,
    /// With one, even an empty one, kept words too are written as careful prose has them, unless they are quoted.
    pub tidies: Option<&'a Dictionary>,
}

impl Fitter<'_> {
    /// Each target word as it is to be written. A kept word is the writer's own bytes unless its place has changed.
    pub fn write(&self, target: &[String], hunks: &[Hunk]) -> Vec<String> {
        let origins = origins(hunks, target.len());
        let keep =
            |origin: &Option<usize>| origin.map_or("", |index| self.written(index)).to_owned();
        let mut written: Vec<String> = origins.iter().map(keep).collect();
        for hunk in hunks {
            for index in hunk.target.clone() {
                written[index] =
                    self.spell(&target[index], self.shape_for(hunk, index, &target[index]));
            }
        }
        self.move_capitals(target, &origins, &mut written);
        self.fit_articles(target, &origins, &mut written);
        self.fit_possessives(target, &origins, &mut written);
        if let Some(dictionary) = self.tidies {
            let untidied = written.clone();
            self.tidy(dictionary, target, &origins, &mut written);
            let is_shouting = self.is_shouting();
            write_names(
                dictionary,
                self.conventions,
                is_shouting,
                target,
                &mut written,
            );
            let is_quoted = |origin: usize| self.sentence.tokens[origin].is_quoted;
            for (index, word) in untidied.into_iter().enumerate() {
                if origins[index].is_some_and(is_quoted) {
                    written[index] = word;
                }
            }
        }
        if !self.is_tokenized() {
            self.conventions.terms.write(target, &mut written);
        }
        written
    }

    /// Gives capitals to openings and "I", takes them from shouted words and `THanks`, shortens drawn-out ones, and makes one mark of "???".
    fn tidy(
        &self,
        dictionary: &Dictionary,
        target: &[String],
        origins: &[Option<usize>],
        written: &mut [String],
    ) {
        // The source's own inner stops were found not to end it.
        let mut goes_on = openings(&self.sentence.words, false);
        if let Some(first) = self
            .sentence
            .words
            .iter()
            .position(|word| !is_punctuation(word))
        {
            goes_on[first] = false;
        }
        let openings = openings(target, self.sentence.opens);
        for (index, (word, written)) in target.iter().zip(written).enumerate() {
            let is_first = openings[index] && !origins[index].is_some_and(|origin| goes_on[origin]);
            if matches!(word.as_str(), "?" | "!" | ",") {
                written.clone_from(word);
            }
            let labels_item =
                word.len() == 1 && target.get(index + 1).is_some_and(|next| next == ")");
            let is_initials = |origin: usize| self.sentence.tokens[origin].kind == Kind::Initials;
            if word == NUMBER {
                *written = unshouted_number(written, dictionary);
            }
            let is_lettered = word == NUMBER && written.starts_with(char::is_alphabetic);
            if is_first && (is_lettered || people::is_plainly_given_name(written)) {
                *written = capitalise(written);
            }
            if is_placeholder(word) || labels_item || origins[index].is_some_and(is_initials) {
                continue;
            }
            if draws_out(written, word) {
                written.clone_from(word);
            }
            let is_shouted = Shape::of(written) == Shape::Upper
                || word == "a" && (self.is_shouting() || origins[index].is_none());
            if is_shouted && !origins[index].is_some_and(|origin| self.is_requirement(origin)) {
                *written = self.unshouted(word, written, dictionary);
            }
            if has_late_shift(written) && self.conventions.spelling(word).is_none() {
                *written = written.to_lowercase();
            }
            let is_joined_on = !is_first && index > 0 && origins[index - 1].is_none();
            if is_joined_on
                && english::is_never_name(word)
                && self.sentence.habits.casing == Casing::Plain
            {
                *written = written.to_lowercase();
            }
            if Shape::of(written) == Shape::Lower && (is_first || english::is_first_person(word)) {
                *written = capitalise(written);
            }
        }
    }

    fn is_requirement(&self, index: usize) -> bool {
        !self.is_shouting() && is_requirement(self.text, &self.sentence.tokens, index)
    }

    /// A word in capitals, as careful prose has it. In a sentence that is not shouted, it may be a label or an acronym.
    fn unshouted(&self, word: &str, written: &str, dictionary: &Dictionary) -> String {
        let is_acronym = dictionary.lists(written)
            && (!dictionary.lists(word) || word.len() >= SHORTEST_NAME && !self.is_shouting());
        match self.conventions.spelling(word) {
            Some(usual) if self.is_shouting() => self.with_apostrophe(usual),
            None if !is_acronym => written.to_lowercase(),
            _ => written.to_owned(),
        }
    }

    /// Whether replacements are written as a tokenized corpus writes them.
    pub fn is_tokenized(&self) -> bool {
        self.tidies.is_none()
            && self.sentence.habits.tokenized
            && self.sentence.habits.casing == Casing::Lower
    }

    /// Initials alone, such as `RTFM`, are in capitals anyway.
    fn is_shouting(&self) -> bool {
        let is_spoken =
            |token: &Token| token.kind == Kind::Word && !english::is_initialism(&token.word);
        self.sentence.habits.casing == Casing::Upper && self.sentence.tokens.iter().any(is_spoken)
    }

    fn written(&self, index: usize) -> &str {
        self.sentence.tokens[index].written(self.text)
    }

    /// The case that a new word takes from its sentence and from the words that it replaces.
    fn shape_for(&self, hunk: &Hunk, index: usize, word: &str) -> Shape {
        let tokens = &self.sentence.tokens;
        let is_telling = |&old: &usize| {
            tokens[old].kind == Kind::Word && !english::is_first_person(&tokens[old].word)
        };
        let is_opening = |old: usize| {
            (old > 0 || self.sentence.opens) && names::is_opening(self.text, tokens, old)
        };
        // A capital that only its place gave a word goes to the first new word at most, and only while the mark before it stays.
        let is_placed = |old: usize| match index > hunk.target.start {
            true => is_opening(old) || english::is_never_name(&tokens[old].word),
            false => is_opening(old) && old > hunk.source.start,
        };
        let shape_of = |old: usize| match Shape::of(self.written(old)) {
            Shape::Title if hunk.source.contains(&old) && is_placed(old) => Shape::Lower,
            Shape::Title if old == 0 && self.sentence.opens => Shape::Lower,
            // A letter that stands for a word, as in `they R late`.
            Shape::Title if !is_opening(old) && self.written(old).len() == 1 => Shape::Lower,
            // The capitals of `WiFi` and `Wi-Fi` belong to that spelling alone.
            Shape::Title
                if !is_opening(old)
                    && self.written(old).chars().skip(1).any(char::is_uppercase) =>
            {
                Shape::Lower
            }
            // Initials have their capitals without being shouted.
            Shape::Upper if english::is_initialism(&tokens[old].word) => Shape::Lower,
            Shape::Mixed => Shape::Lower,
            shape => shape,
        };
        let offset = index - hunk.target.start;
        let replaced = if hunk.source.len() == hunk.target.len() {
            hunk.source.start + offset..hunk.source.start + offset + 1
        } else {
            hunk.source.clone()
        };
        let shapes: Vec<Shape> = replaced.filter(is_telling).map(shape_of).collect();
        let inherited = match shapes[..] {
            [.., Shape::Upper] => Shape::Upper,
            [first, ..] if offset == 0 && first == Shape::Title => first,
            [first, ..] if shapes.iter().all(|&shape| shape == first) => first,
            _ => Shape::Lower,
        };
        // The capitals of `Thanks Sandra` are all explained by its start and its name, and those of `Avoid Apple.` may be.
        let is_titled = || {
            let titled =
                (1..tokens.len()).filter(|old| is_telling(old) && shape_of(*old) == Shape::Title);
            titled.count() > usize::from(tokens.last().is_some_and(|last| is_terminal(&last.word)))
        };
        match self.sentence.habits.casing {
            _ if self.is_shouting() => Shape::Upper,
            Casing::Title
                if inherited == Shape::Lower && !english::is_small(word) && is_titled() =>
            {
                Shape::Title
            }
            _ => inherited,
        }
    }

    fn spell(&self, word: &str, shape: Shape) -> String {
        let habits = self.sentence.habits;
        if self.is_tokenized() {
            let contractions = habits.contractions.unwrap_or(self.conventions.contractions);
            return contractions.write(if word == "\"" { "''" } else { word });
        }
        let spelled = match (self.conventions.spelling(word), shape) {
            _ if self.is_shouting() => word.to_uppercase(),
            _ if english::is_first_person(word) && habits.casing == Casing::Lower => {
                word.to_owned()
            }
            (Some(usual), _) => usual.to_owned(),
            (None, Shape::Upper) => word.to_uppercase(),
            (None, Shape::Title) => capitalise(word),
            _ if english::is_first_person(word) => capitalise(word),
            _ => word.to_owned(),
        };
        self.with_apostrophe(&spelled)
    }

    /// `word` with the writer's kind of apostrophe.
    fn with_apostrophe(&self, word: &str) -> String {
        let apostrophe = self.sentence.habits.apostrophe;
        word.replace('\'', apostrophe.encode_utf8(&mut [0; 4]))
    }

    /// Gives the sentence's capital to whichever word now comes first.
    fn move_capitals(&self, target: &[String], origins: &[Option<usize>], written: &mut [String]) {
        let sentence = self.sentence;
        let was_first = openings(&sentence.words, sentence.opens);
        let starts_small = |index: usize| {
            sentence.tokens[index].kind == Kind::Word
                && self.written(index).starts_with(char::is_lowercase)
        };
        let first = was_first.iter().position(|&is_first| is_first);
        if sentence.habits.casing == Casing::Lower || first.is_some_and(starts_small) {
            return;
        }
        for (index, is_first) in openings(target, sentence.opens).into_iter().enumerate() {
            let word = &target[index];
            let has_moved = origins[index].is_none_or(|origin| was_first[origin] != is_first);
            if !has_moved {
                continue;
            }
            if is_placeholder(word) {
                if word == NUMBER && !self.is_shouting() && sentence.habits.casing != Casing::Title
                {
                    numbers::fit_capital(&mut written[index], is_first);
                }
                continue;
            }
            let shape = Shape::of(&written[index]);
            let keeps_capital = english::is_first_person(word)
                || self.conventions.spelling(word).is_some()
                || self.is_shouting()
                || (sentence.habits.casing == Casing::Title && !english::is_small(word));
            if is_first && shape == Shape::Lower {
                written[index] = capitalise(&written[index]);
            } else if !is_first
                && origins[index].is_some()
                && shape == Shape::Title
                && !keeps_capital
            {
                written[index] = written[index].to_lowercase();
            }
        }
    }

    /// Makes `children's` of `kids'`.
    fn fit_possessives(
        &self,
        target: &[String],
        origins: &[Option<usize>],
        written: &mut [String],
    ) {
        for index in 1..target.len() {
            let is_possessive = |origin| elisions::is_possessive(&self.sentence.tokens, origin);
            if origins[index].is_some_and(is_possessive) && !target[index - 1].ends_with('s') {
                let is_shouted = Shape::of(&written[index - 1]) == Shape::Upper;
                written[index].push(if is_shouted { 'S' } else { 's' });
            }
        }
    }

    /// Chooses "a" or "an" wherever the article or the word after it is new.
    fn fit_articles(&self, target: &[String], origins: &[Option<usize>], written: &mut [String]) {
        for index in (0..target.len()).filter(|&index| matches!(target[index].as_str(), "a" | "an"))
        {
            let is_opener = |next: &usize| matches!(target[*next].as_str(), "\"" | "'" | "(");
            let Some(next) = (index + 1..target.len()).find(|next| !is_opener(next)) else {
                continue;
            };
            let is_unchanged =
                origins[index].is_some_and(|origin| origins[next] == Some(origin + next - index));
            if is_unchanged || is_punctuation(&target[next]) {
                continue;
            }
            let spelled_out =
                is_placeholder(&target[next]) || self.conventions.spelling(&target[next]).is_some();
            let takes_an = english::takes_an(
                written[next].trim_start_matches(['$', '£', '€']),
                spelled_out,
            );
            let is_upper = self.is_shouting() || written[index] == "AN";
            written[index].truncate(1);
            if takes_an {
                written[index].push(if is_upper { 'N' } else { 'n' });
            }
        }
    }
}
