//! The closed word lists of English that splitting, name detection and fitting rest on. All take normalized words.

use super::token::Shape;

/// Words that stay in lower case in a Title Case heading.
#[rustfmt::skip]
pub(super) fn is_small(word: &str) -> bool {
    matches!(word, "a" | "an" | "the" | "and" | "or" | "but" | "nor" | "of" | "in" | "on" | "to" | "for" | "at" | "by"
        | "with" | "from" | "as")
}

/// Verbs that follow a subject.
#[rustfmt::skip]
pub(crate) fn is_auxiliary(word: &str) -> bool {
    matches!(word.strip_suffix("n't").unwrap_or(word), "is" | "are" | "was" | "were" | "has" | "have" | "had" | "does"
        | "did" | "would" | "could" | "should")
}

/// A word without its contraction: the `we` of `we've`.
pub(crate) fn uncontracted(word: &str) -> &str {
    word.split('\'').next().unwrap_or(word)
}

/// A past tense or a participle in "ed", as far as its letters tell.
pub(crate) fn is_regular_past(word: &str) -> bool {
    word.len() > 4 && word.ends_with("ed") && !word.ends_with("eed")
}

/// Words that are said to a person, and are no part of the name after them.
#[rustfmt::skip]
pub(super) fn is_greeting(word: &str) -> bool {
    matches!(word, "hey" | "heya" | "hi" | "hiya" | "yo" | "howdy" | "bye" | "thanks" | "thx" | "thanx" | "ty" | "cheers"
        | "congrats" | "sorry" | "ok" | "okay" | "yeah" | "yep" | "nope" | "wow" | "omg" | "lol")
}

/// Words that are thrown in before a statement, and open no name.
#[rustfmt::skip]
pub(crate) fn is_interjection(word: &str) -> bool {
    matches!(word, "yeah" | "yea" | "yep" | "yup" | "nah" | "nope" | "okay" | "ok" | "aww" | "hmm" | "oops" | "ugh"
        | "haha" | "hahaha" | "lol" | "lmao" | "lmfao" | "omg" | "fyi" | "btw" | "imo" | "imho" | "tbh" | "ngl" | "idk" | "afaik"
        | "iirc" | "fwiw" | "pls" | "plz" | "anyway" | "anyways")
}

/// Words that open a reply, and are never said of the person named before them.
#[rustfmt::skip]
pub(super) fn opens_reply(word: &str, next: &str) -> bool {
    let is_subject = is_personal_subject(next) || next == "u";
    let stem = uncontracted(word);
    let asks = word != "who" && is_question_word(stem.strip_suffix('s').unwrap_or(stem))
        || (may_open_question(word) || word == "r") && is_subject;
    asks || is_greeting(word) || word == "let's" || matches!(stem, "yes" | "yea" | "yup" | "no" | "nah"
        | "oh" | "ah" | "aw" | "aww" | "hmm" | "oops" | "haha" | "hahaha" | "lmao" | "hello" | "please" | "pls" | "plz" | "thank"
        | "well" | "but" | "so" | "if" | "because" | "good" | "nice" | "happy" | "glad" | "sure" | "same" | "me" | "u" | "ur"
        | "im" | "ive" | "its" | "thats" | "idk" | "lets" | "fyi" | "btw" | "imo" | "lgtm" | "np")
}

/// Whether a letter can make a word speakable. A censor's star may hide one.
pub(super) fn is_vowel(letter: char) -> bool {
    "aeiouy*".contains(letter)
}

/// Whether a word is made of initials, as `wtf` and `gtfo` are.
pub(super) fn is_initialism(word: &str) -> bool {
    let mut head = word.chars().take(word.len().max(4) - 1);
    !head.any(is_vowel)
}

/// Short words whose capitals only stress them. `GET`, `OFF` and `CAN` are also terms.
#[rustfmt::skip]
pub(super) fn is_never_initials(word: &str) -> bool {
    matches!(word, "any" | "bad" | "big" | "day" | "far" | "few" | "got" | "him" | "hot" | "let" | "lot" | "now" | "old"
        | "own" | "saw" | "say" | "see" | "try" | "way" | "yet")
}

/// What is left of a word after an apostrophe, as in `'em`.
#[rustfmt::skip]
pub(super) fn has_lost_its_start(word: &str) -> bool {
    matches!(word, "em" | "til" | "bout" | "cause" | "cuz" | "tis" | "twas" | "twere" | "twill" | "twould" | "gainst"
        | "mongst" | "neath" | "tween" | "twixt")
}

