//! The CycleGAN paper's mixed-style test: inputs that are partly in the target style already.

use rand::seq::{IndexedRandom, SliceRandom};

use super::Task;
use crate::recipe::random;

/// Each ratio's name, and its lines of the source style and of the target style.
pub const RATIOS: [(&str, [usize; 2]); 7] = [
    ("0-100", [0, 1]),
    ("25-75", [1, 3]),
    ("33-66", [1, 2]),
    ("50-50", [1, 1]),
    ("66-33", [2, 1]),
    ("75-25", [3, 1]),
    ("100-0", [1, 0]),
];

impl Task {
    /// As many inputs, each joined from lines of this task and of `other` in a random order.
    /// In a reference, the lines of the target style stay as they are.
    pub fn mixed(&self, other: &Task, [own, done]: [usize; 2]) -> Task {
        let (count, rewrites) = (self.sources.len(), self.references[0].len());
        let input = |line: usize| {
            let mut random = random(0, self.class, line);
            let own = (line..line + own).map(|line| {
                (
                    &self.sources[line % count],
                    self.references[line % count].clone(),
                )
            });
            let done = other
                .sources
                .choose_multiple(&mut random, done)
                .map(|text| (text, vec![text.clone(); rewrites]));
            let mut pieces: Vec<(&String, Vec<String>)> = own.chain(done).collect();
            pieces.shuffle(&mut random);
            let reference = |number: usize| {
                pieces
                    .iter()
                    .map(|piece| piece.1[number].as_str())
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            (
                pieces
                    .iter()
                    .map(|piece| piece.0.as_str())
                    .collect::<Vec<_>>()
                    .join(" "),
                (0..rewrites).map(reference).collect(),
            )
        };
        let (sources, references) = (0..count).map(input).unzip();
        Task {
            from: self.from.clone(),
            to: self.to.clone(),
            class: self.class,
            sources,
            references,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_rewrite_the_source_style_and_keep_the_rest_in_place() {
        let task = |lines: [&str; 3]| Task {
            from: String::new(),
            to: String::new(),
            class: 0,
            sources: lines.map(String::from).to_vec(),
            references: lines.map(|line| vec![line.to_uppercase()]).to_vec(),
        };
        let mixed = task(["a", "b", "c"]).mixed(&task(["x", "y", "z"]), [2, 1]);
        assert_eq!(mixed.sources.len(), 3);
        for (source, references) in mixed.sources.iter().zip(&mixed.references) {
            assert_eq!(
                (
                    source.matches(['a', 'b', 'c']).count(),
                    source.matches(['x', 'y', 'z']).count()
                ),
                (2, 1)
            );
            assert_eq!(
                references,
                &[source.replace('a', "A").replace('b', "B").replace('c', "C")]
            );
        }
    }
}
