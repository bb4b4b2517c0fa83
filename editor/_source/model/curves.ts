// The shapes of response curves, for drawing while they are dragged, and the handles that change their numbers.

import type { Edit } from "../text/edit";
import { Flow } from "../text/spell";
import type { Node } from "../text/syntax";
import type { Model, Part, Slot } from "./model";
import { put } from "./slots";

export interface Handle {
  name: string;
  x: number;
  y: number;
  move: (edit: Edit, x: number, y: number) => unknown;
}

/** A curve takes an input from 0 to 1. */
export interface Curve {
  at: (x: number) => number;
  handles: Handle[];
}

export function clamp(x: number, least = 0, most = 1): number {
  return Math.max(least, Math.min(most, x));
}

export function spell(x: number): string {
  return String(Number(x.toFixed(Math.abs(x) < 3 ? 2 : 1)));
}

/** Reads a number, or a duration in seconds, through any constants. An expression is NaN. */
export function numberOf(model: Model, node: Node | null | undefined, otherwise = NaN): number {
  const text = constantOf(model, node)?.text;
  const [, number = "NaN", unit = ""] = /^([-+]?[\d.]+(?:e-?\d+)?) ?(ms|s|m)?$/.exec(text ?? "") ?? [];
  return text === undefined ? otherwise : Number(number) * ({ ms: 0.001, m: 60 }[unit] ?? 1);
}

function constantOf(model: Model, node: Node | null | undefined, depth = 0): Node | undefined {
  const constant = depth < 10 && node?.text.startsWith("$") ? model.section("constants").find(({ name }) => `$${name}` === node.text) : undefined;
  return constant ? constantOf(model, constant.node, depth + 1) : (node ?? undefined);
}

