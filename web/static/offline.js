// The service worker, which keeps the whole site for use offline. scripts/build-site.sh fills in the manifest.

/** @type {{edition: string, files: string[]}} */
const MANIFEST = { edition: "", files: [] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (globalThis));
// Other sites may share this host, and so its caches.
const PREFIX = `pentad ${worker.registration.scope} `;
const CACHE = PREFIX + MANIFEST.edition;

async function keep() {
  const requests = ["./", ...MANIFEST.files].map((file) => new Request(file, { cache: "no-cache" }));
  await (await caches.open(CACHE)).addAll(requests);
}

// A new edition takes over only when the last tab of the old one closes, so that no tab mixes the two.
async function takeOver() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
const respond = async (request) =>
  (await caches.match(request, { cacheName: CACHE, ignoreSearch: true })) ?? fetch(request);

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
