// What wasm-bindgen exports for `src/bin/worker`.

export default function init(options?: { module_or_path: Uint8Array }): Promise<{ memory: WebAssembly.Memory }>;

export class Server {
  static open(bytes: Uint8Array, post: (reply: string) => void): Server | undefined;
  receive(request: string): void;
}
