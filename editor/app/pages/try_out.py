"""The Try page: one piece at a table of the designer's making, and the tests that come of it."""

import streamlit as st

from wondersmith.dsl.engine.explain import explain
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.plain import describe
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.english import agree
from wondersmith.editor.app import session, tabletop
from wondersmith.editor.app.display import plain, show_problems, show_stand_ins
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import try_table
from wondersmith.editor.authoring import suite
from wondersmith.editor.playing import words
from wondersmith.editor.playing.holdings import holdings
from wondersmith.editor.playing.table_setup import home_of
from wondersmith.editor.playing.trial_turn import Change, Rehearsal
from wondersmith.editor.workspace import catalogue

_TESTS_FILE = "tests.wonder"
_NO_MOVE = "Make no move"
_IN_PLAY = "A piece that starts in play scores and reacts, but gives nothing for arriving."
#: A turn is followed through so many decisions, and a list this long becomes a menu.
_DECISIONS, _RADIO = 20, 7
_GAMES = 2


def show() -> None:
    tabletop.style()
    program = session.program()
    if not program.playable_counts:
        show_problems(program.diagnostics)
        return
    setup, outcome = st.columns([2, 3], gap="large")
    with setup:
        st.subheader("Set a table")
        left, right = st.columns([3, 1])
        with left:
            piece = _choose_piece(program)
        players = right.selectbox(
            "Players", program.playable_counts, key="try-players", persist_state="session"
        )
        show_stand_ins(filter(None, [piece]))
        arrangement = try_table.arrange(program, players, piece)
    with outcome, guarded():
        rehearsal = Rehearsal(arrangement)
        _rehearse(rehearsal, piece)
        with setup:
            st.subheader("Keep it as a test")
            _offer_test(rehearsal, piece)
    with setup:
        _tests(program)


def _choose_piece(program: Program) -> Piece | None:
    pieces = {catalogue.key_of(p): p for p in catalogue.shelf(program) if home_of(program, p)}
    if not pieces:
        return None
    chosen = session.chosen(program)
    if chosen in pieces.values() and chosen:
        st.session_state["try-piece"] = catalogue.key_of(chosen)
    labels = {key: catalogue.label_of(piece) for key, piece in pieces.items()}
    key = st.selectbox(
        "Piece to try",
        pieces,
        format_func=labels.__getitem__,
        key="try-piece",
        on_change=lambda: session.choose(pieces[st.session_state["try-piece"]]),
    )
    return pieces[key]


def _rehearse(rehearsal: Rehearsal, piece: Piece | None) -> None:
    program = rehearsal.game.program
    prospects = rehearsal.prospects(piece) if piece else []
    if piece and prospects:
        picture, verdict = st.columns([1, 2.6], gap="medium")
        picture.html(tabletop.face(program, piece))
        with verdict:
            first = prospects[0].action
            can = any(each.moves for each in prospects if each.action == first)
            st.subheader(plain(f"You {'can' if can else 'cannot'} {first.replace('_', ' ')} it"))
            tabletop.show_prospects(prospects)
            if not can and (lacking := prospects[0].lacking):
                wish = rehearsal.arrangement, piece, lacking
                st.button("Give me what I lack", on_click=try_table.provide, args=wish)
        offered = [move for each in prospects for move in each.moves]
        _decide(rehearsal, offered, look_first=not can)
    else:
        if piece:
            st.html(tabletop.face(program, piece, holdings(rehearsal.before, 0, 0), "fitted small"))
            st.caption(_IN_PLAY, text_alignment="center")
        _decide(rehearsal, [], look_first=False)
    if rehearsal.made:
        st.markdown("##### What happens")
        tabletop.show_story(rehearsal.game.story)
        if changes := rehearsal.changes():
            rows = (
                [try_table.seat_title(c.seat, rehearsal.game.seats), c.title, *_cells(c)]
                for c in changes
            )
            tabletop.show_grid(["Who", "What", "Before", "After"], rows)
    st.markdown("##### Where your points come from")
    tabletop.show_points(explain(rehearsal.now, 0))


