//! restyle's side of the inference benchmarks. The scripts in `benches/inference` time its answers.
//!
//! Natively it is `bench-subject engine|product PACK`, and answers each line of JSON with one.
//! In WebAssembly it exports [`Subject`].

use std::collections::HashMap;
use std::convert::Infallible;
use std::hint::black_box;

use restyle_core::generator::{Generator, Request, T5};
use restyle_core::kernels::{Kernel, Matrix, Rows};
use restyle_core::pack::Reader;
use restyle_core::text::corpus_words;
use restyle_core::{Pack, Rewriter};
use serde::Deserialize;
use serde_json::{Value, json};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Task {
    /// Decodes sources, with or without their own tokens as drafts.
    Greedy {
        sources: Vec<Vec<u32>>,
        limit: usize,
        drafted: bool,
        threads: usize,
    },
    /// The source that the product would give its generator.
    Tokenize { text: String, to: String },
    /// The whole product, with or without its memory of earlier sentences.
    Rewrite {
        text: String,
        to: String,
        remember: bool,
    },
    /// A fixed amount of work by the kernel. Answers with its multiply-adds.
    Kernel,
    /// The same for a loop that only multiplies and adds in registers.
    Peak,
}

enum Loaded {
    Engine(Box<T5>),
    Product(Pack, HashMap<String, Rewriter>),
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Subject(Loaded);

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Subject {
    /// `role` is `engine` for a pack's generator alone, or `product` for all of it.
    pub fn open(role: &str, pack: Vec<u8>) -> Result<Subject, String> {
        let loaded = match role {
            "engine" => Reader::open(&pack)
                .and_then(|pack| T5::from_pack(&pack))
                .map(Box::new)
                .map(Loaded::Engine),
            _ => Pack::from_vec(pack).map(|pack| Loaded::Product(pack, HashMap::new())),
        };
        loaded.map(Subject).map_err(|error| error.to_string())
    }

    pub fn answer(&mut self, task: &str) -> Result<String, String> {
        let task = serde_json::from_str(task).map_err(|error| error.to_string())?;
        Ok(self
            .0
            .answer(task)
            .map_err(|error| error.to_string())?
            .to_string())
    }
}

impl Loaded {
    fn answer(&mut self, task: Task) -> Result<Value, Box<dyn std::error::Error>> {
        Ok(match (self, task) {
            (
                Loaded::Engine(model),
                Task::Greedy {
                    sources,
                    limit,
                    drafted,
                    threads,
                },
            ) => {
                // A source starts with its style token, which the output lacks.
                let draft_from = |source: &[u32]| if drafted { 1 } else { source.len() };
                let requests = sources.iter().map(|source| Request {
                    source,
                    draft: &source[draft_from(source)..],
                    limit,
                });
                json!(greedy(model, &requests.collect::<Vec<_>>(), threads))
            }
            (Loaded::Product(pack, _), Task::Tokenize { text, to }) => {
                let style = pack.card().styles.iter().position(|style| *style == to);
                let style = style.ok_or("the pack lacks a style that the sentences ask for")?;
                json!(
                    pack.proposer()
                        .ok_or("the pack does not rank")?
                        .vocabulary
                        .source(&corpus_words(&text), style)
                )
            }
            (Loaded::Product(pack, rewriters), Task::Rewrite { text, to, remember }) => {
                if !remember || !rewriters.contains_key(&to) {
                    rewriters.insert(to.clone(), pack.rewriter(&to)?);
                }
                json!(rewriters[&to].rewrite(&text).apply(&text))
            }
            (_, Task::Kernel) => {
                json!({ "name": Kernel::fastest().name, "products": kernel_work() })
            }
            (_, Task::Peak) => json!({ "products": peak_work() }),
            _ => return Err("that task is for the other role".into()),
        })
    }
}

fn greedy(model: &T5, requests: &[Request], threads: usize) -> Vec<Vec<u32>> {
    if let [one] = requests {
        return vec![model.read(one.source).greedy(one.draft, one.limit).tokens];
    }
    // As CTranslate2 does, each thread gets sentences of like length, which end at about the same step.
    let mut order: Vec<usize> = (0..requests.len()).collect();
    order.sort_by_key(|&place| requests[place].source.len());
    let tokens: usize = requests.iter().map(|request| request.source.len()).sum();
    let (mut shares, mut dealt) = (vec![Vec::new(); threads], 0);
    for &place in &order {
        let length = requests[place].source.len();
        shares[(dealt + length / 2) * threads / (tokens + 1)].push(requests[place]);
        dealt += length;
    }
    let mut outputs = vec![Vec::new(); requests.len()];
    std::thread::scope(|scope| {
        let workers: Vec<_> = shares
            .iter()
            .map(|share| scope.spawn(|| model.greedy_batch(share)))
            .collect();
        let decoded = workers
            .into_iter()
            .flat_map(|worker| worker.join().expect("decoding does not panic"));
        order
            .iter()
            .zip(decoded)
            .for_each(|(&place, output)| outputs[place] = output.tokens);
    });
    outputs
}

/// A sentence of 12 tokens through one attention matrix of t5-small, which stays in the cache.
fn kernel_work() -> u64 {
    const ROWS: usize = 12;
    const WIDTH: usize = 512;
    const REPEATS: u64 = 1000;
    let Ok(matrix) = Matrix::quantize(WIDTH, WIDTH, |_, values| {
        values.fill(1.0);
        Ok::<_, Infallible>(())
    });
    let (mut rows, mut out) = (Rows::default(), vec![0.0; ROWS * WIDTH]);
    rows.fill(&[1.0; ROWS * WIDTH], WIDTH);
    (0..REPEATS).for_each(|_| matrix.apply(&rows, black_box(&mut out)));
    REPEATS * (ROWS * WIDTH * WIDTH) as u64
}

/// Runs independent chains of the kernels' 16-bit multiply and add. `None` for other processors.
fn peak_work() -> Option<u64> {
    #[inline(always)]
    #[cfg(any(target_arch = "x86_64", target_arch = "wasm32"))]
    fn chains<Vector: Copy>(start: Vector, step: impl Fn(Vector) -> Vector) -> u64 {
        const ROUNDS: u64 = 20_000_000;
        let mut sums = black_box([start; 12]);
        for _ in 0..ROUNDS {
            sums.iter_mut().for_each(|sum| *sum = step(*sum));
        }
        ROUNDS * (size_of_val(&black_box(sums)) / size_of::<i16>()) as u64
    }
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::*;
            #[target_feature(enable = "avx2")]
            fn with_avx2() -> u64 {
                let factor = black_box(_mm256_set1_epi16(3));
                chains(factor, |sum| _mm256_add_epi32(sum, _mm256_madd_epi16(sum, factor)))
            }
            #[target_feature(enable = "avx512bw")]
            fn with_avx512() -> u64 {
                let factor = black_box(_mm512_set1_epi16(3));
                chains(factor, |sum| _mm512_add_epi32(sum, _mm512_madd_epi16(sum, factor)))
            }
            #[target_feature(enable = "avx2,avxvnni")]
            fn with_avx_vnni() -> u64 {
                let factor = black_box(_mm256_set1_epi16(3));
                chains(factor, |sum| _mm256_dpwssd_avx_epi32(sum, sum, factor))
            }
            #[target_feature(enable = "avx512vnni")]
            fn with_avx512_vnni() -> u64 {
                let factor = black_box(_mm512_set1_epi16(3));
                chains(factor, |sum| _mm512_dpwssd_epi32(sum, sum, factor))
            }
            // SAFETY: each arm needs no more than the kernel of that name, which this processor can run.
            unsafe {
                match Kernel::fastest().name {
                    "avx512_vnni" => Some(with_avx512_vnni()),
                    "avx512_bw" => Some(with_avx512()),
                    "avx_vnni" => Some(with_avx_vnni()),
                    "avx2_madd" => Some(with_avx2()),
                    _ => None,
                }
            }
        }
        target_arch = "wasm32" => {
            use std::arch::wasm32::*;
            let factor = black_box(i16x8_splat(3));
            Some(chains(factor, |sum| i32x4_add(sum, i32x4_dot_i16x8(sum, factor))))
        }
        _ => None,
    }
}

#[cfg(target_arch = "wasm32")]
fn main() {}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, role, pack] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bench-subject engine|product PACK".into());
    };
    let mut subject = Subject::open(role, std::fs::read(pack)?)?;
    for task in std::io::stdin().lines() {
        println!("{}", subject.answer(&task?)?);
    }
    Ok(())
}
