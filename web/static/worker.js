// The service worker. It stores nothing, so no old page can outlive an upgrade. When the server cannot
// be reached it shows the page below, which goes on by itself when the server is back.

const OFFLINE_PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>No connection · tilehall</title>
<style>
  html { color-scheme: light dark; height: 100%; font: 100%/1.4 system-ui, sans-serif }
  body { display: grid; place-items: center; height: 100%; margin: 0; background: #f7f5f0; color: #1c1c1c }
  main { max-width: 20rem; padding: 1rem; text-align: center }
  div { display: inline-grid; grid: 3rem 3rem / 3rem 3rem; gap: 0.4rem; padding: 0.5rem; border-radius: 0.8rem; background: #303030 }
  i { border-radius: 0.4rem; background: #444 }
  i:nth-child(3) { background: #005fd7 }
  i:nth-child(4) { background: #ffd700 }
  @media (prefers-color-scheme: dark) { body { background: #161616; color: #eee } }
</style>
<main>
  <div><i></i><i></i><i></i><i></i></div>
  <h1>No connection</h1>
  <p>Your games are safe in the hall. This page opens by itself when it can reach the hall again.</p>
</main>
<script>
  const probe = () =>
    fetch(location.href, { method: "HEAD", signal: AbortSignal.timeout(8000) })
      .then((response) => (response.headers.has("tilehall-version") ? location.reload() : Promise.reject()))
      .catch(() => setTimeout(probe, 2000));
  setTimeout(probe, 1000);
</script>`;

/** What a proxy answers while the server behind it is down. */
const GATEWAY_ERRORS = [502, 504];

/**
 * @typedef {object} FetchEvent
 * @property {Request} request
 * @property {Promise<Response | undefined>} [preloadResponse]
 * @property {(response: Promise<Response>) => void} respondWith
 */

const worker = /** @type {any} */ (self);

worker.addEventListener("install", () => worker.skipWaiting());
// With preloading, the browser sends a page's request itself, with the cookies that it would always have.
worker.addEventListener("activate", (/** @type {any} */ event) => {
  event.waitUntil(worker.registration.navigationPreload?.enable());
});
worker.addEventListener("fetch", (/** @type {FetchEvent} */ event) => {
  if (event.request.mode === "navigate" && event.request.method === "GET") {
    event.respondWith(pageFor(event));
  }
});

/**
 * @param {FetchEvent} event
 * @returns {Promise<Response>}
 */
async function pageFor({ request, preloadResponse }) {
  const response = await Promise.resolve(preloadResponse)
    .then((preloaded) => preloaded ?? fetch(request))
    .catch(() => null);
  if (response && !GATEWAY_ERRORS.includes(response.status)) {
    return response;
  }
  return new Response(OFFLINE_PAGE, { status: 503, headers: { "content-type": "text/html; charset=utf-8" } });
}
