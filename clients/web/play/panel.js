// The tabs, and the rows of the one that is open.

import { h, setText } from "../ui/dom.js";
import { attempt } from "../ui/feedback.js";
import { iconOf } from "./icons.js";
import { groupsOf } from "./offers.js";
import { overflowBox } from "./overflow.js";
import { listOf, setAttribute, showIf } from "./parts.js";
import { quantityPicker } from "./quantities.js";
import { offerRow } from "./row.js";

/** @import { Group, Offer } from "./offers.js" */
/** @import { Table } from "./types.js" */

const ROOMY_TABS = 5;

/** @param {Table} table */
export function panel(table) {
  const { game, choices } = table;
  /** @type {Set<Element>} */
  const rowsInSight = new Set();
  /** @type {Set<string>} */
  let idsInSight = new Set();

  const tabs = listOf(h("div", { class: "groups", role: "group", "aria-label": "Lists" }), tab);
  const tabBox = overflowBox(tabs.element, "tabs-area", ROOMY_TABS);
  const rows = listOf(h("ul", { class: "offers" }), row);
  const done = doneFold();
  const quantities = quantityPicker(table);
  const sheet = h("div", { class: "sheet" }, quantities.element, rows.element, done.element);
  const expand = h("button", {
    class: "expand",
    "aria-label": "Enlarge the list",
    onclick: toggle,
  });
  const bar = h("div", { class: "panel-bar" }, tabBox.element, expand);
  const element = h("section", { class: "panel" }, bar, sheet);

  // Of hundreds of rows, only those in sight are kept up to date.
  const lookout = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) {
        if (isIntersecting) rowsInSight.add(target);
        else rowsInSight.delete(target);
        if (!rows.element.contains(target)) lookout.unobserve(target);
      }
      idsInSight = new Set([...rowsInSight].map((node) => node.getAttribute("data-id") ?? ""));
    },
    { root: sheet, rootMargin: "200px" },
  );

  function toggle() {
    choices.isListLarge = !choices.isListLarge;
    table.draw();
  }

  /** @param {Offer} first */
  function row({ id, look }) {
    const { element, draw } = offerRow(table, look);
    /** @type {Offer | undefined} */
    let drawn;
    lookout.observe(element);
    return {
      element,
      /** @param {Offer} offer */
      draw(offer) {
        if (idsInSight.has(id) || offer.price !== drawn?.price || !drawn) draw(offer);
        drawn = offer;
      },
    };
  }

  /** @param {Group} first */
  function tab({ id }) {
    const onclick = () => {
      choices.group = id;
      table.draw();
      sheet.scrollTop = 0;
      // Locks and prices that follow a growing amount are only as new as the last reply.
      attempt(() => game.look());
    };
    const element = h("button", { onclick }, h("span", { class: "clipped" }, id));
    return {
      element,
      /** @param {Group} group */
      draw({ offers }) {
        const isInReach = (/** @type {Offer} */ { state, price }) => {
          return state === "open" && game.canPay(price?.costs ?? {});
        };
        setAttribute(element, "aria-pressed", `${id === choices.group}`);
        element.classList.toggle("beckons", id !== choices.group && offers.some(isInReach));
      },
    };
  }

  function draw() {
    const groups = groupsOf(table);
    const open = groups.find(({ id }) => id === choices.group) ?? groups[0];
    showIf(element, open);
    if (!open) return;
    choices.group = open.id;
    tabs.draw(groups);
    tabBox.draw();
    rows.draw(open.offers);
    done.draw(open.done);
    quantities.draw(open.offers, idsInSight);
    setAttribute(element, "aria-label", open.id);
    setAttribute(expand, "aria-pressed", `${choices.isListLarge}`);
  }
  return { element, draw };
}

/** What can be done no more, folded away. */
function doneFold() {
  const summary = h("summary");
  const list = listOf(h("ul"), (/** @type {Offer} */ { look }) => {
    const name = h("span", { class: "clipped" }, look.name);
    return { element: h("li", { class: "token" }, iconOf(look), name), draw() {} };
  });
  const element = h("details", { class: "finished" }, summary, list.element);
  return {
    element,
    /** @param {Offer[]} offers */
    draw(offers) {
      showIf(element, offers.length);
      setText(summary, `Done (${offers.length})`);
      list.draw(element.open ? offers : []);
    },
  };
}
