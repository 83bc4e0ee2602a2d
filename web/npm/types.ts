// The package's results. Every offset counts UTF-16 units of the text given, as `String.slice` does.

/** A pack's styles and provenance. Every string is its author's text: show it as text, never as markup. */
export interface Card {
  name: string;
  /** The styles it knows. Per-style scores follow this order. */
  styles: string[];
  /** The rewrites it offers, each with its number of paired sentences. If none is listed, every style to every other. */
  directions: { from: string; to: string; pairs: number }[];
  recipe: string;
  base_model: string;
  /** Credit for the training data. */
  data: string;
  licence: string;
  /** Texts that the data's terms require in every copy, if there are any. */
  notices?: string[];
  /** Training sentences by style. */
  sentences: Record<string, number>;
  /** How many phrases have a set replacement, by the style that they are rewritten toward, if there are any. */
  phrases?: Record<string, number>;
  /** The training settings, as TOML. */
  config: string;
  /** Figures on held-out sentences, from 0 to 100. */
  dev_scores: Record<string, number>;
  samples: { to: string; before: string; after: string }[];
  /** Held-out sentences that it left in their style, wholly or in part. */
  failures: { to: string; before: string; after: string }[];
}

export interface Span {
  start: number;
  end: number;
}

/** Replaces `text.slice(start, end)`. */
export interface Edit extends Span {
  replacement: string;
}

/** Words that carry a style other than the one asked for. */
export interface Marker extends Span {
  style: string;
  /** How surely, from 0 to 1. */
  score: number;
}

/** What became of one sentence, or of one part of a long sentence. */
export interface Sentence extends Span {
  outcome: "rewritten" | "nothing_to_change" | "no_good_candidate";
  edits: Edit[];
  /** Other good rewrites, best first. The edits of one stand in place of the sentence's own. */
  alternatives: { edits: Edit[]; after: number[] }[];
  markers: Marker[];
  /** How strongly the sentence read as each of the card's styles; sums to 1. */
  before: number[];
  /** The same, with `edits` applied. */
  after: number[];
}

export interface Transfer {
  /** The rewritten text. Everything outside an edit is as it was. */
  text: string;
  /** Ordered and disjoint. */
  edits: Edit[];
  sentences: Sentence[];
}

export interface TransferOptions {
  /** A style that the card's directions lead to. */
  to: string;
  /** From 0, the lightest touch, to 1, a full rewrite. The default is 0.5. */
  strength?: number;
  /** Stops the work at the end of a sentence; the promise is rejected at once with the signal's reason. */
  signal?: AbortSignal;
}

/** A pack that is open in a worker of its own. */
export interface Pack {
  readonly card: Card;
  /** Rewrites a text. Calls may overlap, and sentences seen lately are not worked out again. */
  transfer(text: string, options: TransferOptions): Promise<Transfer>;
  /** Stops the worker and frees its memory. Unfinished and later calls are rejected. */
  close(): void;
}

/** Where a pack is, or its bytes, which are copied. */
export type PackSource = string | URL | Blob | ArrayBuffer | Uint8Array;

export interface LoadOptions {
  /** Stops the reading or the download. */
  signal?: AbortSignal;
}
