// Starts the worker module in a browser's worker, and hands it the messages that arrive.

import init, { Server } from "./worker.js";

const ready = init();
/** @type {Server | undefined} */
let server;

// Only an uncaught error reaches the page, which must hear when this worker can no longer answer.
addEventListener("unhandledrejection", (event) => {
  reportError(event.reason);
});

onmessage = async (/** @type {MessageEvent<Uint8Array | string>} */ { data }) => {
  await ready;
  if (typeof data === "string") {
    server?.receive(data);
  } else {
    server = Server.open(data, (reply) => {
      postMessage(reply);
    });
  }
};
