// The server draws the page and judges every move. This puts its parts in place and sends taps.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

const SILENCE_MS = 25_000; // The server speaks every ten seconds.
const RETRY_MS = 1_000;
const SETTLE_MS = 400;
const REPLACED = 4000;

const players = document.body.dataset.players.split(" ").filter(Boolean).map(Number);
const shared = players.length > 1;
const dialog = $("#piece");
const title = document.title;

let viewer = shared ? null : (players[0] ?? null);
let facts = { people: [], remarks: {} };
let socket, timer, noticeTimer;
let renaming = false;
let justMoved = false;
let turnShownAt = 0;
let openPiece = "";

// Hearing from the server

function connect() {
  hangUp();
  const address = new URL(viewer === null ? "live" : `live?player=${viewer}`, document.baseURI);
  address.protocol = address.protocol.replace("http", "ws");
  socket = new WebSocket(address);
  timer = setTimeout(lost, SILENCE_MS);
  socket.onmessage = ({ data }) => {
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE_MS);
    say($("#connection"), "");
    show(JSON.parse(data));
  };
  socket.onclose = ({ code }) => {
    if (code !== REPLACED) return lost();
    hangUp();
    say($("#connection"), "This link is open in too many places. Reload to use it here.");
  };
}

function hangUp() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
}

function lost() {
  hangUp();
  say($("#connection"), "No connection to the host. Trying again; nothing is lost.");
  timer = setTimeout(connect, RETRY_MS);
}

function show({ parts, ...news }) {
  const advanced = news.decision !== facts.decision;
  facts = news;
  for (const [id, html] of Object.entries(parts)) replace(document.getElementById(id), html);
  if (!players.length) return;

  const me = facts.people.find((each) => each.player === viewer);
  if (justMoved && (advanced || "turn" in parts)) {
    justMoved = false;
    scrollTo(0, 0);
    if (shared && !me.thinking && facts.people.some((each) => each.thinking)) return lookAs(null);
  }
  document.title = (facts.people.some((each) => each.thinking) ? "Your move · " : "") + title;
  $("#game").hidden = !me;
  $("#handover").hidden = Boolean(me);
  if (!me) return showHandover();
  $("#naming").hidden = me.named && !renaming;
  if ("turn" in parts) {
    turnShownAt = performance.now();
    showMoves();
  }
  showRemarks();
}

function replace(place, html) {
  const open = $$("details[open]", place).map((each) => each.id);
  place.innerHTML = html;
  for (const each of $$("details", place)) each.open = open.includes(each.id);
}

function say(place, text) {
  place.textContent = text;
  place.hidden = !text;
}

function notify(text) {
  (dialog?.open ? dialog : document.body).append($("#notice"));
  say($("#notice"), text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => say($("#notice"), ""), 6_000);
}

// Telling the server

let lastSent = Promise.resolve();

/** Whether it was done. Commands go in order, and each is sent until it is answered: twice is safe. */
function send(command) {
  const body = JSON.stringify({ player: viewer, ...command });
  return (lastSent = lastSent.then(async () => {
    for (;;) {
      try {
        const signal = AbortSignal.timeout(SILENCE_MS);
        const response = await fetch("do", { method: "POST", body, signal, keepalive: true });
        // A tunnel answers for a host that is down.
        if (![429, 502, 503, 504].includes(response.status)) {
          if (!response.ok) notify(await response.text());
          return response.ok;
        }
      } catch {
        // The line at the top of the page tells of a lost connection.
      }
      await new Promise((done) => setTimeout(done, RETRY_MS));
    }
  }));
}

async function play(button) {
  // The second half of a double tap must not land on the next turn's move.
  if (!dialog.open && performance.now() - turnShownAt < SETTLE_MS) return;
  const { decision, seat, move } = button.dataset;
  closePiece();
  $("#turn").inert = justMoved = true;
  if (!(await send({ do: "play", decision: +decision, seat: +seat, move: +move }))) justMoved = false;
  $("#turn").inert = false;
}

const pieceOf = (text) => (text === "" ? null : Number(text));

// A piece, close up

function showPiece(source) {
  openPiece = source.dataset.piece;
  const face = $("#piece-face");
  if (source.matches(".marked")) {
    const copy = document.createElement("div");
    copy.className = "marked";
    copy.append(...source.cloneNode(true).childNodes);
    face.replaceChildren(copy);
  } else if (openPiece) {
    const image = Object.assign(new Image(), { src: `faces/${openPiece}`, className: "face" });
    face.replaceChildren(Object.assign(image, { alt: source.textContent }));
  } else {
    face.replaceChildren();
  }
  dialog.classList.toggle("wide", source.matches(".marked") && source.offsetWidth > source.offsetHeight);
  $("#piece-title").textContent = source.dataset.title;
  $("#noting").note.value = savedNote();
  $("#noting output").value = "";
  dialog.showModal();
  showMoves();
}

