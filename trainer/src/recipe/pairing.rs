//! Turns the rows of `--pairs` into pairs of sentences, as rewriting will meet them.

use rayon::prelude::*;
use restyle_core::rewrite::{Route, confined};
use restyle_core::text::{MAX_WORDS, align, corpus_sentences, corpus_words, is_placeholder};
use rustc_hash::FxHashSet;

use super::Sentences;
use crate::corpus::Pairs;
use crate::critics::{Paired, Words};

/// Aligning takes the square of a row's words.
const LONGEST_ROW: usize = 1000;
/// How many characters of a row a warning shows.
const SHOWN: usize = 80;

/// Each sentence of `source`, with the words of `target` that answer it. Where one change spans two
/// sentences, there is no telling, and both are left out.
pub(super) fn sentence_pairs(source: &str, target: &str) -> Vec<[Words; 2]> {
    let (sentences, target) = (corpus_sentences(source, MAX_WORDS), corpus_words(target));
    let whole = sentences.concat();
    if whole.len().max(target.len()) > LONGEST_ROW {
        return Vec::new();
    }
    let hunks = align(&whole, &target);
    let answering = |end: usize| match hunks.iter().rfind(|hunk| hunk.source.start < end) {
        _ if end == whole.len() => target.len(),
        Some(hunk) => hunk.target.end + end.saturating_sub(hunk.source.end),
        None => end,
    };
    let (mut end, mut taken) = (0, 0);
    let mut pairs = Vec::new();
    let mut starts_clearly = true;
    for sentence in sentences {
        end += sentence.len();
        let start = std::mem::replace(&mut taken, answering(end));
        let ends_clearly = !hunks
            .iter()
            .any(|hunk| hunk.source.start < end && end < hunk.source.end);
        if starts_clearly && ends_clearly {
            pairs.push([sentence, target[start..taken].to_vec()]);
        }
        starts_clearly = ends_clearly;
    }
    pairs
}

/// Whether a rewrite could be `target`: it has the source's numbers and the like, and about its length.
pub(super) fn is_possible([source, target]: &[Words; 2]) -> bool {
    let protected = |words: &Words| words.iter().filter(|word| is_placeholder(word)).count();
    protected(source) == protected(target) && (1..=2 * source.len() + 4).contains(&target.len())
}

/// A warning about the rows of `file` that no rewrite could follow, if it has any.
pub(super) fn unlearnable(file: &Pairs) -> Option<String> {
    let rows: Vec<_> = file
        .rows
        .par_iter()
        .filter(|[source, target]| !sentence_pairs(source, target).iter().any(is_possible))
        .collect();
    let [source, target] = rows.first()?;
    let [from, to] = &file.styles;
    Some(format!(
        "warning: left out {} of {} pairs from {from} to {to}, such as \"{source:.SHOWN$}\" → \"{target:.SHOWN$}\"; \
         the two sides need as many numbers, codes and links, like lengths, and the same sentences",
        rows.len(),
        file.rows.len()
    ))
}

impl Sentences {
    /// Adds the pairs of each route, and marks the routes that have any. A route with no file of its own
    /// reads those of the opposite one backward. Pairs with a held-out sentence are left out.
    pub fn add_pairs(&mut self, files: &[Pairs], routes: &mut [Route]) {
        let held_out: FxHashSet<&Words> = self.dev.iter().flatten().collect();
        for route in routes {
            let ends = [route.from, route.to].map(|style| &self.styles[style]);
            let leads =
                |file: &Pairs, side: usize| [&file.styles[side], &file.styles[1 - side]] == ends;
            let side = usize::from(!files.iter().any(|file| leads(file, 0)));
            let rows_of = |is_drilled: bool| -> Vec<[Words; 2]> {
                files
                    .par_iter()
                    .filter(|file| leads(file, side) && file.is_drilled == is_drilled)
                    .flat_map(|file| &file.rows)
                    .flat_map_iter(|row| sentence_pairs(&row[side], &row[1 - side]))
                    .filter(|pair| {
                        is_possible(pair) && !pair.iter().any(|side| held_out.contains(side))
                    })
                    .collect()
            };
            let mut rows = rows_of(true);
            let drilled = rows.len();
            rows.extend(rows_of(false));
            for [source, target] in &mut rows {
                *target = confined(source, target, route.tidies);
            }
            route.paired = !rows.is_empty();
            route.tidies &= route.paired;
            self.pairs.extend(route.paired.then_some(Paired {
                from: route.from,
                to: route.to,
                rows,
                drilled,
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(styles: [&str; 2], rows: &[[&str; 2]]) -> Pairs {
        Pairs {
            styles: styles.map(String::from),
            rows: rows.iter().map(|row| row.map(String::from)).collect(),
            is_drilled: false,
        }
    }

    #[test]
    fn rows_that_no_rewrite_could_follow_are_counted_and_one_is_shown() {
        let rows = [
            ["we waited 40 minutes", "we waited just 40 minutes"],
            ["i give it zero stars", "i give it five stars"],
            ["it took 3 hours", "it was quick"],
        ];
        let warning = unlearnable(&file(["sad", "glad"], &rows)).unwrap();
        let expected = "left out 2 of 3 pairs from sad to glad, such as \"i give it zero stars\"";
        assert!(warning.contains(expected), "{warning}");
        assert_eq!(unlearnable(&file(["sad", "glad"], &rows[..1])), None);
    }

    #[test]
    fn pairs_are_read_backward_only_where_that_direction_has_none() {
        let files = [
            file(["sad", "glad"], &[["cheap but bad", "cheap and good"]]),
            file(["glad", "sad"], &[["so tasty", "so bland"]]),
        ];
        let toward_sad = |files: &[Pairs]| {
            let mut sentences = Sentences {
                styles: vec!["sad".into(), "glad".into()],
                ..Sentences::default()
            };
            sentences.add_pairs(files, &mut Route::all(2));
            sentences.pairs.pop().unwrap().rows
        };
        assert_eq!(
            toward_sad(&files[..1]),
            [["cheap and good", "cheap but bad"].map(corpus_words)]
        );
        assert_eq!(
            toward_sad(&files),
            [["so tasty", "so bland"].map(corpus_words)]
        );
    }

    #[test]
    fn a_row_of_several_sentences_is_cut_where_its_source_is() {
        let pairs = sentence_pairs(
            "Hey there. U ok? Thx a lot",
            "Hello there; are you well? Thank you.",
        );
        let shown = pairs
            .iter()
            .map(|pair| pair.each_ref().map(|words| words.join(" ")));
        assert_eq!(shown.collect::<Vec<_>>(), [["thx a lot", "thank you ."]]);
        let pairs = sentence_pairs("Thou art late. Go thy way.", "You are late; go your way.");
        assert_eq!(
            pairs,
            [
                ["thou art late.", "you are late;"],
                ["go thy way.", "go your way."]
            ]
            .map(|pair| pair.map(corpus_words))
        );
    }
}
