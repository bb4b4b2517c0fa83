// The menu that opens at the pointer, or under a button.

import { render } from "preact";
import { byId } from "../../../debugger/page/dom.js";
import { spellKeys } from "./icons";

export interface Choice {
  label: string;
  keys?: string;
  help?: string;
  action: () => unknown;
}

const menu = byId("menu", HTMLElement);

export function openMenu(at: MouseEvent | Element, groups: Choice[][]): void {
  const opener = document.activeElement;
  const box = (at instanceof Element ? at : at.type === "click" ? (at.currentTarget as Element) : null)?.getBoundingClientRect();
  const [x, y] = box ? [box.left, box.bottom + 2] : [(at as MouseEvent).clientX, (at as MouseEvent).clientY];
  const choose = (action: () => unknown) => {
    menu.hidePopover();
    if (opener instanceof HTMLElement) opener.focus();
    action();
  };
  render(
    groups
      .filter((group) => group.length > 0)
      .map((group) => (
        <div role="group">
          {group.map(({ label, keys, help, action }) => (
            <button role="menuitem" title={help} onClick={() => choose(action)}>
              {label}
              {keys && <kbd aria-hidden="true">{spellKeys(keys)}</kbd>}
            </button>
          ))}
        </div>
      )),
    menu,
  );
  menu.showPopover();
  menu.style.left = `${Math.max(4, Math.min(x, innerWidth - menu.offsetWidth - 4))}px`;
  menu.style.top = `${Math.max(4, Math.min(y, innerHeight - menu.offsetHeight - 4))}px`;
  menu.querySelector("button")?.focus();
}

menu.addEventListener("keydown", (event) => {
  const items = [...menu.querySelectorAll("button")];
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by) items.at((items.findIndex((item) => item === document.activeElement) + by) % items.length)?.focus();
  if (by) event.preventDefault();
  if (event.key === "Escape" || event.key === "Tab") menu.hidePopover();
});
// It is not left to close itself, since the button that opened it may be let go only afterwards.
addEventListener("pointerdown", ({ target }) => menu.contains(target as Element) || menu.hidePopover(), { capture: true });
