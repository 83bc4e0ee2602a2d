//! The ways of decoding agree with one another, natively and in WebAssembly.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::{END, Generator, Hypothesis, Request, T5, T5Config, toy};

const SOURCE: &[u32] = &[5, 9, 2, 17, 9, 3, END];

fn model(config: &T5Config, seed: u64) -> T5 {
    T5::from_weights(config, &toy::weights(config, seed)).unwrap()
}

fn models() -> impl Iterator<Item = T5> {
    (0..3).flat_map(|seed| {
        [
            model(&toy::config(), seed),
            model(&toy::gated_config(), seed),
        ]
    })
}

fn tokens(hypotheses: &[Hypothesis]) -> Vec<Vec<u32>> {
    hypotheses
        .iter()
        .map(|hypothesis| hypothesis.tokens.clone())
        .collect()
}

#[test]
fn no_draft_changes_the_greedy_output() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for model in models() {
        let plain = model.read(SOURCE).greedy(&[], 30);
        for edits in 0..12 {
            let mut draft = plain.tokens.clone();
            for _ in 0..edits / 2 {
                let place = random.random_range(0..draft.len() as u32) as usize;
                let removed = random.random_range(0..2_u32) as usize;
                draft.splice(place..place + removed, [random.random_range(0..24)]);
            }
            assert_eq!(
                model.read(SOURCE).greedy(&draft, 30),
                plain,
                "draft {draft:?}"
            );
        }
    }
}

#[test]
fn a_batch_gives_what_its_sources_give_alone() {
    let long: Vec<u32> = (0..40).map(|place| place * 7 % 21).collect();
    let request = |index: usize| {
        let source = &long[index..][..index * 5 % 17];
        Request {
            source,
            draft: source,
            limit: index * 3 % 20,
        }
    };
    let requests: Vec<_> = (0..14).map(request).collect();
    for model in models() {
        let alone = |request: &Request| model.read(request.source).greedy(&[], request.limit);
        assert_eq!(
            model.greedy_batch(&requests),
            requests.iter().map(alone).collect::<Vec<_>>()
        );
        assert_eq!(model.greedy_batch(&[]), []);
    }
}

#[test]
fn greedy_takes_the_token_that_scores_best() {
    for model in models() {
        let output = model.read(SOURCE).greedy(SOURCE, 6).tokens;
        for (step, &token) in output.iter().enumerate() {
            let targets: Vec<_> = (0..21)
                .map(|next| [&output[..step], &[next]].concat())
                .collect();
            let scores = model.read(SOURCE).score(&targets);
            assert!(scores.iter().all(|&score| score <= scores[token as usize]));
        }
    }
}

#[test]
fn every_search_reports_what_scoring_gives() {
    for model in models() {
        let mut reading = model.read(SOURCE);
        let mut found = vec![reading.greedy(SOURCE, 20)];
        found.extend(reading.beam(5, 20));
        found.extend(reading.sample(30, 1.3, 7, 20));
        let reported: Vec<f32> = found.iter().map(|hypothesis| hypothesis.log_prob).collect();
        assert_eq!(model.read(SOURCE).score(&tokens(&found)), reported);
    }
}

#[test]
fn a_beam_of_one_and_a_cold_sample_are_greedy() {
    for model in models() {
        let greedy = [model.read(SOURCE).greedy(&[], 15)];
        assert_eq!(model.read(SOURCE).beam(1, 15), greedy);
        assert_eq!(model.read(SOURCE).sample(4, 0.0, 1, 15), greedy);
    }
}

#[test]
fn a_wide_beam_finds_what_trying_everything_finds() {
    let model = model(
        &T5Config {
            vocab_size: 5,
            ..toy::config()
        },
        4,
    );
    let mut all: Vec<Vec<u32>> = (0..125).map(|n| vec![n / 25, n / 5 % 5, n % 5]).collect();
    for target in &mut all {
        target.truncate(
            target
                .iter()
                .position(|&token| token == END)
                .map_or(3, |end| end + 1),
        );
    }
    all.dedup();
    let mut reading = model.read(&[2, 4, 3, END]);
    let mut ranked: Vec<_> = reading.score(&all).into_iter().zip(all).collect();
    let total: f32 = ranked.iter().map(|(score, _)| score.exp()).sum();
    assert!((total - 1.0).abs() < 1e-5, "probabilities sum to {total}");
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best: Vec<_> = ranked
        .into_iter()
        .take(10)
        .map(|(_, target)| target)
        .collect();
    assert_eq!(tokens(&reading.beam(125, 3)[..10]), best);
}

#[test]
fn samples_are_distinct_and_repeat_with_their_seed() {
    let model = model(&toy::config(), 1);
    let first = model.read(SOURCE).sample(12, 1.0, 5, 10);
    let mut used = model.read(SOURCE);
    assert_ne!(used.sample(12, 1.0, 6, 10), first);
    assert_eq!(used.sample(12, 1.0, 5, 10), first);
    let mut distinct = tokens(&first);
    distinct.sort();
    distinct.dedup();
    assert_eq!(distinct.len(), first.len());
}

#[test]
fn samples_follow_the_tempered_distribution() {
    let model = model(&toy::gated_config(), 2);
    let mut reading = model.read(SOURCE);
    let scores = reading.score(&(0..21).map(|token| vec![token]).collect::<Vec<_>>());
    let weights: Vec<f32> = scores.iter().map(|score| (score / 0.6).exp()).collect();
    let mut counts = [0.0; 21];
    for seed in 0..4000 {
        counts[reading.sample(1, 0.6, seed, 1)[0].tokens[0] as usize] += 1.0;
    }
    for (count, weight) in counts.iter().zip(&weights) {
        assert!((count / 4000.0 - weight / weights.iter().sum::<f32>()).abs() < 0.025);
    }
}

#[test]
fn odd_requests_end_within_their_limit() {
    let model = model(&toy::config(), 0);
    for source in [&[][..], &[u32::MAX, END], &[3; 100]] {
        for limit in [0, 1, 40] {
            let mut reading = model.read(source);
            let mut found = vec![reading.greedy(source, limit)];
            found.extend([0, 3].map(|width| reading.beam(width, limit)).concat());
            found.extend(
                [0, 3]
                    .map(|count| reading.sample(count, f32::NAN, 0, limit))
                    .concat(),
            );
            for Hypothesis { tokens, log_prob } in found {
                assert!(tokens.len() == limit || tokens.len() < limit && tokens.ends_with(&[END]));
                assert!(log_prob.is_finite());
            }
        }
    }
    assert_eq!(
        model.read(SOURCE).score(&[vec![], vec![21, END]]),
        [0.0, f32::NEG_INFINITY]
    );
}

#[test]
fn weights_that_overflow_give_an_impossible_empty_output() {
    let config = toy::config();
    let mut weights = toy::weights(&config, 0);
    for tensor in weights
        .values_mut()
        .filter(|tensor| tensor.shape.len() == 1)
    {
        tensor.values.fill(f32::MAX);
    }
    let model = T5::from_weights(&config, &weights).unwrap();
    let mut reading = model.read(SOURCE);
    let empty = Hypothesis {
        tokens: vec![END],
        log_prob: f32::NEG_INFINITY,
    };
    assert_eq!(reading.greedy(SOURCE, 9), empty);
    assert_eq!(reading.beam(3, 9), [empty]);
    assert!(
        reading
            .sample(3, 1.0, 0, 9)
            .iter()
            .all(|drawn| drawn.log_prob == f32::NEG_INFINITY)
    );
}
