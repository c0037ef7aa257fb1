import { fill, h } from "./dom.js";
import { act, attempt } from "./feedback.js";
import { duration } from "./format.js";

const CLOCK = "/_dev/clock";
const LOCAL_HOSTS = ["127.0.0.1", "localhost", "[::1]"];
const SKIPS_MS = [60_000, 3_600_000, 86_400_000];

/**
 * Buttons that move the local server's clock. Anywhere else, the panel stays hidden.
 * @param {string} apiUrl
 * @param {() => Promise<void>} afterSkip
 */
export function timeSkipPanel(apiUrl, afterSkip) {
  const panel = h("section", { class: "card time-skip", hidden: true });

  const skipButton = (/** @type {number} */ advance) => {
    const onclick = act(async () => {
      const response = await fetch(CLOCK, { method: "PUT", body: JSON.stringify({ advance }) });
      if (!response.ok) throw new Error((await response.json()).detail);
      await afterSkip();
    });
    return h("button", { class: "plain small", onclick }, `+${duration(advance)}`);
  };

  // Browsers log every failed request, so the question is asked only where the answer can be yes.
  if (apiUrl === location.origin && LOCAL_HOSTS.includes(location.hostname)) {
    attempt(async () => {
      panel.hidden = !(await fetch(CLOCK, { method: "HEAD" })).ok;
    });
  }
  fill(
    panel,
    h("h2", {}, "Skip time ", h("small", {}, "local server only")),
    h("div", { class: "row" }, ...SKIPS_MS.map(skipButton)),
  );
  return panel;
}
