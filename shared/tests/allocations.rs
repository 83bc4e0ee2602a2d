//! What decoding and opening a pack allocate.
#![cfg(not(target_arch = "wasm32"))]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use restyle_core::Pack;
use restyle_core::generator::{END, Generator, Reading, T5, Tensor32};
use safetensors::SafeTensors;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    /// The bytes in use now, and the most since the peak was last reset.
    static IN_USE: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        IN_USE.set(IN_USE.get() + layout.size().cast_signed());
        PEAK.set(PEAK.get().max(IN_USE.get()));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        IN_USE.set(IN_USE.get() - layout.size().cast_signed());
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn model() -> T5 {
    let config = include_bytes!("../../tests/fixtures/t5/relu/config.json");
    let tensors = include_bytes!("../../tests/fixtures/t5/relu/model.safetensors");
    let tensors = SafeTensors::deserialize(tensors).unwrap();
    let weights = tensors.iter().map(|(name, view)| {
        let values = view.data().as_chunks().0.iter().copied();
        let (shape, values) = (
            view.shape().to_vec(),
            values.map(f32::from_le_bytes).collect(),
        );
        (name.to_owned(), Tensor32 { shape, values })
    });
    T5::from_weights(&serde_json::from_slice(config).unwrap(), &weights.collect()).unwrap()
}

/// Once its buffers have grown, decoding allocates no more for a long output than for a short one.
#[test]
fn steps_of_decoding_do_not_allocate() {
    const SOURCE: &[u32] = &[10, 7, 23, 13, END];
    let model = model();
    // Each returns the length of its longest output.
    let searches: [fn(&mut dyn Reading, usize) -> usize; 3] = [
        |reading, limit| reading.greedy(SOURCE, limit).tokens.len(),
        |reading, limit| {
            reading
                .beam(3, limit)
                .iter()
                .map(|found| found.tokens.len())
                .max()
                .unwrap()
        },
        |reading, limit| reading.sample(1, 0.3, 0, limit)[0].tokens.len(),
    ];
    for search in searches {
        let run = |limit| {
            let before = ALLOCATIONS.get();
            let length = search(model.read(SOURCE).as_mut(), limit);
            (length, ALLOCATIONS.get() - before)
        };
        run(60);
        let ((short, few), (long, many)) = (run(3), run(60));
        assert!(
            long > 3 * short,
            "the outputs have {short} and {long} tokens"
        );
        assert_eq!(few, many);
    }
}

#[test]
fn a_pack_that_frees_its_bytes_opens_in_less_memory_and_rewrites_alike() {
    const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../static/writing.restyle");
    let opened = |open: fn(Vec<u8>) -> Pack| {
        let before = IN_USE.get();
        PEAK.set(before);
        let pack = open(std::fs::read(PACK).unwrap());
        let peak = PEAK.get() - before;
        let text = "u left it in denver";
        let rewrite = pack.rewriter("formal").unwrap().rewrite(text);
        (peak, rewrite.apply(text))
    };
    let borrowing = opened(|bytes| Pack::from_bytes(&bytes).unwrap());
    let owning = opened(|bytes| Pack::from_vec(bytes).unwrap());
    assert_eq!(owning.1, borrowing.1);
    assert!(
        owning.0 + 4_000_000 < borrowing.0,
        "{owning:?} {borrowing:?}"
    );
}
