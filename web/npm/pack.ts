// Talks to a worker in the messages of `web/src/protocol.rs`, on any host.

import { toTransfer } from "./result.js";
import type { Card, Pack, PackSource, Sentence, Transfer, TransferOptions } from "./types.js";

/** What a host's worker can do. */
export interface Thread {
  post(message: string | Uint8Array, transfer: ArrayBuffer[]): void;
  /** Says whether replies are awaited. An idle worker must not keep a process alive. */
  setBusy?(isBusy: boolean): void;
  stop(): void;
}

export type StartThread = (hear: (reply: string) => void, die: (error: Error) => void) => Thread;

type Reply =
  | { opened: Card }
  | { refused: string }
  | { sentences: { id: number; sentences: Sentence[]; done: boolean } }
  | { failed: { id: number; message: string } };

interface Job {
  sentences: Sentence[];
  resolve(sentences: Sentence[]): void;
  reject(reason: unknown): void;
}

/** A pack's bytes, in a buffer of their own that can be moved to a worker. */
export async function bytesOf(source: PackSource, signal?: AbortSignal): Promise<ArrayBuffer> {
  signal?.throwIfAborted();
  if (source instanceof Blob) return source.arrayBuffer();
  if (source instanceof ArrayBuffer) return source.slice(0);
  if (source instanceof Uint8Array) return new Uint8Array(source).buffer;
  const response = await fetch(source, { signal });
  if (!response.ok) throw new Error(`the pack could not be fetched: ${String(source)} answered ${response.status}`);
  return response.arrayBuffer();
}

export function open(start: StartThread, bytes: ArrayBuffer): Promise<Pack> {
  return new Promise((resolve, reject) => {
    const connection: Connection = new Connection(start, reject, (card) => {
      resolve({ card, transfer: connection.transfer, close: connection.close });
    });
    connection.thread.post(new Uint8Array(bytes), [bytes]);
  });
}

class Connection {
  readonly thread: Thread;
  private readonly jobs = new Map<number, Job>();
  private jobsMade = 0;
  private stopped: Error | undefined;

  constructor(
    start: StartThread,
    private readonly onStopped: (error: Error) => void,
    private readonly onOpened: (card: Card) => void,
  ) {
    this.thread = start(this.hear, this.stop);
  }

  readonly transfer = async (text: string, { to, strength = 0.5, signal }: TransferOptions): Promise<Transfer> => {
    if (typeof text !== "string" || typeof to !== "string") throw new TypeError("the text and `to` must be strings");
    if (!Number.isFinite(strength) || strength < 0 || strength > 1) {
      throw new RangeError("`strength` must be a number from 0 to 1");
    }
    signal?.throwIfAborted();
    if (this.stopped) throw this.stopped;

    const id = ++this.jobsMade;
    const cancel = () => {
      this.thread.post(JSON.stringify({ cancel: id }), []);
      this.jobs.get(id)?.reject(signal?.reason);
    };
    const result = new Promise<Sentence[]>((resolve, reject) => this.jobs.set(id, { sentences: [], resolve, reject }));
    signal?.addEventListener("abort", cancel);
    this.thread.setBusy?.(true);
    this.thread.post(JSON.stringify({ rewrite: { id, text: wellFormed(text), to: wellFormed(to), strength } }), []);
    try {
      return toTransfer(text, await result);
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.jobs.delete(id);
      this.thread.setBusy?.(this.jobs.size > 0);
    }
  };

  readonly close = (): void => {
    this.stop(new Error("the pack is closed; load it again"));
  };

  private readonly hear = (json: string): void => {
    const reply = JSON.parse(json) as Reply;
    if ("opened" in reply) {
      this.thread.setBusy?.(false);
      this.onOpened(reply.opened);
    } else if ("refused" in reply) {
      this.stop(new Error(reply.refused));
    } else if ("failed" in reply) {
      this.jobs.get(reply.failed.id)?.reject(new Error(reply.failed.message));
    } else {
      const job = this.jobs.get(reply.sentences.id);
      job?.sentences.push(...reply.sentences.sentences);
      if (reply.sentences.done) job?.resolve(job.sentences);
    }
  };

  private readonly stop = (error: Error): void => {
    this.stopped ??= error;
    this.thread.stop();
    this.onStopped(error);
    for (const job of this.jobs.values()) job.reject(error);
  };
}

/** Rust's strings cannot hold a lone surrogate. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}