/** Returns the curve that a slot holds, or null if its numbers are not known. A number that is a constant is changed where that is. */
export function curveOf(model: Model, slot: Slot): Curve | null {
  const part: Part | undefined = slot.parts[0];
  const holder = part?.word && part.slots[0];
  const slotOf = (key: string) => (key === part?.kind ? holder : holder?.parts[0]?.get(key));
  const get = (key: string, otherwise?: number) => numberOf(model, slotOf(key)?.node, otherwise);
  const setNode = (edit: Edit, node: Node | null | undefined, value: number) => {
    const target = constantOf(model, node);
    if (target && Number(target.text) !== Number(spell(value))) edit.replace(target, spell(value));
  };
  const set = (edit: Edit, values: Record<string, number>) => {
    if (Object.keys(values).every((key) => slotOf(key)?.node)) for (const [key, value] of Object.entries(values)) setNode(edit, slotOf(key)?.node, value);
    else {
      const data = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, spell(value)]));
      put(edit, holder || slot, new Flow(holder ? data : { linear: data }));
    }
  };
  let curve: Curve;
  const on = (name: string, x: number, move: Handle["move"]): Handle => ({
    name,
    x,
    get y() {
      return clamp(curve.at(x));
    },
    move,
  });
  const logit = (y: number) => Math.log(clamp(y, 0.01, 0.99) / (1 - clamp(y, 0.01, 0.99)));
  const apart = (d: number) => (Math.abs(d) < 0.01 ? 0.01 : d);
  switch (holder ? part.kind : !part || part.node?.text === "linear" ? "linear" : "") {
    case "linear": {
      const [slope, intercept] = [get("slope", 1), get("intercept", 0)];
      curve = {
        at: (x) => slope * x + intercept,
        handles: [
          on("start", 0, (edit, _, y) => set(edit, { slope: slope + intercept - y, intercept: y })),
          on("end", 1, (edit, x, y) => set(edit, { slope: (y - intercept) / Math.max(x, 0.05), intercept })),
        ],
      };
      break;
    }
    case "polynomial":
      curve = {
        at: (x) => x ** get("polynomial"),
        handles: [on("bend", 0.5, (edit, x, y) => set(edit, { polynomial: Math.max(0.01, Math.log(clamp(y, 0.01, 0.99)) / Math.log(clamp(x, 0.01, 0.99))) }))],
      };
      break;
    case "logistic": {
      const [steepness, midpoint] = [get("steepness"), get("midpoint")];
      const shoulder = midpoint + (midpoint > 0.5 ? -2 : 2) / Math.abs(steepness);
      curve = {
        at: (x) => 1 / (1 + Math.exp(steepness * (midpoint - x))),
        handles: [
          on("midpoint", clamp(midpoint), (edit, x) => set(edit, { midpoint: x })),
          on("steepness", clamp(shoulder), (edit, x, y) => set(edit, { steepness: apart(logit(y) / apart(x - midpoint)) })),
        ],
      };
      break;
    }
    case "logit": {
      const [steepness, midpoint] = [get("steepness"), get("midpoint")];
      curve = {
        at: (x) => midpoint + Math.log(x / (1 - x)) / steepness,
        handles: [
          on("midpoint", 0.5, (edit, _, y) => set(edit, { midpoint: y })),
          on("steepness", 0.85, (edit, x, y) => set(edit, { steepness: apart(logit(x) / apart(y - midpoint)) })),
        ],
      };
      break;
    }
    case "bell": {
      const [centre, width] = [get("centre"), get("width")];
      curve = {
        at: (x) => Math.exp(-0.5 * ((x - centre) / width) ** 2),
        handles: [
          on("centre", clamp(centre), (edit, x) => set(edit, { centre: x })),
          on("width", clamp(centre + (centre > 0.5 ? -width : width)), (edit, x) => set(edit, { width: Math.abs(apart(x - centre)) })),
        ],
      };
      break;
    }
    case "reciprocal":
      curve = {
        at: (x) => get("reciprocal") / (get("reciprocal") + x),
        handles: [on("half", clamp(get("reciprocal")), (edit, x, y) => set(edit, { reciprocal: Math.max(0.01, x * Math.exp(logit(y))) }))],
      };
      break;
    case "step":
      curve = {
        at: (x) => (Number.isNaN(get("step")) ? NaN : Number(x >= get("step"))),
        handles: [{ name: "threshold", x: clamp(get("step")), y: 0.5, move: (edit, x) => set(edit, { step: x }) }],
      };
      break;
    case "piecewise": {
      const nodes =
        constantOf(model, holder ? holder.node : null)?.items.map((point) =>
          [point.pair("x") ?? point.entries[0], point.pair("y") ?? point.entries[1]].map((entry) => entry?.value),
        ) ?? [];
      const points = nodes.map((pair) => pair.map((node) => numberOf(model, node)));
      curve = {
        at(x) {
          const i = points.findLastIndex(([px]) => px <= x);
          const [[x0, y0], [x1, y1]] = [points[Math.max(i, 0)] ?? [], points[i + 1] ?? points[i] ?? []];
          return x1 === x0 ? (y0 ?? NaN) : y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
        },
        handles: points.map(([x, y], i) => ({
          name: `point ${i + 1}`,
          x,
          y,
          move(edit, x, y) {
            setNode(edit, nodes[i][0], clamp(x, (points[i - 1]?.[0] ?? -1) + 0.01, (points[i + 1]?.[0] ?? 2) - 0.01));
            setNode(edit, nodes[i][1], y);
          },
        })),
      };
      break;
    }
    case "inverse": {
      const inner = holder ? curveOf(model, holder) : null;
      if (!inner) return null;
      curve = stretch(inner, 1, 0);
      break;
    }
    default:
      return null;
  }
  const between = constantOf(model, part?.get("between")?.node)?.items;
  const whole = stretch(curve, numberOf(model, between?.[0], 0), numberOf(model, between?.[1], 1));
  return Number.isNaN(whole.at(0.3)) ? null : whole;
}

function stretch({ at, handles }: Curve, low: number, high: number): Curve {
  return {
    at: (x) => clamp(low + (high - low) * clamp(at(x))),
    handles: handles.map(({ name, x, y, move }) => ({
      name,
      x,
      y: low + (high - low) * y,
      move: (edit, x, y) => move(edit, x, clamp((y - low) / (high - low || 1))),
    })),
  };
}
