//! Finds the lines of a letter or an email that are no sentences: its header, salutation, sign-off and signature.

use super::english::{is_auxiliary, is_function_word, opens_subject};
use super::token::{Gap, Kind, Setting, Token, lines, set_apart};
use super::{Lexicon, is_terminal, people};

/// The most words that a salutation or a signer's name has.
const LONGEST_NAME: usize = 3;
/// The most words that a job title, a firm or an address under that name has.
const LONGEST_DETAIL: usize = 6;

/// Sets those lines of a block apart, and leaves out each `P.S.`, so that a sentence begins after it.
pub(super) fn mark(text: &str, mut tokens: Vec<Token>, lexicon: &dyn Lexicon) -> Vec<Token> {
    let lines = lines(text, &tokens);
    let mut is_signed = false;
    let mut stays = vec![true; tokens.len()];
    for (place, line) in lines.iter().enumerate() {
        let own = &tokens[line.clone()];
        let next = lines.get(place + 1).map(|next| &tokens[next.clone()]);
        let postscript = postscript_length(own);
        is_signed &= postscript == 0 && is_detail(own);
        if postscript > 0 {
            stays[line.start..][..postscript].fill(false);
            tokens[line.start + postscript].gap = Gap::Wall;
        } else if is_signed || is_footer(own) || next.is_none() && is_dashed_name(own, lexicon) {
            set_apart(&mut tokens, line.clone(), Setting::Signature);
        } else if next.is_some_and(|next| is_sign_off(own) && signs(own, next, lexicon)) {
            set_apart(&mut tokens, line.clone(), Setting::Courtesy);
            is_signed = true;
        } else if is_header(own) {
            set_apart(&mut tokens, line.clone(), Setting::Field);
        } else if place == 0
            && is_salutation(own, lexicon)
            && (next.is_some() || ends_with_comma(own))
        {
            set_apart(&mut tokens, line.clone(), Setting::Courtesy);
        }
    }
    let mut stays = stays.into_iter();
    tokens.retain(|_| stays.next() == Some(true));
    tokens
}

fn words(line: &[Token]) -> impl Iterator<Item = &Token> {
    line.iter().filter(|token| token.kind != Kind::Punctuation)
}

fn ends_with_comma(line: &[Token]) -> bool {
    line.last().is_some_and(|last| last.word == ",")
}

/// How many tokens are the `P.S.` that a line opens with, if a word follows.
fn postscript_length(line: &[Token]) -> usize {
    let length = match line {
        [first, ..] if !matches!(&first.word.replace('.', "")[..], "ps" | "pps") => return 0,
        [_, mark, ..] if matches!(&mark.word[..], "." | ":" | "-" | "--" | ",") => 2,
        _ => 1,
    };
    match line.get(length) {
        Some(next) if next.kind == Kind::Word && !is_auxiliary(&next.word) => length,
        _ => 0,
    }
}

#[rustfmt::skip]
fn is_header(line: &[Token]) -> bool {
    matches!(line, [name, colon, ..] if colon.word == ":" && matches!(&name.word[..], "from" | "to" | "cc" | "bcc"
        | "reply-to" | "date" | "sent" | "subject" | "re" | "fwd" | "fw" | "attachments"))
}

fn is_footer(line: &[Token]) -> bool {
    matches!(line, [sent, from, my, _] if [&sent.word, &from.word, &my.word] == ["sent", "from", "my"])
}

fn may_name(token: &Token, lexicon: &dyn Lexicon) -> bool {
    let word = &token.word;
    let is_known = is_function_word(word) || lexicon.is_ordinary(word) || lexicon.is_marker(word);
    token.kind == Kind::Name
        || token.kind == Kind::Word && (people::is_given_name(word) || !is_known)
}

fn is_dashed_name(line: &[Token], lexicon: &dyn Lexicon) -> bool {
    matches!(line, [dash, name] if matches!(&dash.word[..], "-" | "--") && may_name(name, lexicon))
}

/// As `Hi Sam`, `dear all` and `team,` are.
#[rustfmt::skip]
fn is_salutation(line: &[Token], lexicon: &dyn Lexicon) -> bool {
    let greets = |token: &&Token| matches!(&token.word[..], "hi" | "hey" | "hello" | "hiya" | "heya" | "howdy" | "yo"
        | "dear" | "good" | "morning" | "afternoon" | "evening");
    let is_addressed = |token: &Token| may_name(token, lexicon) || matches!(&token.word[..], "all" | "team" | "everyone"
        | "everybody" | "folks" | "guys" | "colleagues" | "friends" | "there" | "sir" | "madam");
    let greeting = words(line).take_while(greets).count();
    let addressed: Vec<&Token> = words(line).skip(greeting).take(LONGEST_NAME + 1).collect();
    (greeting > 0 && line[0].word != "good" || greeting > 1 || ends_with_comma(line))
        && (1..=LONGEST_NAME).contains(&addressed.len())
        && addressed.into_iter().all(is_addressed)
}

#[rustfmt::skip]
fn is_sign_off(line: &[Token]) -> bool {
    let words = Vec::from_iter(words(line).take(LONGEST_NAME + 1).map(|token| &token.word[..]));
    matches!(words[..], ["best" | "br" | "bye" | "cheers" | "cya" | "later" | "love" | "peace" | "respectfully" | "rgds"
            | "sincerely" | "ta" | "thanks" | "thanx" | "thx" | "tks" | "ty" | "warmly" | "xo" | "xoxo" | "yours"]
        | ["regards"] | [_, "regards" | "wishes"] | ["yours", "sincerely" | "faithfully" | "truly"] | ["many", "thanks"]
        | ["thank", "you"] | ["thanks", "again"] | ["take", "care"] | ["talk" | "speak", "soon"] | ["all", "the", "best"])
}

/// Whether `line` is the name under `sign_off`. After a comma, a plain word may be one too.
fn signs(sign_off: &[Token], line: &[Token], lexicon: &dyn Lexicon) -> bool {
    let name: Vec<&Token> = words(line).take(LONGEST_NAME + 1).collect();
    let is_plain = |word: &str| !is_function_word(word) && !lexicon.is_unwanted(word, ".");
    let is_name = match name[..] {
        [] => false,
        [only] if ends_with_comma(sign_off) && is_plain(&only.word) => true,
        _ => name.len() <= LONGEST_NAME && name.iter().all(|token| may_name(token, lexicon)),
    };
    is_name && is_detail(line)
}

/// Whether a line is too short and too bare to be a sentence.
fn is_detail(line: &[Token]) -> bool {
    let makes_sentence = |token: &Token| {
        let word = &token.word;
        is_terminal(word) || is_auxiliary(word) || opens_subject(word) || word.contains('\'')
    };
    words(line).count() <= LONGEST_DETAIL && !line.iter().any(makes_sentence)
}
