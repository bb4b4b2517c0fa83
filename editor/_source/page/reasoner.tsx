// A reasoner's options side by side: each one's score as it moves, and its curves with their handles.

import { send } from "../../../debugger/page/api.js";
import { figure as figureText, tidy } from "../../../debugger/page/text.js";
import type { Quantity } from "../../../debugger/page/types.js";
import { clamp, curveOf, numberOf, spell, type Handle } from "../model/curves";
import type { Part } from "../model/model";
import type { Figure } from "../model/picture";
import { Flow } from "../text/spell";
import { append, CurveKind } from "./form";
import { IconButton } from "./icons";
import { readingOf, settable } from "./live";
import { continuing, perform, selectFigure, session, state } from "./state";

const [width, height, inset] = [180, 120, 9];
const samples = 60;

function Plot({ part, measure, option }: { part: Part; measure?: Quantity; option: string }) {
  const { model } = state;
  const slot = part.get("curve");
  const curve = slot && curveOf(model, slot);
  const input = part.text("input");
  const label = `${option} ${part.text("name") || input}`;
  const ends = part.get("range")?.node?.items;
  const [from, to] = [numberOf(model, ends?.[0], 0), numberOf(model, ends?.[1], 1)];
  // Inputs rise to the right, whichever way round the range was given.
  const flip = (t: number) => (from > to ? 1 - t : t);
  const x = (t: number) => inset + flip(t) * (width - 2 * inset);
  const y = (output: number) => height - inset - output * (height - 2 * inset);
  const now = typeof measure?.input === "number" && from !== to ? clamp((measure.input - from) / (to - from)) : NaN;
  const variable = settable(input);
  const line = curve ? Array.from({ length: samples + 1 }, (_, i) => `${x(i / samples).toFixed(1)},${y(curve.at(i / samples)).toFixed(1)}`).join(" ") : "";

  function pointOf(plot: Element, { clientX, clientY }: MouseEvent): [number, number] {
    const box = plot.getBoundingClientRect();
    const [px, py] = [((clientX - box.left) * width) / box.width, ((clientY - box.top) * height) / box.height];
    return [flip(clamp((px - inset) / (width - 2 * inset))), clamp((height - inset - py) / (height - 2 * inset))];
  }

  function grab(event: PointerEvent, { move }: Handle): void {
    const plot = (event.currentTarget as SVGElement).ownerSVGElement as Element;
    const [dragging, stop] = [continuing(), new AbortController()];
    addEventListener("pointermove", (event) => (dragging.ended() ? stop.abort() : dragging.perform((edit) => void move(edit, ...pointOf(plot, event)))), stop);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => stop.abort(), stop);
  }

  function press(event: KeyboardEvent, handle: Handle, i: number): void {
    const step = event.shiftKey ? 0.1 : 0.02;
    const [dx, dy] = { ArrowLeft: [-step, 0], ArrowRight: [step, 0], ArrowUp: [0, step], ArrowDown: [0, -step] }[event.key] ?? [];
    if (event.key === "Delete" && points && points.entries.length > 2) perform((edit) => edit.remove(points.entries[i]));
    if (dx === undefined) return;
    event.preventDefault();
    perform((edit) => void handle.move(edit, clamp(handle.x + (from > to ? -dx : dx)), clamp(handle.y + dy)));
  }

  const points = slot?.parts[0]?.kind === "piecewise" ? slot.parts[0].slots[0].node : null;
  function addPoint(event: MouseEvent): void {
    const point = pointOf(event.currentTarget as Element, event);
    if (points?.kind === "list")
      perform((edit) => void edit.insert(points, curve?.handles.filter(({ x }) => x < point[0]).length ?? 0, null, new Flow(point.map(spell))));
  }

  return (
    <figure class="plot">
      <figcaption>
        <span title={input}>{part.text("name") || input}</span>
        {slot && <CurveKind slot={slot} label={`Curve of ${label}`} />}
      </figcaption>
      <svg viewBox={`0 0 ${width} ${height}`} role="group" aria-label={label} onDblClick={addPoint}>
        <path class="rules" d={[0, 0.5, 1].map((t) => `M${x(t)} ${y(0)}V${y(1)}M${x(0)} ${y(t)}H${x(1)}`).join("")} />
        {curve ? (
          <>
            <polygon points={`${x(0)},${y(0)} ${line} ${x(1)},${y(0)}`} />
            <polyline points={line} />
          </>
        ) : (
          <text x={width / 2} y={height / 2}>
            set by an expression
          </text>
        )}
        {now >= 0 && <path class="now" d={`M${x(now)} 0V${height}`} />}
        {now >= 0 && curve && <circle class="now" cx={x(now)} cy={y(curve.at(now))} r={3.5} data-output={curve.at(now)} data-live={measure?.value} />}
        {curve?.handles.map((handle, i) => (
          <circle
            key={handle.name}
            class="handle"
            cx={x(handle.x)}
            cy={y(handle.y)}
            r={4.5}
            tabindex={0}
            role="slider"
            aria-label={`${handle.name} of ${label}`}
            aria-valuenow={handle.y}
            aria-valuemin={0}
            aria-valuemax={1}
            aria-valuetext={`${spell(handle.x)}, ${spell(handle.y)}`}
            onPointerDown={(event) => grab(event, handle)}
            onKeyDown={(event) => press(event, handle, i)}
          >
            <title>{handle.name}</title>
          </circle>
        ))}
      </svg>
      <div class="axis">
        <span>{Number.isNaN(from) ? "" : Math.min(from, to)}</span>
        {measure && (
          <b>
            {figureText(measure.input)} → {figureText(measure.value)}
          </b>
        )}
        <span>{Number.isNaN(to) ? "" : Math.max(from, to)}</span>
      </div>
      {variable && from !== to && !Number.isNaN(from + to) && (
        <input
          type="range"
          aria-label={`Set ${input}`}
          title={`Set ${input} in the running brain`}
          min={Math.min(from, to)}
          max={Math.max(from, to)}
          step="any"
          defaultValue={String(measure?.input ?? 0)}
          onInput={({ currentTarget: { value } }) => void send({ do: "set", ...variable, value: spell(Number(value)) })}
        />
      )}
    </figure>
  );
}

