// Runs `page.js` in headless Chromium and prints one line of JSON. `cargo xtask bench browser` runs it.
//
// usage: node browser.js CHROMIUM SOAK_SENTENCES NAME=PATH...
// Each PATH, a file or a folder, is served as /NAME: subject, ort, pack, eight-bit, model and stock.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import puppeteer from "puppeteer-core";

/** @typedef {typeof import("./page.js")} Page */

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--disable-quic"];
const MEDIA_TYPES = new Map([
  [".js", "text/javascript"],
  [".mjs", "text/javascript"],
  [".wasm", "application/wasm"],
]);

const [executablePath, soakSentences, ...served] = process.argv.slice(2);
const mounts = new Map(served.map((mount) => [mount.split("=", 1).join(), mount.slice(mount.indexOf("=") + 1)]));
mounts.set("scripts", fileURLToPath(new URL(".", import.meta.url)));
/** @type {Map<string, Buffer>} */
const downloads = new Map();

/** @param {string} address */
function read(address) {
  // Parsing it as a URL removes any `..`.
  const [, name = "", ...rest] = new URL(address, "http://localhost").pathname.split("/");
  const mount = mounts.get(name);
  return mount ? readFile(join(mount, ...rest)) : Promise.reject(new Error(`nothing is served as ${name}`));
}

/** The megabytes fetched from under `/name`. Code counts after gzip; weights hardly compress. */
function megabytes(/** @type {string} */ name, isCode = false) {
  const files = [...downloads].filter(([address]) => address.split("/")[1] === name);
  return files.reduce((sum, [, bytes]) => sum + (isCode ? gzipSync(bytes) : bytes).length, 0) / 1e6;
}

const server = createServer(({ url = "/" }, response) => {
  if (url === "/") return void response.setHeader("Content-Type", "text/html").end("<!doctype html>");
  read(url).then(
    (bytes) => {
      downloads.set(url, bytes);
      response.setHeader("Content-Type", MEDIA_TYPES.get(extname(url)) ?? "application/octet-stream").end(bytes);
    },
    () => response.writeHead(404).end(),
  );
}).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const lines = (await read("/scripts/sentences.tsv")).toString().trim().split("\n");
const sentences = lines.map((line) => line.split("\t")).map(([to = "", text = ""]) => ({ to, text }));
/** @type {unknown} */
const stockSources = JSON.parse((await read("/stock/sources.json")).toString());

// Chromium refuses to run as root, as in a container, with its sandbox on.
const args = process.getuid?.() === 0 ? [...QUIET, "--no-sandbox"] : QUIET;
const browser = await puppeteer.launch({ executablePath, args, protocolTimeout: 0 });
try {
  const tab = await browser.newPage();
  await tab.goto(`http://127.0.0.1:${port}/`);
  const page = /** @type {import("puppeteer-core").JSHandle<Page>} */ (
    await tab.evaluateHandle('import("/scripts/page.js")')
  );
  if (Number(soakSentences) > 0) {
    const report = await page.evaluate((page, ...args) => page.soak(...args), sentences, Number(soakSentences));
    console.log(JSON.stringify({ ...report, pack_mb: megabytes("pack") }));
  } else {
    const sources = /** @type {number[][]} */ (stockSources);
    const report = await page.evaluate((page, ...args) => page.compare(...args), sentences, sources);
    const downloaded_mb = {
      restyle_code_gzip: megabytes("subject", true),
      restyle_eight_bit: megabytes("eight-bit"),
      restyle_pack: megabytes("pack"),
      onnxruntime_code_gzip: megabytes("ort", true),
      onnxruntime_same_weights: megabytes("model"),
      onnxruntime_t5_small: megabytes("stock"),
    };
    console.log(JSON.stringify({ ...report, downloaded_mb, browser: await browser.version() }));
  }
} finally {
  await browser.close();
  server.close();
}
