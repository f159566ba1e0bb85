// The browser's half of the text editor. __init__.py describes what the two halves exchange.
const cm = await import(new URL("/assets/codemirror.js", location.origin));

const PAUSE_MS = 30;
const fromServer = cm.Annotation.define();
const editors = new WeakMap();

function language(keywords) {
  return cm.StreamLanguage.define({
    languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", '"'] } },
    token(stream) {
      const first = !stream.string.slice(0, stream.pos).trim();
      const atMargin = stream.sol();
      if (stream.eatSpace()) return null;
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^["“](\\.|[^"”\\])*["”]?/)) return "string";
      if (stream.match(/^\d+/)) return "number";
      if (!stream.match(/^[\p{L}_][\p{L}\p{N}_]*/u)) return stream.next() && null;
      if (first && stream.match(/^\s*:/, false)) return "propertyName";
      if (atMargin) return "heading";
      if (keywords.includes(stream.current().toLowerCase())) return "keyword";
      return first ? "typeName" : null;
    },
  });
}

function complete(context, completions) {
  const line = context.state.doc.lineAt(context.pos);
  const before = line.text.slice(0, context.pos - line.from);
  const quoted = before.split('"').length % 2 === 0;
  if (before.replace(/"[^"]*"?/g, "").includes("#")) return null;
  const typed = context.matchBefore(quoted ? /[^"]*/ : /[\p{L}_][\p{L}\p{N}_]*|/u);
  const field = before.match(/^\s*(\w+)\s*:/)?.[1].toLowerCase();
  const start = before.slice(0, typed.from - line.from);
  const spot = start === "" ? "margin" : start.trim() ? "inside" : "start";
  const forField = completions.filter((word) => word.spots.includes(`${field}:`));
  if (!typed.text && !context.explicit && !(forField.length && /: $/.test(before))) return null;
  const fitting = forField.length ? forField : completions.filter((w) => w.spots.includes(spot));
  const options = fitting
    .filter(({ text }) => !quoted || text.startsWith('"'))
    .map(({ text, detail }) => ({ label: quoted ? text.slice(1, -1) : text, detail }));
  return { from: typed.from, options };
}

function underline(doc, { line, column, message, severity }) {
  const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  const start = Math.min(column ? column - 1 : text.search(/\S|$/), Math.max(text.length - 1, 0));
  const word = column && text.slice(start).match(/^("[^"]*"?|[\p{L}\p{N}_]+|.)/u);
  return { from: from + start, to: word ? from + start + word[0].length : to, message, severity };
}

/** The one replacement that turns `old` into `text`, so that the cursor stays where it is. */
function difference(old, text) {
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  let kept = 0;
  while (from < shorter && old[from] === text[from]) from++;
  while (kept < shorter - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

class Editor {
  constructor({ parentElement, data, setStateValue }) {
    Object.assign(this, { data, setStateValue, base: data.text, run: crypto.randomUUID() });
    this.view = new cm.EditorView({
      doc: data.text,
      parent: parentElement.querySelector(".editor"),
      extensions: [
        cm.lineNumbers(),
        cm.lintGutter(),
        cm.highlightActiveLine(),
        cm.history(),
        cm.closeBrackets(),
        cm.indentUnit.of("  "),
        cm.keymap.of([
          { key: "Tab", run: cm.acceptCompletion },
          { key: "Mod-s", run: () => (this.send(), true) },
          cm.indentWithTab,
          ...cm.defaultKeymap,
          ...cm.historyKeymap,
          ...cm.searchKeymap,
        ]),
        language(data.keywords),
        cm.syntaxHighlighting(cm.classHighlighter),
        cm.autocompletion({
          icons: false,
          // Enter must stay a new line until an entry is chosen with the arrow keys.
          selectOnOpen: false,
          override: [(context) => complete(context, this.data.completions)],
        }),
        cm.EditorState.readOnly.of(data.read_only),
        cm.EditorView.lineWrapping,
        cm.EditorView.contentAttributes.of({ "aria-label": data.label }),
        cm.EditorView.domEventHandlers({ blur: () => void (this.timer && this.send()) }),
        cm.EditorView.updateListener.of((update) => this.changed(update)),
      ],
    });
    this.recover();
  }

  get text() {
    return this.view.state.doc.toString();
  }

  get line() {
    return this.view.state.doc.lineAt(this.view.state.selection.main.head).number;
  }

  /** Send again what was typed here and never confirmed: the page or the server went away. */
  recover() {
    const unsent = JSON.parse(sessionStorage.getItem(this.data.file));
    if (!unsent || unsent.id === this.data.stored || unsent.text === this.text) return;
    Object.assign(this, { base: unsent.base, run: unsent.run });
    this.view.dispatch({ changes: difference(this.text, unsent.text) });
  }

  changed(update) {
    if (update.transactions.some((change) => change.annotation(fromServer))) return;
    if (!update.docChanged && (!update.selectionSet || this.line === this.sentLine)) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), PAUSE_MS);
    if (!update.docChanged) return;
    const { run, base, text } = this;
    this.typing = crypto.randomUUID();
    sessionStorage.setItem(this.data.file, JSON.stringify({ id: this.typing, run, base, text }));
    document.dispatchEvent(new Event("wondersmith-edit"));
  }

  send() {
    clearTimeout(this.timer);
    Object.assign(this, { timer: null, awaited: crypto.randomUUID(), sentLine: this.line });
    const { awaited: id, typing = "", run, base, text, line } = this;
    this.setStateValue("edit", { id, typing, run, base, text, line });
  }

  receive({ data, setStateValue }) {
    Object.assign(this, { data, setStateValue });
    // An answer to older text must not undo what has been typed since.
    if (this.timer || (this.awaited && data.received !== this.awaited)) return;
    Object.assign(this, { awaited: null, base: data.text, run: crypto.randomUUID() });
    sessionStorage.removeItem(data.file);
    const annotations = fromServer.of(true);
    if (data.text !== this.text) {
      this.view.dispatch({ changes: difference(this.text, data.text), annotations });
    }
    const { state } = this.view;
    const underlines = data.problems.map((problem) => underline(state.doc, problem));
    this.view.dispatch(cm.setDiagnostics(state, underlines));
    if (data.jump.id === this.jumped) return;
    this.jumped = data.jump.id;
    const { from } = state.doc.line(Math.min(Math.max(data.jump.line, 1), state.doc.lines));
    const effects = cm.EditorView.scrollIntoView(from, { y: "start", yMargin: 60 });
    this.view.dispatch({ selection: { anchor: from }, effects, annotations });
  }
}

export default function (component) {
  const host = component.parentElement;
  if (!editors.get(host)?.view.dom.isConnected) editors.set(host, new Editor(component));
  editors.get(host).receive(component);
}
