// Shows the offline page instead of the browser's or a proxy's error. Only that page and its files
// are cached. A game's page never is, because only the server knows its state.

const PAGE = "/offline/";

// `edition` names what the page depends on: its language and the site's name.
async function keepOfflinePage(edition) {
  const cache = await caches.open(`offline ${edition}`);
  if (await cache.match(PAGE, { ignoreVary: true })) return;
  const page = await fetch(PAGE, { cache: "no-store" });
  if (!page.ok) return; // the next visit tries again
  await cache.addAll([...new Set((await page.clone().text()).match(/[^"]+\?offline/g))]);
  await cache.put(PAGE, page);
  for (const name of await caches.keys()) {
    if (name.startsWith("offline ") && name !== `offline ${edition}`) await caches.delete(name);
  }
}

// A proxy's error when it cannot reach the site. The site's own 503 always has Retry-After.
const isFromProxy = ({ status, headers }) => status >= 502 && !headers.has("Retry-After");

async function navigate({ request, preloadResponse }) {
  let reply = Response.error();
  try {
    reply = (await preloadResponse) ?? (await fetch(request));
    if (!isFromProxy(reply)) return reply;
  } catch {}
  const kept = await caches.match(PAGE, { ignoreVary: true });
  if (!kept) return reply;
  return request.method === "GET" ? kept : Response.redirect(PAGE, 303);
}

async function keptFile(request) {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

addEventListener("message", (event) => event.waitUntil(keepOfflinePage(event.data)));

// Navigation preload starts a page's request without waiting for this worker to start.
addEventListener("activate", (event) => event.waitUntil(registration.navigationPreload?.enable()));

addEventListener("fetch", (event) => {
  const { mode, url } = event.request;
  if (mode === "navigate") event.respondWith(navigate(event));
  else if (url.endsWith("?offline")) event.respondWith(keptFile(event.request));
});
