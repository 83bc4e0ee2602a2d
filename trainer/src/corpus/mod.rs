//! Reads piles of examples from the files that people have, and surveys them before training.

mod delimited;
mod file;
mod json_lines;
mod layout;
mod markdown;
mod notice;
mod pairs;
mod phrases;
mod piles;
mod plain;
mod records;
mod sources;
mod survey;
mod table;
mod word_lists;

pub use file::{Format, read_text};
pub use layout::{Corpus, Split, read_aligned, read_lines};
pub use notice::read_notice;
pub use pairs::{Pairs, two_styles};
pub use phrases::{check_phrase_count, read_phrases};
pub use piles::{Pile, fold};
pub use sources::{Sources, name_and_path, read_two_columns};
pub use survey::{Survey, survey};
pub use word_lists::{joined_words, read_word_lists};