/// What is left of a word before an apostrophe, and would be read as another without it: `i' the sun`, `you an' me`.
#[rustfmt::skip]
pub(super) fn has_lost_its_end(word: &str) -> bool {
    matches!(word, "i" | "o" | "an" | "th" | "wi" | "ha" | "yo" | "mo" | "ol" | "jus")
}

/// Words that open a question or a clause: `how does it work`, `how it works`.
pub(crate) fn is_question_word(word: &str) -> bool {
    matches!(word, "who" | "what" | "when" | "where" | "why" | "how")
}

/// Words that a question may begin with.
#[rustfmt::skip]
pub(crate) fn may_open_question(word: &str) -> bool {
    let stem = uncontracted(word);
    is_auxiliary(word) || is_question_word(stem) || matches!(stem, "do" | "don" | "can" | "will" | "won" | "shall" | "may"
        | "am" | "whose" | "which" | "any" | "anyone" | "anybody")
}

/// A verb before its subject, as only a question begins. "Should you need it" and "had I known" are conditions.
#[rustfmt::skip]
pub(crate) fn is_inverted(verb: &str, subject: &str) -> bool {
    matches!(verb, "can" | "could" | "will" | "would" | "do" | "does" | "did" | "is" | "are" | "was" | "have" | "has")
        && is_personal_subject(subject)
}

/// Pronouns that are nearly always a subject.
pub(crate) fn is_personal_subject(word: &str) -> bool {
    matches!(word, "i" | "we" | "you" | "he" | "she" | "they")
}

/// Pronouns and determiners, with or without a contraction, that a statement's subject begins with.
#[rustfmt::skip]
pub(crate) fn opens_subject(word: &str) -> bool {
    matches!(word.split('\'').next(), Some("i" | "we" | "you" | "he" | "she" | "it" | "they" | "there" | "the" | "this"
        | "that" | "these" | "those" | "my" | "our" | "your" | "his" | "her" | "their"))
}

/// Words that make a noun of the next.
pub(crate) fn is_determiner(word: &str) -> bool {
    matches!(word, "a" | "the" | "my" | "our" | "your" | "his" | "their")
}

/// Words that a sentence hardly ever ends with.
#[rustfmt::skip]
pub(super) fn leads_on(word: &str) -> bool {
    is_small(word) || is_auxiliary(word) || matches!(word, "," | ";" | "-" | "--" | "(" | "&" | "my" | "our" | "your"
        | "their" | "its" | "very" | "really" | "because" | "than" | "if" | "when" | "which" | "who" | "into" | "i" | "we"
        | "they" | "he" | "she")
}

/// Grammar words: with a capital they open a sentence rather than a name.
#[rustfmt::skip]
pub(crate) fn is_function_word(word: &str) -> bool {
    let stem = uncontracted(word);
    leads_on(word) || leads_on(stem) || word.ends_with("n't") || matches!(stem, "it" | "you" | "this" | "that" | "these"
        | "those" | "there" | "here" | "his" | "her" | "what" | "why" | "how" | "where" | "while" | "then" | "so" | "not"
        | "no" | "never" | "all" | "also" | "after" | "before" | "although" | "however" | "do" | "too" | "yes" | "please"
        | "every" | "some" | "even" | "ever" | "ok")
}

/// Words that join two of a kind, and have no other use.
pub(super) fn is_coordinator(word: &str) -> bool {
    matches!(word, "and" | "but" | "or")
}

/// Words that join a clause to the one before it.
pub fn is_conjunction(word: &str) -> bool {
    is_coordinator(word) || matches!(word, "so" | "because" | "while" | "although")
}

/// Adverbs that often stand between a subject and its verb.
#[rustfmt::skip]
pub(crate) fn is_adverb(word: &str) -> bool {
    matches!(word, "just" | "also" | "never" | "always" | "already" | "still" | "really" | "kinda" | "totally" | "finally"
        | "probably")
}

/// The reader as a subject or an object, however that is typed.
pub(crate) fn is_you(word: &str) -> bool {
    matches!(uncontracted(word), "you" | "u" | "ur" | "ya" | "yall") || word == "y'all"
}

/// Words that set one part of a sentence against another.
pub(crate) fn is_contrast(word: &str) -> bool {
    matches!(
        word,
        "but" | "though" | "although" | "however" | "yet" | "except" | "while"
    )
}

/// Words that make another verb of the one that they follow.
pub(crate) fn is_particle(word: &str) -> bool {
    matches!(
        word,
        "up" | "down" | "out" | "off" | "back" | "over" | "away"
    )
}