def _cells(change: Change) -> list[str]:
    """Before and after. Of a pile, only what came and went."""
    before, after = change.difference
    if (before, after) == (change.before, change.after):
        return [describe(before), describe(after)]
    moved = (("with", after), ("without", before))
    return [
        agree(f"{len(change.before)} piece(s)"),
        "; ".join(f"{word} {describe(pieces)}" for word, pieces in moved if pieces),
    ]


def _decide(rehearsal: Rehearsal, offered: list[Move], *, look_first: bool) -> None:
    """Ask for each decision of the turn. `offered` stands for seat 0's moves in the first."""
    game = rehearsal.game
    for step in range(_DECISIONS):
        if game.over:
            return
        seat = game.waiting[0]
        moves = offered if offered and not step and seat == 0 else game.moves(seat)
        options = {f"{at + 1}. {words.imperative(move)}": move for at, move in enumerate(moves)}
        labels = [*options, _NO_MOVE]
        who = try_table.seat_title(seat, game.seats)
        title = "Your move" if not step and seat == 0 else plain(f"{who}: {game.prompt}")
        # Keyed by what is on offer, so that a choice is forgotten when the table changes it.
        key = f"try-move-{step}-{'|'.join(labels)}"
        index = len(options) if look_first and not step else 0
        shown = {label: label.split(". ", 1)[-1] for label in labels}
        if len(labels) <= _RADIO:
            escaped = {label: plain(text) for label, text in shown.items()}
            label = st.radio(title, labels, index, escaped.__getitem__, key=key)
        else:
            label = st.selectbox(title, labels, index, shown.__getitem__, key=key)
        if label == _NO_MOVE:
            return
        rehearsal.play(options[label])


def _offer_test(rehearsal: Rehearsal, piece: Piece | None) -> None:
    project = session.project()
    usual = rehearsal.title(piece)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of the test", placeholder=usual, key="try-name", max_chars=200)
        store = project.store
        barred = store.read_only or (store.single and store.path.suffix.lower() == ".json")
        hint = "Tests are saved in a .wonder file of your own pack." if barred else None
        save = st.button("Save as a test", type="primary", disabled=barred, help=hint)
    name = rehearsal.unused_name(" ".join(name.split()) or usual)
    text = rehearsal.scenario(name, piece)
    with st.expander("The test as text"):
        st.code(text, language=None, wrap_lines=True)
    if save:
        outcome = project.append(_TESTS_FILE, text, label=f"Added the test '{name}'")
        st.session_state.pop("try-results", None)
        session.report(outcome, f"Saved the test '{name}'")
        st.rerun()


def _tests(program: Program) -> None:
    if st.button("Run all tests", icon=":material/checklist:"):
        trials = suite.scenarios(program, [session.project().reference])
        games, bar = suite.random_games(program, _GAMES), st.progress(0.0)
        results = []
        for done, run in enumerate((*trials, *games), 1):
            results.append(run())
            bar.progress(done / (len(trials) + len(games)))
        bar.empty()
        st.session_state["try-results"] = program, len(trials), results
    tested, scenarios, results = st.session_state.get("try-results", (None, 0, []))
    if tested is not program:
        return
    counted = agree(f"{scenarios} test(s) and {len(results) - scenarios} random game(s)")
    failed = [result for result in results if not result.passed]
    if not failed:
        st.success(f"All passed: {counted}.", icon=":material/check_circle:")
        return
    st.markdown(f"**{len(failed)} failed**, of {counted}.")
    for at, result in enumerate(suite.distinct_failures(results)):
        with st.expander(plain(result.name), expanded=at < 3, icon=":material/cancel:"):
            for failure in result.failures:
                st.code(failure.place.source.strip(), language=None, wrap_lines=True)
                show_problems([failure])
            if result.story:
                st.caption("What led there")
                tabletop.show_story(result.story[-suite.EVENTS :])
