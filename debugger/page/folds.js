// Which nodes are folded. A large brain starts with its deeper levels folded.

/** @import { Outline } from "./types.js" */

const shownAtFirst = 100;

/** How much is folded besides what the user has chosen. Each level adds to the one before. */
export const Level = { none: 0, moves: 1, idleStates: 2, states: 3 };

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

  /**
   * The states that have something in them, but no other state.
   * @type {Set<number>}
   */
  innermost = new Set();
  /** @type {Set<number>} */
  #running = new Set();

  level = Level.none;

  /** @param {Outline} outline */
  use({ nodes }) {
    this.#nodes = nodes;
    const holdsStates = nodes.map(() => false);
    for (let id = nodes.length - 1; id > 0; id--) holdsStates[nodes[id].parent] ||= holdsStates[id] || Boolean(nodes[id].state);
    this.innermost = new Set(nodes.flatMap(({ state, children }, id) => (state && children.length > 0 && !holdsStates[id] ? [id] : [])));
    // The names of all states are worth having, however many there are.
    this.#open = new Set(holdsStates.flatMap((holds, id) => (holds || id === 0 ? [id] : [])));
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
    const from = !this.innermost.has(id) ? (move ? Level.moves : Infinity) : this.#running.has(id) ? Level.states : Level.idleStates;
    return this.#chosen.get(key) ?? (!this.#open.has(id) || this.level >= from);
  }

  /** @param {number} id */
  toggle(id) {
    this.#chosen.set(this.#nodes[id].key, !this.has(id));
  }

  openAll() {
    for (const { key } of this.#nodes) this.#chosen.set(key, false);
  }

  /** Folds each state to its name, or in a brain with none, each branch at the first fork. */
  closeAll() {
    let branches = this.#nodes[0].children;
    while (branches.length === 1) branches = this.#nodes[branches[0]].children;
    this.forget();
    for (const id of this.innermost.size > 0 ? this.innermost : branches) this.#chosen.set(this.#nodes[id].key, true);
  }

  /** Forgets what the user has chosen. */
  forget() {
    this.#chosen.clear();
  }

  /**
   * Opens the nodes that are running, unless the user has folded them, and reports
   * whether that folds or unfolds any.
   * @param {string[]} statuses
   */
  follow(statuses) {
    const running = statuses.flatMap((status, id) => (status === "running" || status === "suspended" ? [id] : []));
    const touched = [...running, ...this.#running].filter((id) => this.#nodes[id]?.children.length > 0);
    const before = touched.map((id) => this.has(id));
    this.#running = new Set(running);
    for (const id of running) this.#open.add(id);
    return touched.some((id, i) => this.has(id) !== before[i]);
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
