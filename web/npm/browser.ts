// The package's entry in browsers.

import { bytesOf, open, type StartThread } from "./pack.js";
import type { LoadOptions, Pack, PackSource } from "./types.js";

export type * from "./types.js";

const start: StartThread = (hear, die) => {
  // Bundlers recognize this exact form, and take the worker and its wasm module along.
  const worker = new Worker(new URL("./worker-main.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<string>) => {
    hear(data);
  };
  worker.onerror = (event) => {
    die(new Error(`restyle's worker stopped: ${event.message || "its script could not be loaded"}`));
  };
  return {
    post: (message, transfer) => {
      worker.postMessage(message, transfer);
    },
    stop: () => {
      worker.terminate();
    },
  };
};

/** Opens a pack in a new worker. A string is an address. */
export async function loadPack(source: PackSource, { signal }: LoadOptions = {}): Promise<Pack> {
  return open(start, await bytesOf(source, signal));
}
