// Dragging: a node to another place, a piece from the palette, and a transition from one state to another.

import { byId, html, svg } from "../../../debugger/page/dom.js";
import { canMove, connect, labelOf, machineOf, move, place, spotFor, type Piece, type Where } from "../model/gestures";
import type { Part } from "../model/model";
import type { Figure } from "../model/picture";
import type { Spot } from "../model/slots";
import { elementOf, figureAt, frame } from "./canvas";
import { focusField } from "./field";
import { perform, state } from "./state";

const threshold = 5;
const headHeight = 30;

interface Drop {
  figure: Figure;
  where: Where;
  hint: string;
  done: () => void;
}

/** Follows the pointer until it is let go, or Escape is pressed. `find` says what a drop on a figure would do. */
function drag(start: PointerEvent, label: string, find: (figure: Figure, where: Where) => Drop | null, line = false): void {
  const ghost = html("div", { class: line ? "ghost plain" : "ghost" }, label, html("small"));
  const wire = svg("line", { class: "pulled", "marker-end": "url(#arrow)" });
  const stop = new AbortController();
  const options = { capture: true, signal: stop.signal };
  let drop: Drop | null = null;
  const show = (next: Drop | null) => {
    if (drop) elementOf(drop.figure)?.removeAttribute("data-drop");
    if ((drop = next)) elementOf(drop.figure)?.setAttribute("data-drop", drop.where);
    ghost.lastElementChild?.replaceChildren(drop?.hint ?? "");
  };
  const end = () => {
    stop.abort();
    show(null);
    ghost.remove();
    wire.remove();
    document.body.classList.remove("dragging");
  };
  addEventListener(
    "pointermove",
    (event) => {
      event.stopPropagation(); // or the diagram would pan
      const { clientX: x, clientY: y } = event;
      if (!ghost.isConnected && Math.hypot(x - start.clientX, y - start.clientY) < threshold) return;
      document.body.classList.add("dragging");
      document.body.append(ghost);
      ghost.style.translate = `${x + 12}px ${y + 14}px`;
      const { left, top } = frame.getBoundingClientRect();
      for (const [name, value] of Object.entries({ x1: start.clientX - left, y1: start.clientY - top, x2: x - left, y2: y - top }))
        wire.setAttribute(name, String(value));
      if (line) frame.append(wire);
      const figure = figureAt(document.elementFromPoint(x, y));
      show(figure ? zonesOf(figure, x, y).reduce<Drop | null>((found, where) => found ?? find(figure, where), null) : null);
    },
    options,
  );
  addEventListener(
    "pointerup",
    () => {
      const [dropped, moved] = [drop, ghost.isConnected];
      end();
      if (!moved) return;
      // The end of a drag is no click.
      const swallow = (event: Event) => event.stopPropagation();
      addEventListener("click", swallow, { capture: true });
      setTimeout(() => removeEventListener("click", swallow, { capture: true }));
      byId("stage", HTMLElement).focus();
      dropped?.done();
    },
    options,
  );
  addEventListener("pointercancel", end, options);
  addEventListener("keydown", (event) => event.key === "Escape" && (event.stopPropagation(), end()), options);
}

/** Returns what the pointer could mean, best first. Near an edge it means beside the figure. */
function zonesOf(figure: Figure, x: number, y: number): Where[] {
  const box = elementOf(figure)?.querySelector(".body")?.getBoundingClientRect();
  if (!box || figure.hole) return ["into"];
  const edge = Math.min(box.height / 4, 9);
  if (y < box.top + edge || (figure.state && x < box.left + edge)) return ["before", "into"];
  if (y > box.bottom - edge || (figure.state && x > box.right - edge)) return ["after", "into"];
  return ["into", y < box.top + box.height / 2 ? "before" : "after"];
}

export function spotAt({ hole, part }: Figure, where: Where, shape: string): Spot | null {
  if (!hole) return spotFor(part, where, shape);
  return (hole.item ?? hole.shape) === shape || (shape === "behaviour" && hole.item !== "goal") ? { slot: hole, index: 0 } : null;
}

function dropOf(figure: Figure, where: Where, done: () => void): Drop {
  return { figure, where, hint: figure.hole ? "here" : `${where} ${labelOf(figure.part)}`, done };
}

export function dragPiece(event: PointerEvent, label: string, piece: Piece): void {
  drag(event, label, (figure, where) => {
    const spot = spotAt(figure, where, piece.shape);
    return spot && dropOf(figure, where, () => perform((edit, model) => place(edit, model, spot, piece)));
  });
}

function dragPart(event: PointerEvent, part: Part): void {
  drag(event, labelOf(part), (figure, where) => {
    const spot = figure.part === part ? null : spotAt(figure, where, part.shape);
    return spot && canMove(part, spot) ? dropOf(figure, where, () => perform((edit, model) => move(edit, model, part, spot))) : null;
  });
}

function dragTransition(event: PointerEvent, from: Part): void {
  drag(
    event,
    "transition",
    (under) => {
      // Anything in a state stands for it.
      let figure: Figure | undefined = under;
      while (figure && !(figure.state && machineOf(figure.part) === machineOf(from.body))) figure = state.picture.nodes[figure.parent];
      const to = figure?.part;
      return figure && to
        ? { figure, where: "into", hint: `to ${to.name}`, done: () => perform((edit) => connect(edit, from, to)) && focusField("Trigger") }
        : null;
    },
    true,
  );
}

frame.addEventListener("pointerdown", (event) => {
  const target = event.target as Element;
  const figure = figureAt(target);
  if (!figure || figure.hole || event.button !== 0 || target.closest(".fold")) return;
  const top = elementOf(figure)?.querySelector(".body")?.getBoundingClientRect().top ?? 0;
  // The inside of a box is for panning.
  if (target.closest(".port")) dragTransition(event, figure.part);
  else if (figure.parent >= 0 && (!target.closest(".box") || event.clientY < top + headHeight)) dragPart(event, figure.part);
});
