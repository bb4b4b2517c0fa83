// Which nodes are folded. A large brain starts with its deeper levels folded.

/** @import { Outline } from "./types.js" */

const shownAtFirst = 100;

export class Folds {
  /**
   * What the user has asked for, by key, so that it lasts through a reload.
   * @type {Map<string, boolean>}
   */
  #chosen = new Map();
  /** @type {Set<number>} */
  #open = new Set();
  /** @type {Outline["nodes"]} */
  #nodes = [];

  /** Whether the insides of moves are folded away, even while they run. */
  compact = false;

  /** @param {Outline} outline */
  use({ nodes }) {
    this.#nodes = nodes;
    this.#open = new Set([0]);
    let level = nodes[0].children;
    let shown = level.length;
    while (level.length > 0) {
      const next = level.flatMap((id) => nodes[id].children);
      shown += next.length;
      if (shown > shownAtFirst) break;
      for (const id of level) this.#open.add(id);
      level = next;
    }
  }

  /** @param {number} id */
  has(id) {
    const { key, move = false } = this.#nodes[id];
    return this.#chosen.get(key) ?? (!this.#open.has(id) || (this.compact && move));
  }

  /** @param {number} id */
  toggle(id) {
    this.#chosen.set(this.#nodes[id].key, !this.has(id));
  }

  openAll() {
    for (const { key } of this.#nodes) this.#chosen.set(key, false);
  }

  /**
   * Opens a node unless the user has folded it, and reports whether that changed it.
   * @param {number} id
   */
  open(id) {
    const folded = this.has(id);
    this.#open.add(id);
    return folded && !this.has(id) && this.#nodes[id].children.length > 0;
  }

  /**
   * Opens all that hides a node.
   * @param {number} id
   */
  reveal(id) {
    for (let above = this.#nodes[id].parent; above >= 0; above = this.#nodes[above].parent) {
      if (this.has(above)) this.toggle(above);
    }
  }
}
