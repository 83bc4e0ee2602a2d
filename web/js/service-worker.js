// Keeps one release of the page for offline use. The build puts `RELEASE` above this line.
// Packs are not its concern: the page stores them itself, by content hash.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
// Sites under different paths of one host share its caches.
const PREFIX = `restyle code ${scope} `;
const CACHE = PREFIX + RELEASE.id;
const CATALOG = "packs.json";

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll([...RELEASE.files, CATALOG].map((file) => new Request(file, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function removeOldReleases() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {string} file */
async function kept(file) {
  const response = await caches.match(file, { cacheName: CACHE });
  // Some hosts redirect index.html to its folder, and browsers refuse to navigate to a stored redirect.
  return response ? new Response(response.body, response) : fetch(file);
}

/** A site's packs may change while its code does not, so their list comes from the network when it can. */
async function freshCatalog() {
  const response = await fetch(CATALOG, { cache: "no-cache", signal: AbortSignal.timeout(4000) });
  if (!response.ok) throw new Error(response.statusText);
  await (await caches.open(CACHE)).put(CATALOG, response.clone());
  return response;
}

worker.addEventListener("install", (event) => {
  event.waitUntil(install());
});

worker.addEventListener("activate", (event) => {
  event.waitUntil(removeOldReleases());
});

worker.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  if (!url.startsWith(scope)) return;
  const file = url.slice(scope.length) || "index.html";
  if (file === CATALOG) {
    event.respondWith(freshCatalog().catch(() => kept(file)));
  } else if (RELEASE.files.includes(file)) {
    event.respondWith(kept(file));
  }
});
