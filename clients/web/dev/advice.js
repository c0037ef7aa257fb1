import { fill, h, setText } from "../ui/dom.js";
import { mistakesIn } from "./mistakes.js";

/**
 * Lists the mistakes in the rules' `data`. They stop nothing, so it starts folded.
 * @param {import("../shell/page.js").Page} page
 */
export function dataAdvice(page) {
  const [summary, list] = [h("summary"), h("ul", { tabindex: 0 })];
  const element = h("details", { class: "dev data-advice", hidden: true }, summary, list);
  let latestTag = "";

  page.catalogueChanged.listen(async (catalogue) => {
    if (catalogue.tag === latestTag) return;
    latestTag = catalogue.tag;
    element.setAttribute("aria-busy", "true");
    const mistakes = await mistakesIn(catalogue);
    // The file may have been saved again while its images were loading.
    if (catalogue.tag !== latestTag) return;
    element.setAttribute("aria-busy", "false");
    element.hidden = mistakes.length === 0;
    setText(summary, `Advice on data (${mistakes.length})`);
    fill(list, ...mistakes.map((mistake) => h("li", {}, mistake)));
  });
  return element;
}