function showMoves() {
  const moves = dialog.open && $(`#turn template[data-for="${openPiece}"]`);
  $("#piece-moves").replaceChildren(moves ? moves.content.cloneNode(true) : "");
}

const savedNote = () => facts.remarks[openPiece]?.[0] ?? "";

async function saveNote() {
  const [piece, note] = [openPiece, $("#noting").note.value.trim()];
  if (note === savedNote()) return;
  $("#noting output").value = "Saving…";
  const saved = await send({ do: "remark", piece: pieceOf(piece), note });
  if (piece === openPiece) $("#noting output").value = saved ? "Saved" : "Not saved";
}

function closePiece() {
  if (!dialog.open) return;
  saveNote();
  dialog.close();
}

function showRemarks() {
  for (const stars of $$(".stars")) {
    const [note, rating] = facts.remarks[stars.dataset.rated] ?? [];
    for (const star of stars.children) {
      star.classList.toggle("lit", star.dataset.rating <= rating);
      star.setAttribute("aria-pressed", Number(star.dataset.rating) === rating);
    }
    stars.nextElementSibling.textContent = note || "Add a note";
  }
}

// One screen for several people

function lookAs(player) {
  closePiece();
  viewer = player;
  renaming = justMoved = false;
  $("#naming").reset();
  $("#game").hidden = true;
  const places = "#turn, #news, #cities, #story, #piece-face, #piece-moves, #handover .moves";
  for (const place of $$(places)) place.replaceChildren();
  connect();
}

function showHandover() {
  const buttons = facts.people.map(({ player, name, thinking }) => {
    const button = document.createElement("button");
    button.textContent = `I am ${name}`;
    button.className = thinking ? "primary" : "";
    button.dataset.lookAs = player;
    return button;
  });
  const place = $("#handover .moves");
  const same = buttons.every((each, at) => each.isEqualNode(place.children[at] ?? null));
  if (!same) place.replaceChildren(...buttons);
}

async function showSharedLink(form) {
  const ticked = new URLSearchParams(new FormData(form));
  const place = $("#sharing li");
  place.hidden = true;
  if (ticked.getAll("player").length < 2) return;
  const { link, code } = await (await fetch(`shared?${ticked}`)).json();
  $("img", place).src = code;
  $("input", place).value = $("a", place).href = link;
  place.hidden = false;
}

// What a tap does

const TAPS = {
  "[data-move]": play,
  "[data-piece]": showPiece,
  "[data-rating]": ({ dataset, parentElement }) =>
    send({ do: "remark", piece: pieceOf(parentElement.dataset.rated), rating: +dataset.rating }),
  "[data-hand-over]": ({ dataset }) =>
    send({ do: "hand_over", player: +dataset.handOver, to_bot: dataset.toBot === "yes" }),
  "[data-look-as]": ({ dataset }) => lookAs(+dataset.lookAs),
  "input[readonly]": (input) => input.select(),
  "#pass": () => lookAs(null),
  "#close": closePiece,
  "#rename": () => {
    renaming = true;
    $("#naming").hidden = false;
    $("#naming input").focus();
  },
};

document.addEventListener("click", ({ target }) => {
  for (const [selector, act] of Object.entries(TAPS)) {
    const found = target.closest(selector);
    if (found) return act(found);
  }
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches("[role=button]") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  event.target.click();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target.id === "noting") return saveNote();
  renaming = false;
  send({ do: "rename", name: $("#naming input").value });
});

$("#sharing")?.addEventListener("change", ({ target }) => showSharedLink(target.form));
$("#noting")?.addEventListener("input", () => {
  $("#noting output").value = "";
});
dialog?.addEventListener("cancel", saveNote);
dialog?.addEventListener("pointerdown", ({ target, offsetX: x, offsetY: y }) => {
  const outside = x < 0 || y < 0 || x > dialog.offsetWidth || y > dialog.offsetHeight;
  if (target === dialog && outside) dialog.addEventListener("click", closePiece, { once: true });
});

// A phone that sleeps drops its connection without a word.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) connect();
  else if (dialog?.open) saveNote();
});

connect();
