// Turns a worker's sentences, with their UTF-8 offsets, into a result for JavaScript strings.

import type { Sentence, Transfer } from "./types.js";

/** Rewrites the offsets of `sentences` in place. */
export function toTransfer(text: string, sentences: Sentence[]): Transfer {
  const spans = sentences.flatMap((sentence) => [
    sentence,
    ...sentence.edits,
    ...sentence.markers,
    ...sentence.alternatives.flatMap((alternative) => alternative.edits),
  ]);
  const units = unitsByByte(text);
  for (const span of spans) {
    span.start = units[span.start] ?? text.length;
    span.end = units[span.end] ?? text.length;
  }

  const edits = sentences.flatMap((sentence) => sentence.edits);
  let rewritten = "";
  let copied = 0;
  for (const edit of edits) {
    rewritten += text.slice(copied, edit.start) + edit.replacement;
    copied = edit.end;
  }
  return { text: rewritten + text.slice(copied), edits, sentences };
}

/** The UTF-16 offset for each UTF-8 offset inside the text. A lone surrogate takes 3 bytes, as U+FFFD. */
function unitsByByte(text: string): Uint32Array {
  const bytes = new TextEncoder().encode(text);
  const units = new Uint32Array(bytes.length);
  let count = 0;
  bytes.forEach((byte, offset) => {
    units[offset] = count;
    if (byte >= 0xf0) count += 2;
    else if (byte < 0x80 || byte >= 0xc0) count += 1;
  });
  return units;
}
