// Starts the editor, or says why it cannot start and shows the saved draft.

// The smallest module that uses a SIMD instruction: one function that drops `i8x16.splat(0)`.
const SIMD_PROBE = Uint8Array.of(
  ...[0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0], // header
  ...[1, 4, 1, 0x60, 0, 0], // types
  ...[3, 2, 1, 0], // functions
  ...[10, 9, 1, 7, 0, 0x41, 0, 0xfd, 0x0f, 0x1a, 0x0b], // code
);

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} reason */
function giveUp(reason) {
  element("fallback-reason").textContent = reason;
  element("fallback").hidden = false;
  // The key is the one that `settings.rs` writes.
  const key = `restyle draft ${new URL(".", location.href).pathname}`;
  const draft = sessionStorage.getItem(key) ?? localStorage.getItem(key);
  element("fallback-draft").textContent = draft;
  element("fallback-saved").hidden = !draft;
}

async function keepForOfflineUse() {
  const { serviceWorker } = navigator;
  let isInstalled = serviceWorker.controller !== null;
  serviceWorker.addEventListener("controllerchange", () => {
    element("release").hidden = !isInstalled;
    isInstalled = true;
  });
  element("release-reload").addEventListener("click", () => {
    location.reload();
  });
  const registration = await serviceWorker.register("service-worker.js");
  if (isInstalled) await registration.update();
}

// This fails offline, and where storage is refused; the editor reports the latter when it stores a pack.
keepForOfflineUse().catch(console.info);

if (typeof WebAssembly === "object" && WebAssembly.validate(SIMD_PROBE)) {
  import("./page.js")
    .then((page) => page.default())
    .catch((/** @type {unknown} */ error) => {
      giveUp(`The editor could not start (${String(error)}). Check your connection and reload the page.`);
    });
} else {
  giveUp(
    "This browser cannot run WebAssembly with SIMD, which restyle needs. " +
      "Open this page in Chrome 103, Firefox 114, Safari 16.4 or later.",
  );
}
