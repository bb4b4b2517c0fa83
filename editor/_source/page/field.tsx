// One line of a form. It completes names, changes the file as it is typed in, and shows that value's mistakes.

import { acceptCompletion, autocompletion, type Completion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Edit } from "../text/edit";
import { continuing, type Problem } from "./state";
import { showSide } from "./ui";

export interface FieldProps {
  label: string;
  value: string;
  hint?: string;
  write: (edit: Edit, text: string) => unknown;
  /** It is written only on Enter, or when the focus leaves. */
  atEnd?: boolean;
  names?: (text: string) => Completion[];
  problems?: Problem[];
}

/** Completes the name that ends at the cursor, which may have spaces. */
export function complete({ explicit, pos }: CompletionContext, before: string, options: Completion[]): CompletionResult | null {
  const tail = /[\p{L}_][\p{L}\p{N}_./ ]*$/u.exec(before)?.[0] ?? "";
  const endings = [tail, ...[...tail.matchAll(/ /g)].map(({ index }) => tail.slice(index + 1))];
  const typed = endings.find((ending) => options.some(({ label }) => label.toLowerCase().startsWith(ending.toLowerCase()))) ?? endings[endings.length - 1];
  const fitting = options.filter(({ label }) => label !== typed);
  return (typed || explicit) && fitting.length === options.length ? { from: pos - typed.length, options } : null;
}

/** Steps the number that a field holds, by one in its last place. */
function nudge(view: EditorView, by: number): boolean {
  const [, number, decimals = "", unit] = /^(-?\d+(?:\.(\d+))?)([a-z]*)$/.exec(view.state.doc.toString()) ?? [];
  if (!number) return false;
  const insert = (Number(number) + by / 10 ** decimals.length).toFixed(decimals.length) + unit;
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, selection: { anchor: insert.length }, userEvent: "input" });
  return true;
}

export function Field(props: FieldProps) {
  const holder = useRef<HTMLDivElement>(null);
  const own = useRef({
    props,
    view: null as EditorView | null,
    wording: new Compartment(),
    worded: "",
    typing: null as (ReturnType<typeof continuing> & Pick<FieldProps, "write">) | null,
  });
  const self = own.current;
  self.props = props;
  const flaw = props.problems?.find(({ warning }) => !warning) ?? props.problems?.[0];

  function show(): void {
    const {
      view,
      props: { value },
    } = self;
    if (view && view.state.doc.toString() !== value) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: value } });
  }

  function typed(text: string): void {
    // Each key starts again from the file as it was, so no half-typed value leaves a trace, such as quotation marks.
    if (!self.typing || self.typing.ended()) self.typing = { ...continuing(), write: self.props.write };
    const { write } = self.typing;
    // To take the key away now might take this field with it.
    if (!self.props.atEnd && text !== "") self.typing.perform((edit) => void write(edit, text));
  }

  function finish(): boolean {
    const [{ typing }, text] = [self, self.view?.state.doc.toString().trim() ?? ""];
    self.typing = null;
    if (typing && !typing.ended() && (self.props.atEnd || text === "") && text !== self.props.value) typing.perform((edit) => void typing.write(edit, text));
    show();
    return true;
  }

  useLayoutEffect(() => {
    const leave = () => (document.getElementById("stage")?.focus(), true);
    const view = new EditorView({
      parent: holder.current ?? undefined,
      doc: props.value,
      extensions: [
        self.wording.of([]),
        EditorView.darkTheme.of(true),
        EditorView.lineWrapping,
        tooltips({ parent: document.getElementById("tips") ?? undefined }),
        EditorState.transactionFilter.of((change) =>
          change.newDoc.lines > 1
            ? { changes: { from: 0, to: change.startState.doc.length, insert: change.newDoc.toString().replace(/\s*\n\s*/g, " ") }, userEvent: "input" }
            : change,
        ),
        autocompletion({
          icons: false,
          override: [(context) => complete(context, context.state.sliceDoc(0, context.pos), self.props.names?.(context.state.doc.toString()) ?? [])],
        }),
        keymap.of([
          { key: "Tab", run: acceptCompletion },
          { key: "Enter", run: () => finish() && leave() },
          { key: "Escape", run: () => (self.props.atEnd && (self.typing = null), leave()) },
          { key: "ArrowUp", run: (view) => nudge(view, 1) },
          { key: "ArrowDown", run: (view) => nudge(view, -1) },
          ...standardKeymap,
        ]),
        EditorView.domEventHandlers({ blur: () => void queueMicrotask(finish) }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && transactions.some((change) => ["input", "delete", "move"].some((event) => change.isUserEvent(event))))
            typed(state.doc.toString().trim());
        }),
      ],
    });
    self.view = view;
    return () => {
      self.typing = self.view = null;
      view.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const attributes = { "aria-label": props.label, "aria-multiline": "false", "aria-invalid": String(Boolean(flaw && !flaw.warning)) };
    const worded = JSON.stringify([attributes, props.hint]);
    if (worded !== self.worded)
      self.view?.dispatch({ effects: self.wording.reconfigure([EditorView.contentAttributes.of(attributes), props.hint ? placeholder(props.hint) : []]) });
    self.worded = worded;
    if (!self.typing || self.typing.ended()) show();
    if (flaw && self.view?.hasFocus) holder.current?.parentElement?.scrollIntoView({ block: "nearest" });
  });

  return (
    <div class="field" data-problem={flaw && (flaw.warning ? "warning" : "error")}>
      <div ref={holder} />
      {flaw && (
        <p class="flawed" role="status">
          {flaw.text}
        </p>
      )}
    </div>
  );
}

/** Puts the focus in a field of the properties, with all its text selected. The empty label means the first. */
export function focusField(label: string, within = "#properties", last = false): void {
  if (within === "#properties") showSide("Properties");
  const fields = [...document.querySelectorAll<HTMLElement>(`${within} :is(.cm-content, select)`)].filter((field) => !label || field.ariaLabel === label);
  const field = fields.at(last ? -1 : 0);
  const view = field && EditorView.findFromDOM(field.closest(".cm-editor") ?? field);
  (view ?? field)?.focus();
  view?.dispatch({ selection: { anchor: 0, head: view.state.doc.length } });
}
