//! Opens altered packs and rewrites with those that open.
//!
//! An input's first byte chooses a region of the toy pack (its header, a part or a tensor), and the rest takes that
//! region's place. The checksum is then made right again, since anyone who alters a pack can do that. Any other first byte makes the
//! rest a whole file.
#![no_main]

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use restyle_core::Pack;
use restyle_fuzz::{check_edits, toy_pack};
use safetensors::SafeTensors;
use sha2::{Digest, Sha256};

/// Short, since an untrained generator writes on to its limit in every beam.
const TEXT: &str = "Uh. Bad 5.";

static TOY: LazyLock<Vec<u8>> = LazyLock::new(toy_pack);
static REGIONS: LazyLock<Vec<Range<usize>>> = LazyLock::new(|| {
    let (length, header) = SafeTensors::read_metadata(&TOY).unwrap();
    let body = 8 + length;
    // One layer of each stack stands for the others.
    let tensors = header
        .tensors()
        .into_iter()
        .filter(|(name, _)| !name.contains(".block.1."));
    let tensors = tensors.map(|(_, info)| body + info.data_offsets.0..body + info.data_offsets.1);
    let mut regions: Vec<_> = tensors.chain(std::iter::once(8..body)).collect();
    regions.sort_by_key(|region| region.start);
    regions
});

/// Starts the corpus with each region as it is, once the toy pack has shown that it rewrites.
fn seed() {
    let rewriter = Pack::from_bytes(&TOY)
        .unwrap()
        .rewriter("positive")
        .unwrap();
    assert!(rewriter.rewrite("A bad day.").edits().next().is_some());
    let phrased = "Uh. In new york.";
    assert_eq!(rewriter.rewrite(phrased).apply(phrased), "In New York.");
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/pack");
    fs::create_dir_all(&corpus).unwrap();
    for (choice, region) in (0u8..)
        .zip(REGIONS.iter())
        .filter(|(_, region)| region.len() < 1 << 16)
    {
        fs::write(
            corpus.join(format!("region-{choice}")),
            [&[choice], &TOY[region.clone()]].concat(),
        )
        .unwrap();
    }
}

fn altered(choice: u8, data: &[u8]) -> Vec<u8> {
    let Some(region) = REGIONS.get(usize::from(choice)) else {
        return [data, &[0; 32]].concat();
    };
    let mut bytes = TOY.clone();
    let region = &mut bytes[region.clone()];
    if region.starts_with(b"{") || region.starts_with(b"[") {
        region.fill(b' ');
    }
    let length = data.len().min(region.len());
    region[..length].copy_from_slice(&data[..length]);
    bytes
}

fuzz_target!(init: seed(), |input: &[u8]| {
    let Some((&choice, data)) = input.split_first() else {
        return;
    };
    let mut bytes = altered(choice, data);
    let (body, checksum) = bytes.split_last_chunk_mut::<32>().unwrap();
    *checksum = Sha256::digest(body).into();
    if let Ok(pack) = Pack::from_bytes(&bytes) {
        let rewriter = pack.rewriter(pack.card().styles.last().unwrap()).unwrap();
        check_edits(TEXT, rewriter.rewrite(TEXT).edits());
    }
});
