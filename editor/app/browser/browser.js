// The browser's half of __init__.py. It listens once, and is called with the data of each run.
const NAME_MS = 30; // Until the face follows a name.
const FINISHED_MS = 2500; // Until a name counts as finished without Enter.
const COMMIT_MS = 500; // Until a number or a longer text does.
const QUIET_MS = 250;
const WORTH_MS = 150;
const MOST_MS = 15000;

const app = () => document.querySelector('[data-testid="stApp"]');
const running = () => ["running", "rerunRequested"].includes(app()?.dataset.testScriptState);
const sleep = (ms) => new Promise((resume) => setTimeout(resume, ms));
const nameKey = (box) => box.closest?.('[class*="st-key-name-"]')?.className.match(/name-\d+/)[0];

function pressEnter(box) {
  const keys = { key: "Enter", code: "Enter", ctrlKey: box.matches("textarea"), bubbles: true };
  if (document.activeElement === box) box.dispatchEvent(new KeyboardEvent("keydown", keys));
}

class Tab {
  lastBusy = 0;
  edits = 0;
  lastTyped = new WeakMap();

  constructor() {
    const on = (type, listener) => document.addEventListener(type, listener.bind(this), true);
    for (const type of ["input", "keydown", "focusout"]) on(type, this.touch);
    on("input", this.typed);
    for (const type of ["keydown", "beforeinput", "focusout"]) on(type, this.retype);
    on("wondersmith-edit", this.showUnsent);
    on("focusout", this.leftName);
    on("keydown", (event) => event.key === "Enter" && this.leftName(event));
    on("click", this.holdNavigation);
    this.keepHistoryShort();
    this.startDownloads();
    this.followLinks();
    this.followWorth();
  }

  receive({ data, setStateValue }) {
    Object.assign(this, { data, setStateValue });
    history.replaceState(history.state, "", `${location.pathname}?tab=${data.tab}`);
    for (const [file, id] of Object.entries(data.stored)) {
      if (JSON.parse(sessionStorage.getItem(file))?.id === id) sessionStorage.removeItem(file);
    }
  }

  /** Streamlit adds an entry for every change of the query, which Back would have to go through. */
  keepHistoryShort() {
    const push = history.pushState.bind(history);
    history.pushState = (state, unused, url) => {
      const { pathname } = new URL(url, location.href);
      const change = pathname === location.pathname ? history.replaceState.bind(history) : push;
      change(state, unused, `${pathname}?tab=${this.data.tab}`);
    };
  }

  /** The file of downloads.py is ready: its button is clicked, once. */
  startDownloads() {
    const started = new Set();
    new MutationObserver(() => {
      const button = document.querySelector('[class*="st-key-ready-"] button:enabled');
      const key = button?.closest('[class*="st-key-ready-"]').className.match(/ready-\d+/)[0];
      if (!key || started.has(key)) return;
      started.add(key);
      button.click();
    }).observe(document.body, { subtree: true, childList: true });
  }

  /** The link of `follow_link` is clicked, once. */
  followLinks() {
    let followed;
    new MutationObserver(() => {
      const link = document.querySelector(".st-key-next-page a");
      if (link !== followed) (followed = link)?.click();
    }).observe(document.body, { subtree: true, childList: true });
  }

  /** Fills the box of author_worth.py, until its figure is final. */
  async followWorth() {
    for (; ; await sleep(WORTH_MS)) {
      const box = document.querySelector('.live-worth:not([data-last="true"])');
      if (!box || document.hidden) continue;
      const reply = await fetch(`/worth/${box.dataset.id}`).then((r) => r.json(), () => null);
      if (reply) [box.innerHTML, box.dataset.last] = [reply.html, reply.last];
    }
  }

  touch() {
    this.lastBusy = performance.now();
  }

  /** Wait until all that was done so far has been answered. */
  async answered() {
    const busy = () => running() || performance.now() - this.lastBusy < QUIET_MS;
    for (const start = performance.now(); busy() && performance.now() - start < MOST_MS; ) {
      if (running()) this.touch();
      await sleep(20);
    }
  }

  async typed({ target: box }) {
    if (!box.closest?.(".st-key-form") || box.role === "combobox") return;
    const edit = this.markUnsent();
    const isLatest = () => edit === this.edits;
    if (box.type === "text") this.lastTyped.set(box, [box.value, box.selectionEnd]);
    if (nameKey(box)) {
      clearTimeout(this.nameTimer);
      this.nameTimer = setTimeout(() => this.sendName({ key: nameKey(box), text: box.value }), NAME_MS);
      sleep(FINISHED_MS)
        .then(() => this.answered())
        .then(() => isLatest() && box.value === this.data.freeName && pressEnter(box));
    } else if (box.matches("textarea, [type=number]")) {
      await sleep(COMMIT_MS);
      const incomplete = () => !box.checkValidity() || (box.type === "number" && !box.value);
      if (isLatest() && !incomplete()) pressEnter(box);
      while (isLatest() && box.isConnected && incomplete()) await sleep(QUIET_MS);
      this.touch();
    }
    await this.answered();
    this.retype({ target: box });
    await this.markSent(edit);
  }

  /** On a busy computer, Streamlit may put a box back to its last text but one. We never do. */
  retype({ target: box }) {
    const [text, caret] = this.lastTyped.get(box) ?? [box.value];
    if (box.value === text || !box.isConnected) return;
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(box, text);
    box.setSelectionRange(caret, caret);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  sendName(typing) {
    this.naming = Boolean(typing);
    this.setStateValue("typing", typing);
  }

  leftName({ target }) {
    if (!nameKey(target)) return;
    clearTimeout(this.nameTimer);
    if (this.naming) this.sendName(null);
  }

  /** The style sheet hides "Saved" from the first key until its answer. */
  markUnsent() {
    document.body.dataset.unsent = "";
    return ++this.edits;
  }

  async markSent(edit) {
    await this.answered();
    if (edit === this.edits) delete document.body.dataset.unsent;
  }

  showUnsent() {
    this.touch();
    this.markSent(this.markUnsent());
  }

  /** Streamlit forgets what a page's widgets hold when a move to another overtakes their run. */
  async holdNavigation(event) {
    const link = event.target.closest?.('[data-testid="stTopNavLink"]');
    if (!link || !event.isTrusted || !document.querySelector(".st-key-form, .st-key-preview")) return;
    event.preventDefault();
    event.stopPropagation();
    await this.answered();
    link.click();
  }
}

export default function (component) {
  (window.wondersmithTab ??= new Tab()).receive(component);
}
