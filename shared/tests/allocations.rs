//! Once its buffers have grown, decoding allocates no more for a long output than for a short one.
#![cfg(not(target_arch = "wasm32"))]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use restyle_core::generator::{END, Generator, Reading, T5, Tensor32};
use safetensors::SafeTensors;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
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
