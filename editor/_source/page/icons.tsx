// Small pictures, and buttons that are only one.

const paths: Record<string, string> = {
  plus: "M8 3v10M3 8h10",
  close: "m4 4 8 8m0-8-8 8",
  up: "m4 10 4-4 4 4",
  down: "m4 6 4 4 4-4",
  more: "M3.5 8h.01M8 8h.01m4.49 0h.01",
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10 3 3 3-3 3m3-3H6.5a3.5 3.5 0 0 0 0 7H9",
  wrap: "M4.5 2.5h-2v11h2m7-11h2v11h-2M6 6h4v4H6z",
  unwrap: "M2 3h2v10H2M14 3h-2v10h2M7 7h2v2H7z",
  extract: "M7 3H3v10h10V9M9.5 2.5h4v4m0-4L8 8",
  duplicate: "M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3",
  delete: "M3 4.5h10M6 4.5v-2h4v2M4.5 4.5l.5 9h6l.5-9",
  code: "m5.5 4.5-3.5 3.5 3.5 3.5m5-7L14 8l-3.5 3.5",
  restart: "M3 8a5 5 0 1 0 1.7-3.7L3 6m0-3.5V6h3.5",
  braces: "M6 3C3.5 3 5.5 8 3 8c2.5 0 .5 5 3 5m4-10c2.5 0 .5 5 3 5-2.5 0-.5 5-3 5",
};

export function Icon({ name }: { name: string }) {
  return (
    <svg class={`glyph ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

interface ButtonProps {
  icon: string;
  label: string;
  keys?: string;
  pressed?: boolean;
  /** It is disabled without one. */
  action: ((event: MouseEvent) => unknown) | false | null | undefined;
}

export function IconButton({ icon, label, keys, pressed, action }: ButtonProps) {
  return (
    <button
      type="button"
      class="tool"
      aria-label={label}
      title={keys ? `${label} (${spellKeys(keys)})` : label}
      aria-pressed={pressed}
      disabled={!action}
      onClick={action || undefined}
    >
      <Icon name={icon} />
    </button>
  );
}

export function spellKeys(keys: string): string {
  const arrows = keys.replace("ArrowUp", "↑").replace("ArrowDown", "↓").replace("ArrowLeft", "←").replace("ArrowRight", "→");
  return navigator.userAgent.includes("Mac") ? arrows.replace("Ctrl+", "⌘").replace("Alt+", "⌥") : arrows;
}
