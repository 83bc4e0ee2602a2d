//! Small T5s with random weights, for tests.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Slot, T5Config, Tensor32, Weights, layout};

/// No size is a multiple of a panel, a pair or a block, so every padding is used.
pub fn config() -> T5Config {
    T5Config {
        vocab_size: 21,
        d_model: 27,
        d_kv: 9,
        d_ff: 45,
        num_heads: 3,
        num_layers: 2,
        num_decoder_layers: 2,
        relative_attention_num_buckets: 8,
        relative_attention_max_distance: 12,
        ..T5Config::default()
    }
}

/// As Flan-T5: gated GELU and a head of its own.
pub fn gated_config() -> T5Config {
    T5Config {
        feed_forward_proj: "gated-gelu".into(),
        tie_word_embeddings: false,
        ..config()
    }
}

pub fn weights(config: &T5Config, seed: u64) -> Weights {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let tensor = |slot: Slot| {
        let (middle, spread) = match slot.shape[..] {
            [_] => (1.0, 0.3),
            _ if slot.name == "shared.weight" => (0.0, 2.0),
            _ if slot.name.ends_with(".q.weight") => (0.0, 0.15),
            _ => (0.0, 2.5 / (slot.shape[1] as f32).sqrt()),
        };
        let value = |_| middle + spread * (2.0 * random.random::<f32>() - 1.0);
        let values = (0..slot.len()).map(value).collect();
        (
            slot.name,
            Tensor32 {
                shape: slot.shape,
                values,
            },
        )
    };
    layout::slots(config).into_iter().map(tensor).collect()
}
