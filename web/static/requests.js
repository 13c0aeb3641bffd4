// Every HTTP request that a page's script makes.

const REQUEST_TIMEOUT_MS = 8000;

/**
 * It throws if the server has not answered in time. If the server has been upgraded since this page
 * was loaded, the page is reloaded instead.
 * @param {URL} url
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function request(url, options = {}) {
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  const version = response.headers.get("tilehall-version");
  if (version && version !== document.body.dataset.version) {
    location.reload();
    throw new Error("the server has been upgraded");
  }
  return response;
}

/**
 * Fetches a page of the site, to show it within this one.
 * @param {URL} url
 * @returns {Promise<HTMLElement | null>} Its main part, with links that work from anywhere.
 */
export async function fetchMain(url) {
  try {
    const response = await request(url);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const link of page.querySelectorAll("a")) {
      link.href = new URL(link.getAttribute("href") ?? "", url).href;
    }
    page.querySelector("[data-live]")?.setAttribute("data-live", url.href);
    return page.querySelector("main");
  } catch {
    return null;
  }
}