/// Words that negate a verb.
pub(crate) fn is_negation(word: &str) -> bool {
    matches!(word, "not" | "never" | "cannot") || word.ends_with("n't")
}

/// The same, also as they are typed in haste. Those are for guards only: where a negation hands the decision
/// to the generator, that knows `cant` too little.
#[rustfmt::skip]
pub(crate) fn negates(word: &str) -> bool {
    is_negation(word) || word.strip_suffix("nt").is_some_and(|verb| is_auxiliary(verb) || matches!(verb, "do" | "ca" | "ai"))
}

/// Words that deny what follows them, wholly or nearly.
#[rustfmt::skip]
pub(crate) fn is_denial(word: &str) -> bool {
    is_negation(word) || matches!(word, "no" | "none" | "nothing" | "nobody" | "without" | "rarely" | "seldom" | "hardly")
}

/// Whether `short` is `word` typed without its vowels and more: `ppl`, `abt`, `ur`.
pub(crate) fn is_skeleton(short: &str, word: &str) -> bool {
    let mut letters = word.chars();
    short.len() < word.len()
        && !is_function_word(short)
        && !short.chars().skip(1).any(|c| "aeiouy".contains(c))
        && short.chars().all(|c| letters.any(|letter| letter == c))
}

/// Whether `words` are the contraction `short` in full.
#[rustfmt::skip]
pub(crate) fn writes_out(short: &str, words: &[String]) -> bool {
    let [first, second] = words else {
        return short == "can't" && words == ["cannot"];
    };
    matches!((short.strip_prefix(first), &second[..]), (Some("n't"), "not") | (Some("'m"), "am") | (Some("'re"), "are")
        | (Some("'ll"), "will") | (Some("'ve"), "have") | (Some("'d"), "would" | "had") | (Some("'s"), "is" | "has"))
        || short == "won't" && words == ["will", "not"]
}

/// `I` and its contractions.
pub(super) fn is_first_person(word: &str) -> bool {
    matches!(word, "i" | "i'm" | "i've" | "i'd" | "i'll")
}

/// Words that are no name on their own, though a hasty writer gives them a capital in mid-sentence.
pub(super) fn is_never_name(word: &str) -> bool {
    opens_subject(word)
        || is_auxiliary(word)
        || is_negation(word)
        || matches!(
            word,
            "and" | "but" | "because" | "do" | "im" | "ive" | "its"
        )
}

/// Abbreviations that stand before a name, without their dot.
#[rustfmt::skip]
pub(super) fn is_title(word: &str) -> bool {
    matches!(word, "mr" | "mrs" | "ms" | "mx" | "dr" | "prof" | "st" | "mt" | "rev" | "capt" | "sgt" | "lt" | "sen"
        | "gov" | "messrs")
}

/// Words in which a digit stands for its sound. With a capital, such as `B4` has, one is more often a code.
#[rustfmt::skip]
pub(super) fn is_rebus(written: &str) -> bool {
    matches!(written, "2day" | "2nite" | "2night" | "2moro" | "2morrow"
        | "4ever" | "b4" | "gr8" | "l8" | "l8r" | "some1" | "sum1" | "any1" | "every1")
}

#[rustfmt::skip]
pub(super) fn is_short_month(word: &str) -> bool {
    matches!(word, "jan" | "feb" | "mar" | "apr" | "jun" | "jul" | "aug" | "sep" | "sept" | "oct" | "nov" | "dec")
}

/// Whether `written` takes "an". `spelled_out` says that capitals are read letter by letter, not shouted.
pub(super) fn takes_an(written: &str, spelled_out: bool) -> bool {
    let word = written.to_lowercase();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| word.starts_with(prefix));
    let head = word.split(['-', '.', '\'']).next().unwrap_or_default();
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        let digits = word.bytes().take_while(u8::is_ascii_digit).count();
        return starts(&["8"]) || (digits % 3 == 2 && starts(&["11", "18"]));
    }
    if head.len() == 1 || (spelled_out && Shape::of(written) == Shape::Upper) {
        return word.starts_with(['a', 'e', 'f', 'h', 'i', 'l', 'm', 'n', 'o', 'r', 's', 'x']);
    }
    if starts(&[
        "hour", "honest", "honor", "honour", "heir", "unin", "unim", "unid",
    ]) {
        return true;
    }
    let glides = [
        "uni", "unan", "use", "usa", "usu", "uti", "ute", "uto", "ubi", "uk", "ura", "uri", "eu",
        "ewe",
    ];
    !starts(&glides)
        && !matches!(head, "one" | "once")
        && word.starts_with(['a', 'e', 'i', 'o', 'u', 'é'])
}
