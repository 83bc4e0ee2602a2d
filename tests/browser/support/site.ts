// A static host for the built site, under a sub-path, whose files a test can spoil.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

import { ROOT } from "./packs.js";

export const BUILT = join(ROOT, "target/site");
export const SUB_PATH = "/some/where/";
const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export class Site {
  /** Each request as "METHOD path". */
  readonly requests: string[] = [];
  /** Files whose contents are changed on their way out. */
  readonly changes = new Map<string, (contents: Buffer) => Buffer | string>();
  /** Files of which half is sent; the connection then hangs until `cut`. */
  readonly stalled = new Set<string>();
  private readonly server = createServer((request, response) => {
    this.respond(request, response);
  });

  /** Returns the site's address. */
  async start(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${SUB_PATH}`;
  }

  cut(): void {
    this.stalled.clear();
    this.server.closeAllConnections();
  }

  stop(): void {
    this.server.close();
    this.cut();
  }

  private respond({ method = "", url = "" }: IncomingMessage, response: ServerResponse): void {
    this.requests.push(`${method} ${url}`);
    const name = url.slice(SUB_PATH.length) || "index.html";
    if (!url.startsWith(SUB_PATH) || name.includes("/") || !existsSync(join(BUILT, name))) {
      response.writeHead(404).end();
      return;
    }
    const stored = readFileSync(join(BUILT, name));
    const contents = Buffer.from(this.changes.get(name)?.(stored) ?? stored);
    const type = MEDIA_TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type, "Content-Length": contents.length });
    if (this.stalled.has(name)) response.write(contents.subarray(0, contents.length / 2));
    else response.end(contents);
  }
}
