"""The Try page: one piece at a table that is set for it, and all that happens there."""

from dataclasses import replace

import streamlit as st

from wondersmith.dsl.engine.explain import explain
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.app import session, tabletop
from wondersmith.editor.app.display import plain, show_problems, show_stand_ins
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import try_tests
from wondersmith.editor.app.pages.try_table import TableMenus
from wondersmith.editor.playing import markup, words
from wondersmith.editor.playing.changes import changes
from wondersmith.editor.playing.holdings import holdings
from wondersmith.editor.playing.situations import Situation, affordable, plan_for, situations
from wondersmith.editor.playing.table_setup import seat_title
from wondersmith.editor.playing.trial_turn import DECISIONS, TrialTurn
from wondersmith.editor.workspace import catalogue

_NO_MOVE = "Make no move"
_NO_TABLE = (
    "No table was found at which this happens. Set one below, or choose another number of players."
)
#: A list of moves that is longer becomes a menu.
_RADIO = 7


def show() -> None:
    tabletop.style()
    program = session.program()
    if not program.playable_counts:
        show_problems(program.diagnostics)
        return
    setup, outcome = st.columns([2, 3], gap="large")
    if catalogue.listed(program):
        with setup:
            st.subheader("Set a table")
            left, right = st.columns([3, 1])
            with left:
                piece = _choose_piece(program)
            players = right.selectbox(
                "Players", program.playable_counts, key=session.kept("try-players")
            )
            at, situation = _choose_situation(program, piece)
            _show_caveats(piece)
            plan, found = plan_for(program, players, situation)
            if not found:
                st.warning(_NO_TABLE)
            menus = TableMenus(plan.table, f"{session.piece_id(piece)}/{at}")
            plan = replace(plan, table=menus.show())
        with outcome, guarded():
            trial = TrialTurn(plan)
            _show_trial(trial, piece, menus)
            with setup:
                try_tests.offer(trial, piece, situation)
    with setup:
        try_tests.show(program)


def _choose_piece(program: Program) -> Piece:
    chosen = session.chosen(program)
    listed = [*catalogue.listed(program), *filter(None, [chosen])]
    pieces = {catalogue.key_of(piece): piece for piece in listed}
    labels = {key: catalogue.label_of(piece) for key, piece in pieces.items()}
    st.session_state["try-piece"] = catalogue.key_of(chosen or listed[0])
    key = st.selectbox(
        "Piece to try",
        pieces,
        format_func=labels.__getitem__,
        key="try-piece",
        on_change=lambda: session.choose(pieces[st.session_state["try-piece"]]),
    )
    session.choose(pieces[key])
    return pieces[key]


def _choose_situation(program: Program, piece: Piece) -> tuple[int, Situation]:
    every = situations(program, piece)
    if len(every) == 1:
        return 0, every[0]
    labels = [f"{at}. {each.title}" for at, each in enumerate(every, 1)]
    key = session.kept(f"try-situation/{session.piece_id(piece)}")
    at = labels.index(st.selectbox("What to try", labels, key=key))
    return at, every[at]


def _show_caveats(piece: Piece) -> None:
    show_stand_ins([piece])
    for part in piece.walk():
        if part["text"] and not any(each.effects.lines for each in part.walk()):
            message = f"{part.title} is not simulated: it has a text, but no effect that is played."
            st.warning(plain(message), icon=":material/warning:")


def _show_trial(trial: TrialTurn, piece: Piece, menus: TableMenus) -> None:
    table = trial.table
    picture, verdict = st.columns([1, 1 if piece.parts else 2.6], gap="medium")
    with verdict:
        _show_verdict(trial, piece, menus)
        _decide(trial)
    picture.html(markup.face(table.program, piece, holdings(trial.now, 0, 0), "fitted small"))
    if trial.steps:
        st.markdown("##### What happens")
        tabletop.show_story(trial.game.story)
        rows = [
            ["Table" if c.seat is None else seat_title(c.seat, table.seats), *c[1:4]]
            for c in changes(table, trial.before, trial.now, piece)
        ]
        if rows:
            tabletop.show_grid(["Who", "What", "Before", "After"], rows)
        else:
            st.caption("Nothing changes at this table.")
    st.markdown("##### Where your points come from")
    tabletop.show_points(explain(trial.now, 0))


def _show_verdict(trial: TrialTurn, piece: Piece, menus: TableMenus) -> None:
    wish, prospects = trial.plan.wish, trial.prospects()
    if not (wish and prospects):
        return
    first = prospects[0]
    can = any(each.moves for each in prospects if each.action == first.action)
    who = seat_title(wish.seat, trial.table.seats)
    what = words.offer(first, named=first.subject is not piece)
    st.subheader(plain(f"{who} {'can' if can else 'cannot'} {what[:1].lower()}{what[1:]}"))
    tabletop.show_prospects(prospects)
    if not can and (better := affordable(trial.plan)):
        st.button("Give me what I lack", on_click=menus.set_to, args=[better.table])


def _decide(trial: TrialTurn) -> None:
    """Ask for each decision, with the likeliest answer given."""
    for step in range(DECISIONS):
        if (game := trial.game).over:
            return
        seat, (moves, usual) = game.waiting[0], trial.choices()
        options = {f"{at + 1}. {words.imperative(move)}": move for at, move in enumerate(moves)}
        labels = [*options, _NO_MOVE]
        title = plain(f"{seat_title(seat, game.seats)}: {game.prompt}")
        index = moves.index(usual) if usual else len(options)
        # Keyed by what is on offer, so that a choice is forgotten when the table changes it.
        key = f"try-move-{step}-{index}-{'|'.join(labels)}"
        shown = {label: label.split(". ", 1)[-1] for label in labels}
        if len(labels) <= _RADIO:
            escaped = {label: plain(text) for label, text in shown.items()}
            label = st.radio(title, labels, index, escaped.__getitem__, key=key)
        else:
            label = st.selectbox(title, labels, index, shown.__getitem__, key=key)
        if label == _NO_MOVE:
            return
        trial.play(options[label])
