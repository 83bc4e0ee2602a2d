//! The language model that says how surprising a line is.

use anyhow::Result;
use restyle_core::text::prose;

use super::{Bench, Judge, Panel};
use crate::critics::Words;
use crate::model::Gpt2;

/// A line as ordinary prose, however it was cased and tokenized.
fn readable(line: &str) -> String {
    let mut words = Words::new();
    for word in line.to_lowercase().split_whitespace() {
        let is_ending = word == "n't" || word.starts_with('\'') && word.len() <= 3;
        match words.last_mut() {
            Some(last) if is_ending || last.ends_with('\'') && word.len() <= 2 => {
                last.push_str(word)
            }
            _ => words.push(word.into()),
        }
    }
    prose(&words)
}

impl Bench<'_> {
    /// A judge that gives each line its negative log-likelihood and its number of tokens.
    pub fn language_model(&self) -> Result<Judge<(f32, usize)>> {
        let Panel {
            lm,
            lm_steps: steps,
            ..
        } = self.panel;
        let (mut network, mut signature) = (
            Gpt2::load(lm, &self.setup(0.1)?)?,
            format!("lm:{lm}|steps:{steps}"),
        );
        if *steps > 0 {
            signature += &format!("|data:{}", self.data()?);
            self.train(
                (&mut network, |network| &mut network.parameters),
                (&signature, *steps),
                |network, batch, share, seed| {
                    network.learn(
                        &batch
                            .iter()
                            .map(|(line, _)| readable(line))
                            .collect::<Vec<_>>(),
                        share * 1e-4,
                        seed,
                    )
                },
            )?;
        }
        let judge = move |lines: &[String]| {
            network.surprise(&lines.iter().map(|line| readable(line)).collect::<Vec<_>>())
        };
        Ok(Judge {
            name: "ppl",
            signature,
            judge: Box::new(judge),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokenization_and_case_do_not_reach_the_language_model() {
        for line in [
            "it 's good , i do n't mind .",
            "it ' s good , i don ' t mind .",
            "It's good, I don't mind.",
        ] {
            assert_eq!(readable(line), "It's good, I don't mind.");
        }
    }
}
