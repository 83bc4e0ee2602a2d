// What wasm-bindgen exports for `src/bin/page`.

export default function start(): Promise<unknown>;
