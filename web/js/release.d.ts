// What the build writes at the head of `service-worker.js`.

declare const RELEASE: { id: string; files: string[] };
