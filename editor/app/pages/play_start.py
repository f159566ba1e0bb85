"""How a game on the Play page begins: newly dealt, from a saved file, or where it was left."""

import random
from contextlib import closing, suppress
from pathlib import Path

import streamlit as st

from wondersmith.dsl import limits
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import listing
from wondersmith.dsl.loader import load
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.sources import built_in_names
from wondersmith.dsl.storage.files import read_bytes, write_atomically
from wondersmith.editor.app import session
from wondersmith.editor.app.display import show_problems, show_stand_ins
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import play_friends
from wondersmith.editor.bots import training
from wondersmith.editor.bots.players import BOTS
from wondersmith.editor.playing.human_game import YOU, HumanGame, can_be_dealt, seed_that_deals
from wondersmith.editor.playing.table_setup import hands, home_of
from wondersmith.editor.workspace import catalogue

_OPPONENTS = "strong"
_ABOUT_BOTS = "A greedy bot takes the most points that it can at once. A strong one has practised."
_ABOUT_DEALING = (
    "A card comes in your first hand of its Age, and a board is yours from the start. A piece that"
    " is found, such as an island, is among the first that you choose from, whatever its level."
)
_UNPRACTISED = (
    "The bots have not practised with the pack as it is now. They see what a new piece gives at"
    " once, but may misjudge what it gives later."
)


def show() -> None:
    alone, together = st.columns([3, 2], gap="large")
    with alone:
        with guarded():
            st.subheader("Play against bots")
            _new_game()
        with guarded():
            st.subheader("Replay or carry on")
            _saved_game()
    with together, guarded():
        st.subheader("Play with friends")
        if packs := st.session_state.get("play-packs"):
            play_friends.show(packs, st.session_state.get("play-players"), _bot())


def _last_game() -> Path | None:
    store = session.project().store
    return None if store.read_only else store.private / "last-game.json"


def keep(human_game: HumanGame) -> None:
    """For the tab's next reload, and as the pack's last game. A failure must not stop play."""
    record = human_game.record(_record_file().parent)
    session.remember("game", record)
    if path := _last_game():
        with suppress(OSError):
            write_atomically(path, record)


def current() -> HumanGame | None:
    """The tab's game, which is played up to where it was after a reload."""
    if "human_game" not in st.session_state and (record := session.recall("game")):
        session.remember("game", None)  # One that no longer opens is reported once.
        resumed, _ = HumanGame.resumed(record.encode(), _record_file(), _bot())
        st.session_state["human_game"] = resumed
        session.remember("game", record)
    human_game: HumanGame | None = st.session_state.get("human_game")
    return human_game


def leave() -> None:
    st.session_state.pop("human_game", None)
    session.remember("game", None)


def _record_file() -> Path:
    return _last_game() or session.home().folder / "game.json"


def _program() -> Program | None:
    project = session.project()
    titles = {project.reference: project.name} | {name: name for name in built_in_names()}
    st.session_state.setdefault(session.kept("play-packs"), [project.reference])
    packs = st.multiselect(
        "Packs",
        titles,
        None,
        titles.__getitem__,
        key=session.kept("play-packs"),
        help="Each brings the packs that it uses.",
    )
    if not packs:
        st.info("Choose at least one pack.")
        return None
    if packs == [project.reference]:
        return session.program()
    version = packs, project.saved()
    if st.session_state.get("play-program", [None])[0] != version:
        st.session_state["play-program"] = version, load(*packs)
    program: Program = st.session_state["play-program"][1]
    return program


def _new_game() -> None:
    if (program := _program()) is None:
        return
    if not program.playable_counts:
        show_problems(program.diagnostics)
        return
    show_stand_ins(program.pieces)
    with st.container(horizontal=True):
        players = st.selectbox("Players", program.playable_counts, key=session.kept("play-players"))
        st.session_state.setdefault(session.kept("play-bot"), _OPPONENTS)
        st.selectbox("Bots", BOTS, key=session.kept("play-bot"), help=_ABOUT_BOTS)
        seed = st.number_input(
            "Seed",
            0,
            limits.NUMBER,
            None,
            key="play-seed",
            placeholder="Any",
            help="The same seed gives the same deal.",
        )
    pieces = [piece for piece in catalogue.listed(program) if can_be_dealt(program, piece)]
    labels = {catalogue.key_of(piece): catalogue.label_of(piece) for piece in pieces}
    chosen = session.chosen(program)
    key = st.selectbox(
        "Deal me this piece",
        labels,
        pieces.index(chosen) if chosen and chosen in pieces else None,
        labels.__getitem__,
        placeholder="Leave it to chance",
        help=_ABOUT_DEALING,
    )
    if st.button("Start the game", type="primary", icon=":material/play_arrow:"):
        seed = random.randrange(100_000) if seed is None else seed
        with st.spinner("Dealing, and getting the bots ready", show_time=True):
            piece = catalogue.find(program, key) if key else None
            _deal(program, players, seed, piece)
    if _bot() == "strong" and not training.known(program):
        _offer_practice(program)


def _deal(program: Program, players: int, seed: int, piece: Piece | None) -> None:
    home = home_of(program, piece) if piece else None
    if piece and home and home.private and home.pile:
        # What such a pile is dealt depends on how the game goes, so no seed can promise it.
        table = Game(program, players, seed).table()
        table["players"][YOU].setdefault(home.name, []).append(piece.title)
        game = Game.from_table(program, table, narrate=True)
        session.notify(
            f"{piece.title} will be on offer when you first choose among {piece.kind.plural}."
        )
    else:
        seed = seed_that_deals(program, players, piece, seed) if piece else seed
        game = Game(program, players, seed, narrate=True)
    _begin(HumanGame(game, _bot()), piece if home in hands(program) else None)


def _offer_practice(program: Program) -> None:
    st.caption(_UNPRACTISED)
    if st.button("Let them practise first", icon=":material/school:"):
        bar = st.progress(0.0, "Practising")
        with closing(training.lesson(program)) as lesson:
            for done, total, _ in lesson:
                bar.progress(done / (total or 1), f"Practising: {done} of {total} games")
        session.notify("The bots have practised with this pack.")
        st.rerun()


def _bot() -> str:
    return str(st.session_state.get(session.kept("play-bot"), _OPPONENTS))


def _saved_game() -> None:
    path = _last_game()
    if path and path.is_file() and st.button("Carry on the last game", icon=":material/history:"):
        _resume(read_bytes(path), path)
    upload = st.file_uploader("A saved game", ["json", "jsonl", "record"], max_upload_size=10)
    if upload:
        _resume(upload.getvalue(), session.home().folder / Path(upload.name).name)


def _resume(record: bytes, file: Path) -> None:
    human_game, replay = HumanGame.resumed(record, file, _bot())
    if replay.parting:
        session.notify(replay.parting.message)
    elif replay.changed:
        session.notify(f"Changed since this game was played: {listing(replay.changed)}.")
    _begin(human_game)


def _begin(human_game: HumanGame, awaited: Piece | None = None) -> None:
    """`awaited` is a piece that has been promised, and may take some turns to come."""
    st.session_state["human_game"] = human_game
    session.remember("awaited", catalogue.key_of(awaited) if awaited else "")
    session.remember("arrival", None)
    # The pack's last game gives way only at the first move.
    session.remember("game", human_game.record(_record_file().parent))
    st.rerun()
