//! The classifiers that say which style a line is in.

use anyhow::Result;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use restyle_core::detect::likeliest;
use restyle_core::text::{corpus_words, prose};
use rustc_hash::FxHashMap;

use super::{Bench, Judge, JudgeKind, Panel, SEED};
use crate::critics::Words;
use crate::eval::fasttext::FastText;
use crate::model::{Pretrained, TextCnn};
use crate::recipe::random;

const CNN_WIDTH: usize = 64;
const CNN_WORDS: usize = 10_000;

/// In normal form, since case and tokenization give the style away in some corpora.
fn normalized(lines: &[String]) -> Vec<Words> {
    lines.par_iter().map(|line| corpus_words(line)).collect()
}

impl Bench<'_> {
    /// A judge that gives each line the place of its style.
    pub fn style_judge(&self, kind: JudgeKind) -> Result<Judge<usize>> {
        let (data, mut random) = (self.data()?, random(SEED, 0, 0));
        let words = || {
            Ok::<Vec<_>, anyhow::Error>(self.piles()?.iter().map(|pile| normalized(pile)).collect())
        };
        match kind {
            JudgeKind::Fasttext => {
                let model = FastText::train(&words()?, &mut random);
                let judge = move |lines: &[String]| {
                    Ok(normalized(lines)
                        .iter()
                        .map(|words| model.class(words))
                        .collect())
                };
                Ok(Judge {
                    name: "fasttext",
                    signature: format!("judge:fasttext|data:{data}"),
                    judge: Box::new(judge),
                })
            }
            JudgeKind::Cnn => self.cnn(&words()?, &data, &mut random),
            JudgeKind::Bert => self.bert(&data, &mut random),
        }
    }

    fn cnn(
        &self,
        piles: &[Vec<Words>],
        data: &str,
        random: &mut ChaCha8Rng,
    ) -> Result<Judge<usize>> {
        // Token 0 is any other word, and ends each line.
        let lexicon = crate::critics::count_words(piles)?;
        let known = lexicon
            .entries()
            .take(CNN_WORDS)
            .map(|entry| entry.0.to_owned());
        let ids: FxHashMap<String, u32> = known.zip(1..).collect();
        let mut network = TextCnn::new(1 + ids.len(), CNN_WIDTH, 2, &self.setup(0.3)?, random)?;
        let tokens = move |line: &String| {
            corpus_words(line)
                .iter()
                .map(|word| *ids.get(word).unwrap_or(&0))
                .chain([0])
                .collect::<Vec<u32>>()
        };
        let steps = self.panel.cnn_steps;
        let signature = format!("judge:cnn|steps:{steps}|data:{data}");
        self.train(
            (&mut network, |network| &mut network.parameters),
            (&signature, steps),
            |network, batch, share, seed| {
                let batch: Vec<_> = batch
                    .into_iter()
                    .map(|(line, style)| (tokens(line), style))
                    .collect();
                network.learn(&batch, share * 3e-3, seed)
            },
        )?;
        let judge = move |lines: &[String]| {
            Ok(classes(
                network.logits(&lines.iter().map(&tokens).collect::<Vec<_>>())?,
            ))
        };
        Ok(Judge {
            name: "cnn",
            signature,
            judge: Box::new(judge),
        })
    }

    fn bert(&self, data: &str, random: &mut ChaCha8Rng) -> Result<Judge<usize>> {
        let Panel {
            bert,
            bert_layers,
            bert_steps: steps,
            ..
        } = self.panel;
        let pretrained =
            Pretrained::load(bert, bert_layers.map_or(usize::MAX, |layers| layers.get()))?;
        let (mut network, layers) = (
            pretrained.classifier(2, &self.setup(0.1)?, random)?,
            pretrained.layers(),
        );
        let text = |line: &String| prose(&corpus_words(line));
        let signature = format!("judge:{bert}|layers:{layers}|steps:{steps}|data:{data}");
        // Deeper models need smaller steps: 3e-5 for BERT-base.
        let rate = 3.6e-4 / layers as f32;
        self.train(
            (&mut network, |network| &mut network.parameters),
            (&signature, *steps),
            |network, batch, share, seed| {
                let batch: Vec<_> = batch
                    .into_iter()
                    .map(|(line, style)| (text(line), style))
                    .collect();
                network.learn(&batch, 1.0, share * rate, seed)
            },
        )?;
        let judge = move |lines: &[String]| {
            Ok(classes(
                network.logits(&lines.iter().map(text).collect::<Vec<_>>())?,
            ))
        };
        Ok(Judge {
            name: "bert",
            signature,
            judge: Box::new(judge),
        })
    }
}

fn classes(logits: Vec<Vec<f32>>) -> Vec<usize> {
    logits.iter().map(|logits| likeliest(logits)).collect()
}
