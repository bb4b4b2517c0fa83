// The text of a file, in CodeMirror. It follows the picture, and the picture follows it.

import { acceptCompletion, autocompletion, closeBrackets, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { diff, unifiedMergeView } from "@codemirror/merge";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Range } from "@codemirror/state";
import { Decoration, drawSelection, EditorView, keymap, lineNumbers, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { byId } from "../../../debugger/page/dom.js";
import { keysFor, namesFor } from "../model/names";
import { complete } from "./field";
import { goTo, partAt, state, workspace } from "./state";

/** Typing with no longer pause than this is one step to undo. */
const burst = 700;
const fromPage = Annotation.define<boolean>();
const [marks, comparison] = [new Compartment(), new Compartment()];
const selectedLine = Decoration.line({ class: "chosen" });

let typing = { at: 0 };
let shown = { file: "", cursor: workspace.cursor, theirs: undefined as string | undefined, marked: "" };

function completions(context: CompletionContext) {
  const line = context.state.doc.lineAt(context.pos);
  const before = line.text.slice(0, context.pos - line.from);
  const [, key, value = ""] = /([\p{L}\d_][\p{L}\d_ ]*):\s+\[?([^:{}]*)$/u.exec(before) ?? [];
  const part = partAt({ file: shown.file, at: context.pos }) ?? partAt({ file: shown.file, at: line.from - 1 });
  if (!part || /(^|\s)#/.test(before)) return null;
  const slot = key ? part.lineage.map((above) => above.get(key)).find(Boolean) : undefined;
  if (slot) return complete(context, value, namesFor(state.model, slot.owner, slot.key, slot.item ?? slot.shape, value));
  return complete(context, before, key ? [] : [...namesFor(state.model, part, "", part.shape, part.node?.text ?? ""), ...keysFor(state.model, part)]);
}

function stateFor(file: string, doc: string): EditorState {
  return EditorState.create({
    doc,
    extensions: [
      lineNumbers(),
      lintGutter(),
      drawSelection(),
      bracketMatching(),
      closeBrackets(),
      highlightSelectionMatches(),
      yaml(),
      marks.of([]),
      comparison.of([]),
      autocompletion({ icons: false, override: [completions] }),
      tooltips({ parent: byId("tips", HTMLElement) }),
      keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab, ...defaultKeymap, ...searchKeymap]),
      EditorState.readOnly.of(Boolean(workspace.bases.get(file)?.foreign)),
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": `Text of ${file}`, tabindex: "0" }),
      syntaxHighlighting(
        HighlightStyle.define([
          { tag: tags.definition(tags.propertyName), class: "is-key" },
          { tag: tags.comment, class: "is-comment" },
          { tag: tags.string, class: "is-string" },
          { tag: [tags.punctuation, tags.separator, tags.bracket], class: "is-mark" },
          { tag: [tags.labelName, tags.typeName], class: "is-anchor" },
        ]),
      ),
      EditorView.updateListener.of(({ docChanged, selectionSet, transactions, state: { doc, selection } }) => {
        if (!(docChanged || selectionSet) || transactions.some((change) => change.annotation(fromPage))) return;
        if (docChanged) {
          if (performance.now() - typing.at > burst) typing = { at: 0 };
          typing.at = performance.now();
          workspace.change([[file, doc.toString()]], typing);
        }
        // A cursor in the margin means what the line begins with.
        const { head } = selection.main;
        const line = doc.lineAt(head);
        shown.cursor = { file, at: Math.max(head, line.from + (/^\s*(- +)*/.exec(line.text)?.[0].length ?? 0)) };
        goTo(shown.cursor);
      }),
    ],
  });
}

const view = new EditorView({ parent: byId("code", HTMLElement) });

/** Whether a line, and a few after it, can be seen. */
function isInView(at: number): boolean {
  const { scrollTop, clientHeight } = view.scrollDOM;
  const { top } = view.lineBlockAt(Math.min(at, view.state.doc.length));
  return top >= scrollTop && top < scrollTop + clientHeight - 4 * view.defaultLineHeight;
}

export function drawCode(): void {
  const { cursor } = workspace;
  const file = workspace.texts.has(cursor.file) ? cursor.file : state.files[0];
  const text = workspace.texts.get(file) ?? "";
  if (file !== shown.file) {
    view.setState(stateFor(file, text));
    shown = { file, cursor: { file, at: -1 }, theirs: undefined, marked: "" };
  }
  const old = view.state.doc.toString();
  const theirs = workspace.conflicts.get(file)?.text;
  const at = Math.min(cursor.at, text.length);
  const moved = cursor !== shown.cursor && at >= 0;
  const difference = theirs !== undefined && theirs !== shown.theirs ? diff(theirs, text, { scanLimit: 2000 })[0]?.fromB : undefined;
  const wanted = difference ?? (moved && at !== shown.cursor.at ? at : undefined);
  if (old !== text || moved || theirs !== shown.theirs) {
    view.dispatch({
      annotations: fromPage.of(true),
      selection: moved ? { anchor: at } : undefined,
      changes: diff(old, text, { scanLimit: 2000 }).map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: text.slice(fromB, toB) })),
      effects: [
        ...(wanted !== undefined && !isInView(wanted)
          ? [EditorView.scrollIntoView(text.lastIndexOf("\n", wanted - 1) + 1, { y: "start", yMargin: view.scrollDOM.clientHeight / 5 })]
          : []),
        ...(theirs === shown.theirs ? [] : [comparison.reconfigure(theirs === undefined ? [] : unifiedMergeView({ original: theirs, mergeControls: false }))]),
      ],
    });
  }
  const { doc } = view.state;
  const part = !state.broken && state.selected?.file === file ? state.selected : null;
  const diagnostics = state.problems.flatMap(({ place, text: message, warning, part }): Diagnostic[] => {
    if (place?.file !== file) return [];
    const from = Math.min(place.at, doc.length);
    const to = Math.min(
      part?.node?.kind === "scalar" && part.from === from ? part.to : from + (/^[^:,\]}\n]*/.exec(text.slice(from, from + 200))?.[0].length ?? 0),
      doc.length,
    );
    return [{ from, to, message, severity: warning ? "warning" : "error" }];
  });
  const marked = JSON.stringify([part?.from, part?.to, diagnostics]);
  if (marked !== shown.marked || old !== text) {
    const lines: Range<Decoration>[] = [];
    for (let n = part ? doc.lineAt(part.from).number : Infinity; part && n <= doc.lineAt(part.to).number; n++) lines.push(selectedLine.range(doc.line(n).from));
    view.dispatch(
      { annotations: fromPage.of(true), effects: marks.reconfigure(EditorView.decorations.of(Decoration.set(lines))) },
      setDiagnostics(view.state, diagnostics),
    );
  }
  shown = { file, cursor, theirs, marked };
}
