//! The batched beam search, against teacher forcing.

use restyle_core::generator::END;

use super::*;
use crate::model::search::beam_search;
use crate::model::{Learner, Setup};

/// The fixture after enough steps on its batch that it ends its lines, and is still unsure of them.
fn half_trained(fixture: &mut Fixture) {
    for example in &mut fixture.batch {
        example.target.retain(|&token| token != END);
        example.target.truncate(example.source.len());
        example.target.push(END);
    }
    let Setup {
        settings,
        device,
        ranks,
    } = setup();
    let config = Architecture::T5(fixture.config.clone());
    let mut learner = Learner::new(config, &fixture.weights, settings, &device, ranks).unwrap();
    let mut losses = (0..500).map(|seed| learner.step(&fixture.batch, 3e-3, seed).unwrap());
    assert!(losses.any(|loss| loss < 0.05));
    fixture.weights = learner.weights().unwrap();
}

#[test]
fn answers_are_distinct_and_in_order_and_have_the_probabilities_of_teacher_forcing() {
    for mut fixture in fixtures() {
        half_trained(&mut fixture);
        let sources: Vec<_> = fixture.batch.iter().map(|e| e.source.clone()).collect();
        for backend in backends(&fixture.weights) {
            let model = T5 {
                config: &fixture.config,
                backend: &*backend,
            };
            let all = beam_search(&model, &sources, 4).unwrap();
            assert!(all.iter().any(|answers| answers.len() > 1));
            for (example, answers) in fixture.batch.iter().zip(all) {
                assert_eq!(answers[0].tokens, example.target);
                assert!(answers.len() <= 4 && answers.is_sorted_by(|a, b| a.log_prob > b.log_prob));
                for answer in answers {
                    let forced = [Example {
                        source: example.source.clone(),
                        target: answer.tokens,
                    }];
                    let losses = token_losses(&model, &*backend, &forced, Noise::default());
                    let loss: f32 = losses.unwrap().sum_all().unwrap().to_scalar().unwrap();
                    assert!(
                        (answer.log_prob + loss).abs() < 1e-3,
                        "{} and {loss}",
                        answer.log_prob
                    );
                }
            }
        }
    }
}
