//! Sentences as the model sees them, from a user's text or from a training example.

use std::ops::Range;

use super::clitics::{self, Contractions};
use super::english::is_first_person;
use super::layout::Block;
use super::names::{self, Casing};
use super::parts::{Role, parts};
use super::split::is_terminal;
use super::token::{Kind, Setting, Token};
use super::{
    Lexicon, cells, compounds, disguises, elisions, languages, layout, letters, numbers,
    quotations, scan, secrets, split, stretches, symbols,
};

/// A sentence, or one part of a sentence that is longer than the model's window. It has at least one real word.
#[derive(Clone, Debug)]
pub struct Sentence {
    /// Where it lies in the text, in bytes. All of its edits lie within.
    pub span: Range<usize>,
    /// Its normal form.
    pub words: Vec<String>,
    /// One for each word.
    pub(super) tokens: Vec<Token>,
    pub(super) habits: Habits,
    /// It is the first part of its sentence.
    pub(crate) opens: bool,
    /// It is the last part of its sentence.
    pub(crate) closes: bool,
    pub(crate) role: Role,
}

impl Sentence {
    /// Where a range of its words lies in the text. An empty range gives an empty span before that word.
    pub fn span_of(&self, words: Range<usize>) -> Range<usize> {
        let start = self
            .tokens
            .get(words.start)
            .map_or(self.span.end, |token| token.span.start);
        let last = self.tokens.get(words).and_then(<[Token]>::last);
        start..last.map_or(start, |token| token.span.end)
    }
}

/// How the writer of a sentence writes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Habits {
    pub casing: Casing,
    /// Punctuation stands apart, as in `it was n't bad .`
    pub tokenized: bool,
    pub contractions: Option<Contractions>,
    pub apostrophe: char,
}

impl Habits {
    fn of(text: &str, tokens: &[Token], block_apostrophe: char) -> Habits {
        let written = || tokens.iter().map(|token| token.written(text));
        let contractions = tokens
            .iter()
            .find_map(|token| Contractions::of(&token.word, token.written(text)));
        let (mut apart, mut attached) = (false, contractions == Some(Contractions::Joined));
        for token in &tokens[1..] {
            if matches!(token.word.as_str(), "." | "," | "!" | "?") {
                let is_apart = text[..token.span.start].ends_with(' ');
                apart |= is_apart;
                attached |= !is_apart;
            }
        }
        apart |= tokens
            .iter()
            .any(|token| token.kind == Kind::Word && token.written(text).contains(' '));
        let tokenized = apart && !attached;
        // `20 minutes went by.` had no place for a capital, and is otherwise written with care.
        let is_careful = !tokenized
            && tokens[0].kind == Kind::Number
            && tokens.last().is_some_and(|last| is_terminal(&last.word))
            && !tokens.iter().any(|token| is_first_person(&token.word));
        Habits {
            casing: match Casing::of(text, tokens) {
                Casing::Lower if is_careful => Casing::Plain,
                casing => casing,
            },
            tokenized,
            contractions,
            apostrophe: written()
                .find_map(inner_apostrophe)
                .unwrap_or(block_apostrophe),
        }
    }
}

fn inner_apostrophe(written: &str) -> Option<char> {
    written.chars().skip(1).find(|c| matches!(c, '\'' | '’'))
}

