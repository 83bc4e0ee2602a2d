//! Loading, cutting down and saving base models.

use std::fs;

use serde_json::json;

use super::*;
use crate::model::Base;
use crate::model::parameters;
use crate::model::t5::{self, EMBEDDING, UNTIED_HEAD};

fn tiny() -> Base {
    let config = T5Config {
        vocab_size: 6,
        d_model: 32,
        d_kv: 16,
        d_ff: 32,
        num_heads: 2,
        num_layers: 6,
        num_decoder_layers: 6,
        tie_word_embeddings: false,
        ..T5Config::default()
    };
    let pieces = ["<pad>", "</s>", "<unk>", "▁a", "b"].map(|piece| (piece.to_string(), -1.5));
    Base::random(config, pieces.into(), 0)
}

/// Saves `base`, lets `damage` loose on the folder, and loads it again.
fn reload(base: &Base, damage: impl FnOnce(&Path)) -> Result<Base, String> {
    let dir = tempfile::tempdir().unwrap();
    base.save(dir.path()).unwrap();
    damage(dir.path());
    let loaded = Base::load(dir.path().to_str().unwrap()).map_err(|error| format!("{error:#}"))?;
    assert_eq!(Some(loaded.name.as_ref()), dir.path().file_name());
    Ok(Base {
        name: base.name.clone(),
        ..loaded
    })
}

fn set_field(dir: &Path, field: &str, value: serde_json::Value) {
    let path = dir.join("config.json");
    let mut fields: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    fields[field] = value;
    fs::write(path, fields.to_string()).unwrap();
}

#[test]
fn a_saved_folder_loads_unchanged() {
    assert!(reload(&tiny(), |_| ()).unwrap() == tiny());
}

#[test]
fn a_config_without_decoder_layers_has_as_many_as_in_the_encoder() {
    let config = T5Config {
        num_layers: 3,
        num_decoder_layers: 3,
        ..as_t5(&tiny().config)
    };
    let base = Base::random(config, Vec::new(), 0);
    assert!(
        reload(&base, |dir| set_field(
            dir,
            "num_decoder_layers",
            json!(null)
        ))
        .unwrap()
            == base
    );
}

#[test]
fn a_wrong_config_is_named() {
    for (field, value, reason) in [
        ("model_type", json!("bert"), "`bert`; choose a T5"),
        ("feed_forward_proj", json!("gated-silu"), "`gated-silu`"),
        ("d_ff", json!(64), "where its config implies [64, 32]"),
        ("num_heads", json!(0), "size of zero"),
        ("num_layers", json!(7), "no weight `encoder.block.6"),
        ("num_layers", json!(u64::MAX), "more layers"),
        ("d_model", json!("wide"), "not a T5's config"),
    ] {
        let error = reload(&tiny(), |dir| set_field(dir, field, value)).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_missing_or_broken_file_is_named() {
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        let error = reload(&tiny(), |dir| fs::remove_file(dir.join(file)).unwrap()).unwrap_err();
        assert!(error.contains(&format!("has no {file}")), "{error}");
        let error = reload(&tiny(), |dir| fs::write(dir.join(file), "{").unwrap()).unwrap_err();
        assert!(error.contains(file), "{error}");
    }
    for path in ["./absent", "runs/absent.restyle", "a/b/c", ""] {
        assert!(format!("{:#}", Base::load(path).unwrap_err()).contains("no such file or folder"));
    }
}

#[test]
fn kept_decoder_layers_are_spread_from_first_to_last() {
    let query = |block: usize| format!("decoder.block.{block}.layer.1.EncDecAttention.q.weight");
    for (count, kept) in [
        (1, &[0][..]),
        (2, &[0, 5]),
        (3, &[0, 3, 5]),
        (9, &[0, 1, 2, 3, 4, 5]),
    ] {
        let (all, mut cut) = (tiny(), tiny());
        cut.keep_decoder_layers(count);
        parameters::check(&t5::shapes(&as_t5(&cut.config)), &cut.weights).unwrap();
        assert_eq!(cut.weights.len(), t5::shapes(&as_t5(&cut.config)).len());
        for (new, &old) in kept.iter().enumerate() {
            assert!(cut.weights[&query(new)] == all.weights[&query(old)]);
        }
    }
}

#[test]
fn kept_tokens_take_their_rows_and_pieces_along() {
    let (all, mut cut) = (tiny(), tiny());
    cut.keep_tokens(&[0, 4, 4, 5]);
    parameters::check(&t5::shapes(&as_t5(&cut.config)), &cut.weights).unwrap();
    assert_eq!(
        cut.pieces
            .iter()
            .map(|(piece, _)| piece)
            .collect::<Vec<_>>(),
        ["<pad>", "b", "b", "<spare_5>"]
    );
    for name in [EMBEDDING, UNTIED_HEAD] {
        assert_eq!(
            cut.weights[name].values[64..],
            all.weights[name].values[128..]
        );
    }
}

#[test]
fn a_pack_loads_with_its_vocabulary_and_nearly_its_weights() {
    use restyle_core::pack::{Bits, Writer};

    let [
        Fixture {
            config, weights, ..
        },
        _,
    ] = fixtures();
    let mut pack = Writer::new();
    pack.generator(&config, &weights, Bits::Eight).unwrap();
    pack.json("vocabulary", "unigram", &json!({"pieces": tiny().pieces}));
    let file = tempfile::NamedTempFile::new().unwrap();
    let load = || Base::load(file.path().to_str().unwrap());
    assert!(load().is_err());
    fs::write(file.path(), pack.finish().unwrap()).unwrap();
    let base = load().unwrap();
    assert_eq!((as_t5(&base.config), base.pieces), (config, tiny().pieces));
    for (name, expected) in &weights {
        assert_close(&base.weights[name].values, &expected.values, 0.02, name);
    }
}

#[test]
fn a_bart_loads_with_its_tokens_in_a_packs_order_and_survives_saving() {
    let base = Base::load("../tests/fixtures/models/bart").unwrap();
    let rows =
        files::read_weights(Path::new("../tests/fixtures/models/bart/model.safetensors")).unwrap();
    let pieces: Vec<&str> = base
        .pieces
        .iter()
        .map(|(piece, _)| piece.as_str())
        .collect();
    assert_eq!(pieces[..4], ["<s>", "</s>", "<unk>", "<pad>"]);
    assert!(pieces.contains(&"▁the") && pieces.contains(&"▁"));
    assert_eq!(
        base.weights[EMBEDDING].values[32..64],
        rows["model.shared.weight"].values[64..96]
    );
    let again = reload(&base, |_| {}).unwrap();
    assert!(
        (again.config, again.weights, again.pieces) == (base.config, base.weights, base.pieces)
    );
}
