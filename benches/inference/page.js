// The measurements of the browser benchmark. They run in the page; `browser.js` serves their files.

import { byTurns, Engine, summary } from "./engine.js";

/** @import { Answer } from "./engine.js" */
/** @typedef {{ to: string, text: string }} Sentence */

const LIMIT = 48;
/** With fewer equal outputs than this, the engines are not doing the same work. */
const LEAST_AGREEMENT = 0.75;
/** Stock t5-small is slow, so it and the product get one sentence in this many. */
const STOCK_STRIDE = 3;

/** @type {(ours: Answer[], theirs: Answer[]) => number} */
const ratio = (ours, theirs) => summary(theirs).mean_ms / summary(ours).mean_ms;

/** @type {(ours: unknown[], theirs: unknown[]) => number} */
const shareEqual = (ours, theirs) => ours.filter((one, i) => String(one) === String(theirs[i])).length / ours.length;

/** @param {Answer[]} answers */
const outputs = (answers) => answers.map(({ output }) => output);

/** @param {Sentence} sentence */
const rewrite = (sentence, remember = false) => ({ task: { rewrite: { ...sentence, remember } } });

/** @param {number[][]} sources */
async function onSameWeights(sources) {
  /** @param {number[]} source */
  const greedy = (source, drafted = true) => ({
    task: { greedy: { sources: [source], limit: LIMIT, drafted, threads: 1 } },
  });
  /** @param {number[]} source */
  const decode = (source) => ({ decode: { source, limit: LIMIT, mayEnd: true } });
  const first = sources[0] ?? [];
  const ours = await Engine.start({ restyle: "engine", pack: "/eight-bit" }, greedy(first));
  const theirs = await Engine.start({ onnx: "/model" }, decode(first));
  const { drafted, undrafted, peer } = await byTurns(
    {
      drafted: (source) => ours.ask(greedy(source)),
      undrafted: (source) => ours.ask(greedy(source, false)),
      peer: (source) => theirs.ask(decode(source)),
    },
    sources,
  );
  if (shareEqual(outputs(drafted), outputs(undrafted)) < 1) throw new Error("a draft changed an output");
  const agreement = shareEqual(outputs(drafted), outputs(peer));
  if (agreement < LEAST_AGREEMENT) throw new Error(`only ${agreement} of the outputs agree`);
  return {
    ratio: ratio(drafted, peer),
    agreement,
    restyle: ours.report(drafted),
    restyle_undrafted: summary(undrafted),
    onnxruntime: theirs.report(peer),
  };
}

/**
 * Stock t5-small cannot rewrite, so it is made to write as many tokens as it reads.
 * @param {Engine} product
 * @param {Sentence[]} sentences
 * @param {number[][]} stockSources
 */
async function asShipped(product, sentences, stockSources) {
  const decode = (/** @type {number[]} */ source = []) => ({ decode: { source, limit: source.length, mayEnd: false } });
  const stock = await Engine.start({ onnx: "/stock" }, decode(stockSources[0]));
  const all = sentences.map((sentence, i) => ({ sentence, source: stockSources[i] }));
  const items = all.filter((_, i) => i % STOCK_STRIDE === 0);
  const { ours, theirs } = await byTurns(
    { ours: ({ sentence }) => product.ask(rewrite(sentence)), theirs: ({ source }) => stock.ask(decode(source)) },
    items,
  );
  const texts = items.map(({ sentence }) => sentence.text);
  return {
    ratio: ratio(ours, theirs),
    rewritten: 1 - shareEqual(outputs(ours), texts),
    restyle: product.report(ours),
    onnxruntime_t5_small: stock.report(theirs),
  };
}

/** @param {Engine} engine */
async function againstPeak(engine) {
  const runs = { kernel: () => engine.ask({ task: "kernel" }), peak: () => engine.ask({ task: "peak" }) };
  const { kernel, peak } = await byTurns(runs, [1, 2, 3, 4], 1);
  /** @param {Answer[]} answers */
  const gigaRate = (answers) =>
    Math.max(...answers.map(({ output, ms }) => /** @type {{ products: number }} */ (output).products / ms / 1e6));
  return { giga_products_a_second: gigaRate(kernel), share_of_peak: gigaRate(kernel) / gigaRate(peak) };
}

/** @param {Sentence[]} sentences */
const startProduct = ([first = { to: "", text: "" }]) =>
  Engine.start({ restyle: "product", pack: "/pack" }, rewrite(first));

/**
 * @param {Sentence[]} sentences
 * @param {number[][]} stockSources
 */
export async function compare(sentences, stockSources) {
  const product = await startProduct(sentences);
  const { tokenized } = await byTurns({ tokenized: (tokenize) => product.ask({ task: { tokenize } }) }, sentences);
  const same = await onSameWeights(/** @type {number[][]} */ (outputs(tokenized)));
  return {
    vs_onnxruntime: same.ratio,
    same_weights: same,
    product: await asShipped(product, sentences, stockSources),
    kernel: await againstPeak(product),
  };
}

/**
 * The product's memory after `count` sentences, made distinct by opening each with two words of another.
 * @param {Sentence[]} sentences
 * @param {number} count
 */
export async function soak(sentences, count) {
  const product = await startProduct(sentences);
  const atFirst = product.wasmBytes;
  for (let done = 0; done < count; done += sentences.length) {
    const opening = sentences[(done / sentences.length) % sentences.length]?.text.split(" ", 2).join(" ") ?? "";
    for (const { to, text } of sentences.slice(0, count - done)) {
      await product.ask(rewrite({ to, text: `${opening}, ${text.toLowerCase()}` }, true));
    }
  }
  return { sentences: count, first_wasm_mb: atFirst / 1e6, peak_wasm_mb: product.wasmBytes / 1e6 };
}
