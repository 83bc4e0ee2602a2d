// Starts the worker module in a worker thread of Node, and hands it the messages that arrive.

import { readFile } from "node:fs/promises";
import { parentPort } from "node:worker_threads";

import init, { Server } from "./worker.js";

await init({ module_or_path: await readFile(new URL("./worker_bg.wasm", import.meta.url)) });

let server: Server | undefined;
parentPort?.on("message", (message: Uint8Array | string) => {
  if (typeof message === "string") {
    server?.receive(message);
  } else {
    server = Server.open(message, (reply) => parentPort?.postMessage(reply));
  }
});
