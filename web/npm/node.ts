// The package's entry in Node.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

import { bytesOf, open, type StartThread } from "./pack.js";
import type { LoadOptions, Pack, PackSource } from "./types.js";

export type * from "./types.js";

const start: StartThread = (hear, die) => {
  // The process's own flags, such as `--input-type`, may not suit a worker.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", hear).on("error", die);
  return {
    post: (message, transfer) => {
      worker.postMessage(message, transfer);
    },
    setBusy: (isBusy) => {
      if (isBusy) worker.ref();
      else worker.unref();
    },
    stop: () => void worker.terminate(),
  };
};

/** Opens a pack in a new worker thread. A string is a path; a `URL` may name a file or an address. */
export async function loadPack(source: PackSource, { signal }: LoadOptions = {}): Promise<Pack> {
  const isFile = typeof source === "string" || (source instanceof URL && source.protocol === "file:");
  return open(start, await bytesOf(isFile ? await readFile(source, { signal }) : source, signal));
}
