// The list of agents. The server filters it, and sends a page at a time.

/** @import { AgentList } from "./types.js" */
import { get } from "./api.js";
import { byId, html, on, patch } from "./dom.js";
import { known, look } from "./session.js";

const pageSize = 50;
const refreshInterval = 700;

const list = byId("agents", HTMLElement);
const filter = byId("agent-filter", HTMLInputElement);
const rows = byId("agent-rows", HTMLElement);
let offset = 0;
let asked = 0;
let timer = 0;

/** Asks for the list and draws it, and returns it unless it is out of date already. */
async function refresh() {
  const mine = ++asked;
  clearTimeout(timer);
  if (list.hidden) return null;
  /** @type {AgentList | null} */
  const page = await get("agents", { filter: filter.value, offset }).catch(() => null);
  if (mine !== asked) return null;
  // When agents go, so may the page of the list that was shown.
  const emptied = page !== null && page.rows.length === 0 && offset > 0;
  if (emptied) offset = Math.max(0, Math.ceil(page.matches / pageSize) - 1) * pageSize;
  else if (page) draw(page);
  timer = setTimeout(refresh, emptied ? 0 : refreshInterval);
  return page;
}

/** @param {number} agent */
function choose(agent) {
  filter.blur();
  list.hidden = true;
  look({ agent });
}

/** @param {AgentList} page */
function draw(page) {
  const end = offset + page.rows.length;
  patch(rows, [
    html("div", { class: "rows" }, ...page.rows.map((row) =>
      html("button", { "data-do": "choose", "data-id": row.id, "data-identity": row.id, "aria-current": row.id === known.state?.agent?.id },
        html("span", { class: "name" }, row.name), html("span", { class: "muted" }, row.doing)))),
    html("div", { class: "pager" },
      html("span", { class: "muted" }, page.rows.length ? `${offset + 1}–${end} of ${page.matches.toLocaleString("en")}` : filter.value ? "No agent matches" : "No agent is attached"),
      html("div", { class: "group" },
        html("button", { "data-do": "page", "data-by": -pageSize, disabled: offset === 0 }, "Previous"),
        html("button", { "data-do": "page", "data-by": pageSize, disabled: end >= page.matches }, "Next"))),
  ]);
}

on("agents", () => {
  list.hidden = !list.hidden;
  filter.focus();
  void refresh();
});
on("page", (data) => {
  offset = Math.max(0, offset + Number(data.by));
  void refresh();
});
on("choose", (data) => choose(Number(data.id)));
filter.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter") return;
  // The rows on the screen may be those of an earlier text.
  const matches = (await refresh())?.rows ?? [];
  const match = matches.find(({ name }) => name.toLowerCase() === filter.value.toLowerCase()) ?? matches[0];
  if (match) choose(match.id);
});
filter.addEventListener("input", () => {
  offset = 0;
  void refresh();
});
list.addEventListener("keydown", (event) => {
  if (event.key === "Escape") list.hidden = true;
});
document.addEventListener("pointerdown", ({ target }) => {
  if (target instanceof Element && !target.closest("#agents, [data-do=agents]")) list.hidden = true;
});
