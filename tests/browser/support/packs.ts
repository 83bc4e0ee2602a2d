// The shipped pack, packs made from it, and the command's reading of them.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { Card } from "../../../web/npm/types.js";

export const ROOT = join(import.meta.dirname, "../../..");
export const COMMAND = process.env.RESTYLE ?? join(ROOT, "target/release/restyle");
export const SHIPPED = join(ROOT, "static/sentiment.restyle");
export const SOUP = "The soup was terrible, and the waiter was rude.";
export const BREAD = "The bread was awful.";

type Header = Record<string, { shape: number[]; data_offsets?: [number, number] }>;

/** What `restyle transfer` prints for a text. */
export function transfer(text: string, to = "positive", ...flags: string[]): string {
  return execFileSync(COMMAND, ["transfer", "--pack", SHIPPED, "--to", to, ...flags], { input: text, encoding: "utf8" });
}

export function sha256(bytes: Buffer): Buffer {
  return createHash("sha256").update(bytes).digest();
}

/** The shipped pack with some of its card replaced. Its vocabulary has a token for each style's name. */
export function packWithCard(changes: Partial<Card>): Buffer {
  const [negative = "negative", positive = "positive"] = changes.styles ?? [];
  const pack = withPart(readFileSync(SHIPPED), "vocabulary", (json) =>
    json.replace(/<style:(\w+)>/g, (_, style) => `<style:${style === "negative" ? negative : positive}>`),
  );
  const card = (json: string) => ({ ...(JSON.parse(json) as Card), directions: [], ...changes });
  return withPart(pack, "card", (json) => JSON.stringify(card(json)));
}

/** Changes a JSON part, and then the offsets and the checksum, as `docs/pack-format.md` lays them out. */
function withPart(pack: Buffer, name: string, change: (json: string) => string): Buffer {
  const dataStart = 8 + Number(pack.readBigUInt64LE());
  const header = JSON.parse(pack.toString("utf8", 8, dataStart)) as Header;
  const data = pack.subarray(dataStart, -32);
  const [start, end] = header[name]?.data_offsets ?? [0, 0];
  const changed = Buffer.from(change(data.toString("utf8", start, end)));

  const moved = (offset: number) => (offset < end ? offset : offset + changed.length - (end - start));
  for (const part of Object.values(header)) {
    part.data_offsets &&= [moved(part.data_offsets[0]), moved(part.data_offsets[1])];
  }
  header[name] = { ...header[name], shape: [changed.length] };
  const json = JSON.stringify(header);
  const padded = Buffer.from(json.padEnd(8 * Math.ceil(json.length / 8)));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(padded.length));
  const body = Buffer.concat([length, padded, data.subarray(0, start), changed, data.subarray(end)]);
  return Buffer.concat([body, sha256(body)]);
}

/** A copy with one byte changed. */
export function damaged(pack: Buffer): Buffer {
  const copy = Buffer.from(pack);
  copy.writeUInt8(copy.readUInt8(copy.length >> 1) ^ 1, copy.length >> 1);
  return copy;
}
