//! Finds the words within quotation marks, which may hold several sentences.

use super::token::{Kind, Token};

/// Whether the mark clings to what follows and not to what it follows, as no inch mark or closing one does.
fn opens(text: &str, mark: &Token) -> bool {
    let span = &mark.span;
    let is_apart = |c: char| c.is_whitespace() || "([*_>:—".contains(c);
    text[..span.start].chars().next_back().is_none_or(is_apart)
        && text[span.end..].starts_with(|c: char| !c.is_whitespace())
}

/// Protects what follows the mark at `opening` if it is spoken of as words, as in `the word "awful"`.
fn protect_mention(tokens: &mut [Token], opening: usize) {
    let (before, quoted) = tokens.split_at_mut(opening);
    if let [.., article, noun] = before
        && article.word == "the"
        && matches!(
            &noun.word[..],
            "word" | "words" | "term" | "phrase" | "name"
        )
    {
        for token in quoted.iter_mut().filter(|token| token.kind == Kind::Word) {
            token.protect(Kind::Name);
        }
    }
}

/// Marks the tokens of a block that follow an opening mark, up to and with its closing one. A mark that is never closed quotes nothing,
/// and one that closes nothing after a number is part of that, as in `a 5" screen`.
pub(super) fn mark(text: &str, tokens: Vec<Token>) -> Vec<Token> {
    let (mut marked, mut opening) = (Vec::<Token>::with_capacity(tokens.len()), None);
    let mut marks = 0;
    for mut token in tokens {
        if token.word == "\"" {
            if opens(text, &token) {
                opening = Some(marked.len());
            } else if let Some(opening) = opening.take() {
                for token in marked[opening + 1..].iter_mut().chain([&mut token]) {
                    token.is_quoted = true;
                }
                protect_mention(&mut marked, opening);
            } else if let Some(last) = marked.last_mut()
                && last.kind == Kind::Number
                && last.touches(&token)
                && marks % 2 == 0
            {
                last.absorb(&token);
                continue;
            }
            marks += 1;
        }
        marked.push(token);
    }
    marked
}

/// Whether the place before the word at `index` lies within quotation marks, by one sentence's words alone, as a training pair has no more.
/// A lone mark opens a quotation, unless it ends the sentence.
pub(crate) fn is_quoted(source: &[String], index: usize) -> bool {
    let marks = |words: &[String]| words.iter().filter(|word| *word == "\"").count();
    let (before, all) = (marks(&source[..index]), marks(source));
    let began_earlier = all % 2 == 1 && source.last().is_some_and(|last| last == "\"");
    (before + usize::from(began_earlier)) % 2 == 1
}
