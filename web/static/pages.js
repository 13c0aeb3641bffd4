// Fetching a page that the server has rendered, to show it within another.

/**
 * @param {URL} url
 * @returns {Promise<HTMLElement | null>} Its main part, with links that work from anywhere.
 */
export async function fetchMain(url) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(15_000) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const link of page.querySelectorAll("a")) {
      link.href = new URL(link.getAttribute("href") ?? "", url).href;
    }
    return page.querySelector("main");
  } catch {
    return null;
  }
}
