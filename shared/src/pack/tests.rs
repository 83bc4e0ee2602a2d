//! Packs round-trip, and damaged, newer and hostile ones are told apart and refused.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use super::{Bits, CHECKSUM_BYTES, Reader, Writer};
use crate::Error;
use crate::generator::{END, Generator, T5, toy};

const SOURCE: &[u32] = &[5, 9, 2, 17, 9, 3, END];

fn toy_writer(bits: Bits) -> Writer {
    let mut writer = Writer::new();
    writer
        .generator(&toy::config(), &toy::weights(&toy::config(), 0), bits)
        .unwrap();
    writer
}

fn small_pack() -> Vec<u8> {
    let mut writer = Writer::new();
    writer.json("styles", "names", &["plain", "ornate"]);
    writer.bytes("table", "counts", vec![1, 2, 3]);
    writer.finish().unwrap()
}

fn load(bytes: &[u8]) -> Result<T5, Error> {
    T5::from_pack(&Reader::open(bytes)?)
}

/// Gives altered bytes a valid checksum.
fn reseal(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - CHECKSUM_BYTES);
    let checksum = Sha256::digest(&bytes);
    bytes.extend(checksum);
    bytes
}

/// Loads the toy pack with one value of its generator's description replaced.
fn load_described(pointer: &str, value: Value) -> Result<T5, Error> {
    let mut writer = toy_writer(Bits::Eight);
    let tensor = writer.tensors.get_mut("generator").unwrap();
    let mut description: Value = serde_json::from_slice(&tensor.data).unwrap();
    *description.pointer_mut(pointer).unwrap() = value;
    *tensor = super::writer::Tensor::of_bytes(description.to_string().into_bytes());
    load(&writer.finish().unwrap())
}

#[test]
fn parts_come_back_and_their_order_does_not_matter() {
    let bytes = small_pack();
    let pack = Reader::open(&bytes).unwrap();
    assert_eq!(
        pack.json::<Vec<String>>("styles", "names").unwrap(),
        ["plain", "ornate"]
    );
    assert_eq!(pack.bytes("table", "counts").unwrap(), [1, 2, 3]);
    let mut reversed = Writer::new();
    reversed.bytes("table", "counts", vec![1, 2, 3]);
    reversed.json("styles", "names", &["plain", "ornate"]);
    assert_eq!(reversed.finish().unwrap(), bytes);
    assert_eq!(Writer::from_pack(&pack).finish().unwrap(), bytes);
}

#[test]
fn every_cut_addition_and_flipped_bit_is_damage() {
    let bytes = small_pack();
    let is_damaged = |bytes: &[u8]| matches!(Reader::open(bytes), Err(Error::Damaged(_)));
    for place in 0..bytes.len() {
        assert!(is_damaged(&bytes[..place]) && is_damaged(&bytes[place + 1..]));
        for bit in 0..8 {
            let mut flipped = bytes.clone();
            flipped[place] ^= 1 << bit;
            assert!(is_damaged(&flipped), "bit {bit} of byte {place}");
        }
    }
    assert!(is_damaged(&[&bytes[..], &[0]].concat()));
}

#[test]
fn only_a_whole_pack_is_newer() {
    let mut bytes = small_pack();
    let field = br#""version":"1"#;
    let place = bytes
        .windows(field.len())
        .position(|window| window == field)
        .unwrap();
    bytes[place + field.len() - 1] = b'3';
    assert!(matches!(Reader::open(&bytes), Err(Error::Damaged(_))));
    assert!(matches!(Reader::open(&reseal(bytes)), Err(Error::Newer(_))));
}

#[test]
fn unknown_kinds_are_newer_only_where_they_are_needed() {
    let mut writer = toy_writer(Bits::Eight);
    writer.bytes("critic", "not-yet-invented", vec![0; 3]);
    let bytes = writer.finish().unwrap();
    assert!(load(&bytes).is_ok());
    let pack = Reader::open(&bytes).unwrap();
    assert!(matches!(
        pack.bytes("critic", "n-gram"),
        Err(Error::Newer(_))
    ));
    assert!(matches!(
        pack.bytes("detector", "n-gram"),
        Err(Error::Damaged(_))
    ));
    for pointer in ["/blocks", "/config/feed_forward_proj"] {
        assert!(matches!(
            load_described(pointer, json!("other")),
            Err(Error::Newer(_))
        ));
    }
}

#[test]
fn sizes_that_the_bytes_do_not_bear_out_are_damage() {
    let config = json!(toy::config());
    for (field, value) in config
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, value)| value.is_u64())
    {
        let mut sizes = vec![0, 1 << 31, 1 << 32, u64::MAX];
        if field != "relative_attention_max_distance" {
            sizes.extend([value.as_u64().unwrap() * 2, 1 << 14]);
        }
        for size in sizes {
            let loaded = load_described(&format!("/config/{field}"), json!(size));
            assert!(matches!(loaded, Err(Error::Damaged(_))), "{field} = {size}");
        }
    }
}