/// Calls `visit` with the tokens of each sentence of `text`. Numbers are protected; names are not yet.
/// With a `lexicon`, disguised or compounded markers and drawn-out words are read as plain ones.
pub(super) fn for_each(
    text: &str,
    lexicon: Option<&dyn Lexicon>,
    mut visit: impl FnMut(Vec<Token>, Habits),
) {
    for Block {
        span: block,
        is_underlined,
    } in layout::blocks(text)
    {
        let mut tokens = elisions::join(clitics::join(text, scan::scan(text, block.clone())));
        if let Some(lexicon) = lexicon {
            tokens = disguises::reveal(text, tokens, lexicon);
            tokens = compounds::part(text, tokens, lexicon);
            stretches::shorten(text, &mut tokens, lexicon);
            tokens = quotations::mark(text, tokens);
            cells::mark_rows(text, &mut tokens);
            if is_underlined {
                tokens
                    .iter_mut()
                    .for_each(|token| token.setting = Setting::Underlined);
            }
            if lexicon.tidies() {
                tokens = letters::mark(text, tokens, lexicon);
            }
        }
        let apostrophe = if text[block.clone()].contains(['’', '“']) {
            '’'
        } else {
            '\''
        };
        let lengths = split::sentence_lengths(text, block, &tokens);
        let mut tokens = tokens.into_iter();
        for length in lengths {
            let mut sentence: Vec<Token> = tokens.by_ref().take(length).collect();
            let habits = Habits::of(text, &sentence, apostrophe);
            numbers::protect(text, &mut sentence);
            secrets::protect(&mut sentence);
            visit(sentence, habits);
        }
    }
}

/// Makes one placeholder of neighbours of one kind: `$ 5`, `3 March`, `Mary Ann`.
fn merge_placeholders(text: &str, tokens: &mut Vec<Token>) {
    tokens.dedup_by(|next, last| {
        let merges = last.is_protected() && last.kind == next.kind && last.adjoins(next, text);
        if merges {
            last.absorb(next);
        }
        merges
    });
}

pub(super) fn words_of(tokens: &[Token]) -> Vec<String> {
    tokens.iter().map(|token| token.word.clone()).collect()
}

/// The sentences of a user's text, in order. Those longer than `max_words` come in parts.
pub fn sentences(text: &str, lexicon: &dyn Lexicon, max_words: usize) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for_each(text, Some(lexicon), |mut tokens, mut habits| {
        // For any other style, one such as `It's a Total Waste` is more often a review's title.
        if habits.casing == Casing::Title
            && lexicon.tidies()
            && names::is_message(text, &tokens, lexicon)
        {
            habits.casing = Casing::Plain;
        }
        let is_foreign = languages::is_foreign(text, &tokens, lexicon);
        numbers::release(text, &mut tokens, lexicon);
        names::protect(text, &mut tokens, habits.casing, lexicon);
        symbols::protect(text, &mut tokens);
        merge_placeholders(text, &mut tokens);
        for part in parts(text, &tokens, Some(lexicon), max_words) {
            let tokens = &tokens[part.tokens];
            sentences.push(Sentence {
                span: tokens[0].span.start..tokens[tokens.len() - 1].reach,
                words: words_of(tokens),
                opens: part.opens,
                closes: part.closes,
                role: if is_foreign { Role::Held } else { part.role },
                tokens: tokens.to_vec(),
                habits,
            });
        }
    });
    sentences
}

/// One training sentence in the normal form.
///
/// Capitalised words stay words, since only the piles can say whether `Log In` is a name or a style. So
/// [`NAME`](super::NAME) stands here only for links, code and the like, and training should also put it in place of rare words.
pub fn corpus_words(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    for_each(line, None, |mut tokens, _| {
        merge_placeholders(line, &mut tokens);
        words.extend(tokens.into_iter().map(|token| token.word));
    });
    words
}

/// A set phrase in the form of [`corpus_words`], but that a number, a day or a unit in letters stays a word, in capitals.
/// Each `any_number` in it is read as a number in digits.
pub fn phrase_words(phrase: &str, any_number: &str) -> Vec<String> {
    let phrase = &phrase.replace(any_number, "7");
    let mut words = Vec::new();
    for_each(phrase, None, |tokens, _| {
        words.extend(tokens.into_iter().map(|token| {
            numbers::in_letters(phrase, &token).map_or(token.word, |word| word.to_uppercase())
        }));
    });
    words
}

/// A training example, split as [`sentences`] would split it, in the form of [`corpus_words`].
pub fn corpus_sentences(example: &str, max_words: usize) -> Vec<Vec<String>> {
    let mut sentences = Vec::new();
    for_each(example, None, |mut tokens, _| {
        merge_placeholders(example, &mut tokens);
        let parts = parts(example, &tokens, None, max_words).into_iter();
        sentences.extend(parts.map(|part| words_of(&tokens[part.tokens])));
    });
    sentences
}
