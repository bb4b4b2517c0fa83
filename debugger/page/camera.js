// Panning and zooming.

/** @import { Point, Size } from "./chart.js" */

const margin = { side: 16, top: 48, bottom: 30 };
const scales = { least: 0.02, fitted: 1.35, most: 3 };
const dragThreshold = 4;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the user has moved it since it was last fitted. */
  moved = false;

  /**
   * @param {SVGSVGElement} frame
   * @param {SVGGElement} scene
   * @param {() => void} onPan
   * @param {(event: WheelEvent) => void} onZoom
   */
  constructor(frame, scene, onPan, onZoom) {
    this.frame = frame;
    this.scene = scene;
    frame.addEventListener("wheel", (event) => {
      this.#zoom(event);
      onZoom(event);
    }, { passive: false });
    frame.addEventListener("pointermove", (event) => this.#drag(event, onPan));
    frame.addEventListener("pointerdown", (event) => (this.#grip = { x: event.clientX, y: event.clientY }));
  }

  #grip = { x: 0, y: 0 };

  /**
   * @param {PointerEvent} event
   * @param {() => void} onPan
   */
  #drag(event, onPan) {
    if (event.buttons === 0) return;
    const [dx, dy] = [event.clientX - this.#grip.x, event.clientY - this.#grip.y];
    if (!this.frame.hasPointerCapture(event.pointerId) && Math.hypot(dx, dy) < dragThreshold) return;
    // Capturing also keeps the end of the drag from being a click on a node.
    this.frame.setPointerCapture(event.pointerId);
    this.#grip = { x: event.clientX, y: event.clientY };
    this.moved = true;
    this.#go(this.x + dx, this.y + dy, this.scale);
    onPan();
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    const { left, top } = this.frame.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const scale = Math.max(scales.least, Math.min(scales.most, this.scale * 2 ** (-pixels / 400)));
    const ratio = scale / this.scale;
    this.moved = true;
    this.#go(x - (x - this.x) * ratio, y - (y - this.y) * ratio, scale);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  #go(x, y, scale) {
    Object.assign(this, { x, y, scale });
    this.scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  get #room() {
    const { width, height } = this.frame.getBoundingClientRect();
    return { width: Math.max(1, width - 2 * margin.side), height: Math.max(1, height - margin.top - margin.bottom) };
  }

  /**
   * Returns the scale at which something would fill the frame.
   * @param {Size} size
   */
  scaleFor({ width, height }) {
    const room = this.#room;
    return Math.max(scales.least, Math.min(scales.fitted, room.width / width, room.height / height));
  }

  /**
   * Centres on a part of the scene, as nearly as it can without showing what lies
   * beyond the whole.
   * @param {Point & Size} part
   * @param {Size} whole
   * @param {number} scale
   */
  centre({ x, y, width, height }, whole, scale) {
    const room = this.#room;
    const offset = (/** @type {number} */ middle, /** @type {number} */ space, /** @type {number} */ extent) => {
      const spare = space - extent * scale;
      return spare >= 0 ? spare / 2 : Math.max(spare, Math.min(0, space / 2 - middle * scale));
    };
    this.#go(margin.side + offset(x + width / 2, room.width, whole.width), margin.top + offset(y + height / 2, room.height, whole.height), scale);
  }

  /** @param {Point & Size} bounds */
  shows({ x, y, width, height }) {
    const room = this.#room;
    const [left, top] = [this.x + x * this.scale - margin.side, this.y + y * this.scale - margin.top];
    return left >= -1 && top >= -1 && left + width * this.scale <= room.width + 1 && top + height * this.scale <= room.height + 1;
  }

  /**
   * Moves so that a point of the scene is where another was.
   * @param {Point} before
   * @param {Point} after
   */
  hold(before, after) {
    this.#go(this.x + (before.x - after.x) * this.scale, this.y + (before.y - after.y) * this.scale, this.scale);
  }
}
