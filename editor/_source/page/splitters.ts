// The edges between panels, which the pointer and the arrow keys move.

const step = 24;

for (const edge of document.querySelectorAll<HTMLElement>(".splitter")) {
  const panel = edge.parentElement as HTMLElement;
  const upright = edge.ariaOrientation === "vertical";
  const size = () => (upright ? panel.offsetWidth : panel.offsetHeight);
  const resize = (to: number) => {
    const pixels = Math.round(Math.max(120, Math.min(to, 0.7 * (upright ? innerWidth : innerHeight))));
    document.body.style.setProperty(`--${edge.dataset.sets}`, `${pixels}px`);
  };
  new ResizeObserver(() => (edge.ariaValueNow = String(Math.round((100 * size()) / (upright ? innerWidth : innerHeight))))).observe(panel);
  edge.addEventListener("pointerdown", (event) => edge.setPointerCapture(event.pointerId));
  edge.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    const { right, bottom } = panel.getBoundingClientRect();
    if (edge.hasPointerCapture(pointerId)) resize(upright ? right - clientX : bottom - clientY);
  });
  edge.addEventListener("keydown", ({ key }) => key.startsWith("Arrow") && resize(size() + (/Left|Up/.test(key) ? step : -step)));
}