#[test]
fn scales_and_norms_that_are_not_finite_are_damage() {
    for bits in Bits::ALL {
        for name in [
            "generator/shared.weight",
            "generator/decoder.final_layer_norm.weight",
        ] {
            let mut writer = toy_writer(bits);
            writer.tensors.get_mut(name).unwrap().data.fill(0xff);
            assert!(matches!(
                load(&writer.finish().unwrap()),
                Err(Error::Damaged(_))
            ));
        }
    }
}

#[test]
fn unstorable_weights_and_names_are_refused() {
    for bad in [f32::NAN, 1e9] {
        let mut weights = toy::weights(&toy::config(), 0);
        weights.get_mut("shared.weight").unwrap().values[40] = bad;
        assert!(
            Writer::new()
                .generator(&toy::config(), &weights, Bits::Five)
                .is_err()
        );
    }
    for name in ["sha256", "__metadata__", "generator/shared.weight"] {
        let mut writer = Writer::new();
        writer.bytes(name, "counts", Vec::new());
        assert!(writer.finish().is_err());
    }
}

#[test]
fn a_pack_opens_at_any_address() {
    let bytes = toy_writer(Bits::Five).finish().unwrap();
    let shifted = [&[0], &bytes[..]].concat();
    let output = |bytes: &[u8]| load(bytes).unwrap().read(SOURCE).greedy(&[], 8);
    assert_eq!(output(&shifted[1..]), output(&bytes));
}

#[test]
fn each_width_stays_close_to_the_trained_weights() {
    let (config, weights) = (toy::config(), toy::weights(&toy::config(), 0));
    let targets: Vec<Vec<u32>> = (0..21).map(|token| vec![token]).collect();
    let trained = T5::from_weights(&config, &weights)
        .unwrap()
        .read(SOURCE)
        .score(&targets);
    let tolerances = [(0.08, 0.5), (0.04, 0.25), (0.02, 0.12), (0.005, 0.04)];
    for (bits, (weight_error, nats)) in Bits::ALL.into_iter().zip(tolerances) {
        let bytes = toy_writer(bits).finish().unwrap();
        let header = 8 + u64::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
        let pack = Reader::open(&bytes).unwrap();
        let description = pack.bytes("generator", "t5").unwrap().len();
        assert_eq!(
            bytes.len(),
            header + description + bits.generator_size(&weights) + CHECKSUM_BYTES
        );

        let (stored_config, stored) = pack.generator_weights(0).unwrap();
        assert_eq!(stored_config, (&config).into());
        for (name, tensor) in &weights {
            let pairs = tensor.values.iter().zip(&stored[name].values);
            let error: f32 = pairs.map(|(a, b)| (a - b) * (a - b)).sum();
            let size: f32 = tensor.values.iter().map(|a| a * a).sum();
            assert!((error / size).sqrt() < weight_error, "{name} at {bits:?}");
        }
        let scores = load(&bytes).unwrap().read(SOURCE).score(&targets);
        let mean = scores
            .iter()
            .zip(&trained)
            .map(|(a, b)| (a - b).abs())
            .sum::<f32>()
            / 21.0;
        assert!(mean < nats, "{mean} nats at {bits:?}");
    }
}

/// Fails if the stored format or the arithmetic changes, or differs between platforms.
#[test]
fn bytes_and_outputs_are_the_same_on_every_platform() {
    let bytes = toy_writer(Bits::Five).finish().unwrap();
    assert_eq!(
        u64::from_be_bytes(*bytes.last_chunk().unwrap()),
        2389745715052127574
    );
    let gated = T5::from_weights(&toy::gated_config(), &toy::weights(&toy::gated_config(), 0));
    let mut outputs = Sha256::new();
    for model in [load(&bytes).unwrap(), gated.unwrap()] {
        let mut reading = model.read(SOURCE);
        for found in [reading.beam(4, 20), reading.sample(8, 0.9, 3, 20)].concat() {
            found
                .tokens
                .iter()
                .for_each(|token| outputs.update(token.to_le_bytes()));
            outputs.update(found.log_prob.to_le_bytes());
        }
    }
    assert_eq!(
        u64::from_be_bytes(*outputs.finalize().last_chunk().unwrap()),
        3921691399716347890
    );
}

#[test]
fn a_nested_part_comes_back_and_one_that_inflates_past_the_limit_is_refused() {
    let nested = |size: usize| {
        let (mut inner, mut outer) = (Writer::new(), Writer::new());
        inner.bytes("zeros", "plain", vec![0; size]);
        outer.nested("inner", inner);
        Reader::open(&outer.finish().unwrap())
            .unwrap()
            .nested("inner")
    };
    let bytes = nested(5).unwrap();
    assert_eq!(
        Reader::open(&bytes).unwrap().bytes("zeros", "plain"),
        Ok(&[0; 5][..])
    );
    assert!(matches!(
        nested(super::MAX_NESTED_BYTES),
        Err(Error::Damaged(_))
    ));
}
