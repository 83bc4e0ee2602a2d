// The page's handle on an engine in its worker, and timing by turns.

/** @import { Load, Message, Reply } from "./engine-worker.js" */
/** @typedef {Exclude<Reply, { error: string }>} Answer */

/** An engine takes this many sentences in a turn, so that it meets its own weights in the cache, as it would in use. */
const TURN = 10;

export class Engine {
  #worker = new Worker(new URL("engine-worker.js", import.meta.url), { type: "module" });
  /** From asking for its code to its first output. */
  firstResultMs = 0;
  wasmBytes = 0;

  /**
   * @param {Load} load
   * @param {Message} first
   */
  static async start(load, first) {
    const engine = new Engine();
    engine.firstResultMs = (await engine.ask({ load })).ms + (await engine.ask(first)).ms;
    return engine;
  }

  /** @type {(message: Message) => Promise<Answer>} */
  ask = (message) =>
    new Promise((resolve, reject) => {
      this.#worker.onerror = (event) => {
        reject(new Error(event.message));
      };
      this.#worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
        if ("error" in data) {
          reject(new Error(data.error));
        } else {
          this.wasmBytes = data.wasmBytes;
          resolve(data);
        }
      };
      this.#worker.postMessage(message);
    });

  /** @param {Answer[]} answers */
  report(answers) {
    return { ...summary(answers), first_result_ms: this.firstResultMs, peak_wasm_mb: this.wasmBytes / 1e6 };
  }
}

/**
 * The answers of each of `runs` to each item.
 * @template Item
 * @template {string} Name
 * @param {Record<Name, (item: Item) => Promise<Answer>>} runs
 * @param {Item[]} items
 */
export async function byTurns(runs, items, turn = TURN) {
  const answers = /** @type {Record<Name, Answer[]>} */ ({});
  const names = /** @type {Name[]} */ (Object.keys(runs));
  for (const name of names) answers[name] = [];
  for (let first = 0; first < items.length; first += turn) {
    for (const name of names) {
      for (const item of items.slice(first, first + turn)) answers[name].push(await runs[name](item));
    }
  }
  return answers;
}

/** @param {Answer[]} answers */
export function summary(answers) {
  const times = answers.map(({ ms }) => ms).sort((a, b) => a - b);
  /** @param {number} share */
  const quantile = (share) => times[Math.floor(share * times.length)] ?? NaN;
  const mean = times.reduce((sum, ms) => sum + ms) / times.length;
  return { mean_ms: mean, median_ms: quantile(0.5), p95_ms: quantile(0.95) };
}
