//! Fits the weights of n-grams to how a larger model scores the rewrites of each sentence, by ridge regression.

use std::cmp::Reverse;

use restyle_core::detect::Key;
use restyle_core::rewrite::Preferences;
use rustc_hash::FxHashMap;

/// They take about 110 kB of a pack.
const MOST_FEATURES: usize = 40_000;
/// An n-gram that sets this many rewrites apart gets half of the weight that they ask for.
const RIDGE: f32 = 9.0;
const SWEEPS: usize = 20;
/// The most nats by which one rewrite is taken to beat another.
const WIDEST_GAP: f32 = 30.0;

/// The comparisons that an n-gram bears on, and how much more often each one's rewrite has it than its rival.
type Uses = Vec<(usize, f32)>;

fn features(sentence: &str) -> Vec<Key> {
    Preferences::features(&Vec::from_iter(sentence.split_whitespace()))
}

/// Each group has the scored rewrites of one sentence, in normalized words. `None` if no group has two.
pub fn fit_preferences<'a>(
    groups: impl Iterator<Item = &'a [(String, f32)]>,
) -> Option<Preferences> {
    let (mut errors, mut uses) = (Vec::new(), FxHashMap::<Key, Uses>::default());
    for ((rival, its_score), others) in groups.filter_map(<[_]>::split_first) {
        let rival = features(rival);
        for (rewrite, score) in others {
            let mut surplus = FxHashMap::<Key, f32>::default();
            for (keys, sign) in [(&features(rewrite), 1.0), (&rival, -1.0)] {
                for &key in keys {
                    *surplus.entry(key).or_default() += sign;
                }
            }
            for (key, more) in surplus.into_iter().filter(|&(_, more)| more != 0.0) {
                uses.entry(key).or_default().push((errors.len(), more));
            }
            errors.push((score - its_score).clamp(-WIDEST_GAP, WIDEST_GAP));
        }
    }
    let mut uses: Vec<(Key, Uses)> = uses.into_iter().collect();
    uses.sort_unstable_by_key(|(key, uses)| (Reverse(uses.len()), *key));
    uses.truncate(MOST_FEATURES);

    let mut weights = vec![0.0; uses.len()];
    for _ in 0..SWEEPS {
        for (weight, (_, uses)) in weights.iter_mut().zip(&uses) {
            let pull: f32 = uses.iter().map(|&(row, more)| more * errors[row]).sum();
            let mass: f32 = uses.iter().map(|&(_, more)| more * more).sum();
            let change = (pull - RIDGE * *weight) / (mass + RIDGE);
            *weight += change;
            for &(row, more) in uses {
                errors[row] -= more * change;
            }
        }
    }
    (!uses.is_empty()).then(|| Preferences::new(uses.iter().map(|&(key, _)| key).zip(weights)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_carries_over_to_other_sentences_whatever_their_own_scores() {
        let group = |number: u8| {
            let level = -f32::from(number);
            [("an", level), ("a", level - 4.0)]
                .map(|(article, score)| (format!("guest{number} ate {article} apple"), score))
        };
        let groups: Vec<_> = (0..200).map(group).collect();
        let fitted = fit_preferences(groups.iter().map(|group| &group[..])).unwrap();
        let score = |article| fitted.score(&["they", "ate", article, "apple"]);
        let gap = score("an") - score("a");
        assert!((gap - 4.0).abs() < 0.5, "{gap}");
        assert!(fit_preferences(groups.iter().map(|group| &group[..1])).is_none());
    }
}