export function Reasoner({ host }: { host: Figure }) {
  const options = host.children
    .map((id) => state.picture.nodes[id])
    .filter(({ part, hole }) => !hole && part.shape === "option")
    .map((figure) => ({ figure, ...readingOf(figure) }));
  const best = Math.max(1, ...options.map(({ reading }) => reading?.score?.value ?? 0));
  const slot = host.part.body.get("options");
  const isSelected = ({ id, end }: Figure) => state.figure !== null && state.figure.id >= id && state.figure.id < end;
  return (
    <div class="reasoner">
      <div class="scores">
        {options.map(({ figure, reading, running }) => (
          <button
            key={figure.key}
            class={running ? "running" : ""}
            aria-current={isSelected(figure)}
            title={reading?.verdict}
            data-option={figure.name}
            onClick={() => selectFigure(figure)}
          >
            <span>{figure.name}</span>
            <b>{reading?.score ? figureText(reading.score.value) : "–"}</b>
            <span class="gauge">
              <i style={{ width: `${(Math.max(0, reading?.score?.value ?? 0) / best) * 100}%` }} />
            </span>
          </button>
        ))}
        {slot && (
          <button class="another" onClick={() => append(slot)}>
            Add an option
          </button>
        )}
        {options.length > 0 && !readingOf(host).running && (
          <p class="hint">It is not running, so the scores stand still.{session.previews && " Set what leads to it under Debug and start the brain again, or run its subtree alone."}</p>
        )}
      </div>
      <div class="options">
        {options.map(({ figure, reading }) => {
          const { part } = figure;
          const consider = part.get("consider");
          const measures = reading?.measures ?? [];
          return (
            <section key={figure.key} aria-label={part.name} class={isSelected(figure) ? "scored selected" : "scored"}>
              <div class="line">
                <b>{part.name}</b>
                <span class="verdict">{tidy(reading?.verdict ?? "")}</span>
                <IconButton icon="plus" label={`Add a consideration to ${part.name}`} action={consider && (() => (selectFigure(figure), append(consider)))} />
              </div>
              <div class="plots">
                {part.all("consider").map((consideration, i, all) => (
                  <Plot
                    key={i}
                    part={consideration}
                    option={part.name}
                    measure={
                      measures.length === all.length
                        ? measures[i]
                        : measures.find(({ label }) => label === (consideration.text("name") || consideration.text("input")))
                    }
                  />
                ))}
                {part.all("consider").length === 0 && <p class="hint">It scores its weight.</p>}
              </div>
            </section>
          );
        })}
      </div>
    </div>
  );
}
