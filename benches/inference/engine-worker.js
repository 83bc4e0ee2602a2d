// One engine in a worker of its own. Each message is timed here, and answered with a `Reply`.

import { loadT5 } from "./onnx-t5.js";

/**
 * @typedef {{ restyle: "engine" | "product", pack: string } | { onnx: string }} Load
 * @typedef {{ source: number[], limit: number, mayEnd: boolean }} Decode
 * @typedef {{ load: Load } | { task: unknown } | { decode: Decode }} Message
 * A task is one of those in `shared/benches/subject.rs`.
 * @typedef {{ output: unknown, ms: number, wasmBytes: number } | { error: string }} Reply
 * @typedef {{ answer(task: string): string }} Subject
 * @typedef {object} SubjectModule
 * @property {() => Promise<{ memory: WebAssembly.Memory }>} default
 * @property {{ open(role: string, pack: Uint8Array): Subject }} Subject
 */

/** @type {Subject | undefined} */
let subject;
/** @type {Awaited<ReturnType<typeof loadT5>> | undefined} */
let peer;
/** @type {WebAssembly.Memory | undefined} It never shrinks, so its size is its peak. */
let memory;

// onnxruntime-web makes its own memory and does not show it.
WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct: (Memory, /** @type {[WebAssembly.MemoryDescriptor]} */ [limits]) => (memory = new Memory(limits)),
});

/** @type {(url: string) => Promise<unknown>} */
const importFrom = (url) => import(url);
/** @type {(url: string) => Promise<unknown>} */
const fetchJson = async (url) => (await fetch(url)).json();
/** @type {(text: string) => unknown} */
const parseJson = JSON.parse;

/** @param {Load} what */
async function load(what) {
  if ("onnx" in what) {
    const ort = /** @type {Parameters<typeof loadT5>[0]} */ (await importFrom("/ort/ort.wasm.min.mjs"));
    const config = /** @type {Parameters<typeof loadT5>[2]} */ (await fetchJson(`${what.onnx}/config.json`));
    peer = await loadT5(ort, what.onnx, config);
  } else {
    const module = /** @type {SubjectModule} */ (await importFrom("/subject/bench-subject.js"));
    ({ memory } = await module.default());
    subject = module.Subject.open(what.restyle, new Uint8Array(await (await fetch(what.pack)).arrayBuffer()));
  }
}

/** @type {(message: Message) => Promise<unknown>} */
async function perform(message) {
  if ("load" in message) return load(message.load);
  if ("decode" in message && peer) return peer(message.decode.source, message.decode.limit, message.decode.mayEnd);
  if ("task" in message && subject) return parseJson(subject.answer(JSON.stringify(message.task)));
  throw new Error("that message is for another engine");
}

self.onmessage = async (/** @type {MessageEvent<Message>} */ { data }) => {
  try {
    const start = performance.now();
    const output = await perform(data);
    self.postMessage({ output, ms: performance.now() - start, wasmBytes: memory?.buffer.byteLength ?? 0 });
  } catch (error) {
    self.postMessage({ error: String(error) });
  }
};
