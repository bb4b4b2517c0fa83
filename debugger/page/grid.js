// Setting many states out in rows and columns, in the order of their file, with
// arrows that run between them and never across one.

/** @import { Chart, Link, Size } from "./chart.js" */

/** The room between two columns, and between two rows. */
const [gutter, channel] = [40, 54];
/** The room round the edge, and the part of a channel that is left for the heads of arrows. */
const [border, clearance] = [22, 11];

/**
 * A straight part of an arrow. Its place across a channel or a gutter, or along the side
 * of a state, is shared out once all that use it are known.
 * @typedef {{from: number, to: number, at: number}} Stretch
 */

/**
 * @param {Size[]} states
 * @param {Link[]} links
 * @param {number} aspect the width over the height that it should come nearest to
 * @returns {Chart}
 */
export function arrangeInGrid(states, links, aspect) {
  const extent = (/** @type {Size} */ { width, height }) => Math.max(width / aspect, height);
  const table = states.map((_, i) => tableOf(states, i + 1)).reduce((best, next) => (extent(next) < extent(best) ? next : best));
  const { columns, lefts, tops } = table;
  const boxes = states.map((size, i) => {
    const [row, column] = [Math.floor(i / columns), i % columns];
    const x = (lefts[column] + lefts[column + 1] - gutter - size.width) / 2;
    return { row, column, x, y: tops[row], width: size.width, height: size.height };
  });

  const lanes = new Lanes();
  /** Channel n is above row n. */
  const across = (/** @type {number} */ n, /** @type {number} */ from, /** @type {number} */ to) => {
    const [top, bottom] = [Math.max(-clearance, tops[n] - channel), Math.min(table.height + clearance, tops[n])];
    return lanes.add(`channel ${n}`, top + clearance, bottom - clearance, from, to);
  };
  const port = (/** @type {number} */ state, /** @type {boolean} */ above) => {
    const { x, y, width, height } = boxes[state];
    return { x: lanes.add(`side ${state} ${above}`, x, x + width, 0, 0), y: above ? y : y + height };
  };

  const routes = links.map((link) => {
    const [a, b] = [boxes[link.from], boxes[link.to]];
    if (link.to === link.from + 1 && a.row === b.row) {
      const y = a.y + Math.min(a.height, b.height, 26) / 2;
      return () => ({ points: [{ x: a.x + a.width, y }, { x: b.x, y }], label: { x: (a.x + a.width + b.x) / 2, y: a.y - link.height / 2 - 1 } });
    }
    const [leavesAbove, entersAbove] = [b.row <= a.row, b.row >= a.row];
    const [start, end] = [port(link.from, leavesAbove), port(link.to, entersAbove)];
    const [first, last] = [leavesAbove ? a.row : a.row + 1, entersAbove ? b.row : b.row + 1];
    const side = lefts[b.column > a.column || (b.column === a.column && b.column > 0) ? b.column : b.column + 1];
    const xs = first === last ? [start.x, end.x] : [start.x, lanes.add(`gutter ${side}`, side - gutter + 4, side - 4, first, last), end.x];
    const ys = first === last ? [across(first, a.column, b.column)] : [across(first, a.column, b.column), across(last, b.column, b.column)];
    // A label is beside the head of its arrow, where those from one state are furthest apart.
    const away = clearance + link.height / 2;
    return () => ({
      points: [
        { x: start.x.at, y: start.y },
        ...ys.flatMap((y, i) => [{ x: xs[i].at, y: y.at }, { x: xs[i + 1].at, y: y.at }]),
        { x: end.x.at, y: end.y },
      ],
      label: { x: end.x.at, y: end.y + (entersAbove ? -away : away) },
    });
  });
  lanes.share();
  return { width: table.width, height: table.height, corners: boxes.map(({ x, y }) => ({ x, y })), routes: routes.map((route) => route()), grid: true };
}

/**
 * Returns where each column and row begins, and where one more would.
 * @param {Size[]} states
 * @param {number} columns
 */
function tableOf(states, columns) {
  const [widths, heights] = [columns, Math.ceil(states.length / columns)].map((length) => Array.from({ length }, () => 0));
  states.forEach(({ width, height }, i) => {
    const [row, column] = [Math.floor(i / columns), i % columns];
    [widths[column], heights[row]] = [Math.max(widths[column], width), Math.max(heights[row], height)];
  });
  const [lefts, tops] = [[0], [border]];
  for (const width of widths) lefts.push(lefts[lefts.length - 1] + width + gutter);
  for (const height of heights) tops.push(tops[tops.length - 1] + height + channel);
  return { columns, lefts, tops, width: lefts[columns] - (columns > 1 ? gutter : 0), height: tops[heights.length] - channel + border };
}

/** Keeps apart the arrows that pass through one space. */
class Lanes {
  /** @type {Map<string, {least: number, most: number, stretches: Stretch[]}>} */
  #spaces = new Map();

  /**
   * @param {string} name of the space
   * @param {number} least where it begins, across its length
   * @param {number} most where it ends
   * @param {number} from where the stretch begins along it, in any unit
   * @param {number} to
   */
  add(name, least, most, from, to) {
    const space = this.#spaces.get(name) ?? { least, most, stretches: [] };
    const stretch = { from: Math.min(from, to), to: Math.max(from, to), at: 0 };
    this.#spaces.set(name, space);
    space.stretches.push(stretch);
    return stretch;
  }

  /** Gives each stretch the first lane that is free along all of it. */
  share() {
    for (const { least, most, stretches } of this.#spaces.values()) {
      /** @type {number[]} */
      const ends = [];
      const lanes = stretches.sort((a, b) => a.from - b.from).map(({ from, to }) => {
        const free = ends.findIndex((end) => end < from);
        const lane = free < 0 ? ends.length : free;
        ends[lane] = to;
        return lane;
      });
      stretches.forEach((stretch, i) => (stretch.at = least + ((lanes[i] + 1) * (most - least)) / (ends.length + 1)));
    }
  }
}
