"""The Play page: a whole game against bots."""

import streamlit as st

from wondersmith.dsl.engine.explain import explain
from wondersmith.dsl.engine.explain.moves import Prospect
from wondersmith.dsl.program.pieces import Piece
from wondersmith.editor.app import session, tabletop
from wondersmith.editor.app.display import plain
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import play_start
from wondersmith.editor.playing import markup, words
from wondersmith.editor.playing.choices import Choices, Option
from wondersmith.editor.playing.holdings import Holdings, holdings
from wondersmith.editor.playing.human_game import YOU, HumanGame
from wondersmith.editor.playing.table_setup import seat_title
from wondersmith.editor.workspace import catalogue

#: The fewest and the most faces in a row.
_NARROW, _WIDE = 7, 9
#: The most moves that are buttons, beyond which they are a menu.
_BUTTONS = 16


def show() -> None:
    tabletop.style()
    human_game = None
    with guarded():
        human_game = play_start.current()
    if human_game is None:
        play_start.show()
        return
    game = human_game.game
    _bar(human_game)
    if game.over:
        _result(human_game)
        _seats(human_game, shown=[])
    else:
        _decision(human_game)
    with st.expander("The whole game so far"):
        st.caption(plain(words.heading(game)))
        tabletop.show_story(human_game.story, yours=words.openings(game, YOU))
    if remark := words.provisional_note(game.program):
        st.caption(plain(remark))


def _bar(human_game: HumanGame) -> None:
    game = human_game.game
    title = words.outcome(game) if game.over else words.moment(game) or "Your turn"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(title), width="stretch")
        _skipping(human_game)
        for label, icon, step in (("Undo", "undo", -1), ("Redo", "redo", 1)):
            wanted = human_game.step + step
            st.button(
                label,
                key=f"play-{icon}",
                icon=f":material/{icon}:",
                disabled=not 0 <= wanted <= human_game.steps,
                on_click=_go_to,
                args=[human_game, wanted],
            )
        st.download_button(
            "Save game", human_game.record, "game.json", "application/json", icon=":material/save:"
        )
        st.button("New game", on_click=play_start.leave)
    if human_game.steps and (game.over or human_game.step < human_game.steps):
        st.session_state["play-step"] = human_game.step
        st.slider(
            "Replay: your decisions so far",
            0,
            human_game.steps,
            key="play-step",
            on_change=lambda: _go_to(human_game, st.session_state["play-step"]),
        )
    now = session.project().saved().fingerprints()
    if any(now.get(name, then) != then for name, then in game.program.fingerprints().items()):
        st.info("The pack has changed since this game began. A new game will use the changes.")
    lines = [each for each in human_game.announcements if not each.startswith(title)]
    if lines and not game.over:
        tabletop.show_story([" ".join(lines)], "announced")


def _go_to(human_game: HumanGame, step: int) -> None:
    human_game.go_to(step)
    play_start.keep(human_game)


def _skipping(human_game: HumanGame) -> None:
    """The bot takes the person's seat up to the promised piece; once that has come, to the end."""
    if human_game.game.over:
        return
    awaited = catalogue.find(human_game.game.program, session.recall("awaited", ""))
    arrival: int | None = session.recall("arrival")
    if arrival is None and _offers(human_game, awaited):
        session.remember("arrival", arrival := human_game.step)
    if arrival is not None and human_game.step >= arrival:
        awaited = None
    label = plain(f"Skip to {awaited.title}") if awaited else "Skip to the end"
    why = "The bot plays for you until then. Each of its moves can be undone."
    if not st.button(label, f"skip-{human_game.step}", why, icon=":material/fast_forward:"):
        return
    start = human_game.step
    with st.spinner("Playing"):
        while not (human_game.game.over or _offers(human_game, awaited)):
            human_game.play(human_game.towards(awaited) if awaited else human_game.suggestion())
    if awaited and human_game.game.over:
        human_game.go_to(start)
        session.remember("awaited", "")
        session.notify(f"The bot never came to {awaited.title}, so the game is where you left it.")
    st.session_state["play-selected"] = awaited
    play_start.keep(human_game)
    st.rerun()


def _offers(human_game: HumanGame, piece: Piece | None) -> bool:
    moves = human_game.game.moves(human_game.seat) if piece else []
    return any(each is piece for move in moves for each in move.picks.values())


def _result(human_game: HumanGame) -> None:
    sheet, points = st.columns([max(human_game.game.seats, 3), 3], gap="large")
    with sheet:
        st.markdown("##### Score sheet")
        you = f"{human_game.game.ask('label', YOU)} (you)"
        st.html(markup.score_sheet(human_game.game, {YOU: you}))
        tabletop.show_story(human_game.news[-12:], "news", words.openings(human_game.game, YOU))
    with points:
        st.markdown("##### Where your points come from")
        tabletop.show_points(explain(human_game.game, YOU))


def _decision(human_game: HumanGame) -> None:
    """The moves stand beside the pieces that they play, or else beside one's board."""
    game, seat = human_game.game, human_game.seat
    middle, choices = holdings(game, None, YOU), Choices(game, seat, YOU)
    table, side = st.columns([3, 1], gap="medium")
    with table:
        tabletop.show_holdings(game.program, Holdings(keyed=middle.keyed))
        selected = choices.hand[_hand(human_game, choices.hand)] if choices.hand else []
        if board := choices.board:
            st.html(markup.face(game.program, board, choices.own, "fitted", choices.numbered))
        if news := human_game.news:
            tabletop.show_story(news, "news", words.openings(game, YOU))
        tabletop.show_holdings(game.program, Holdings(displayed=middle.displayed))
        _seats(human_game, shown=choices.shown)
    with side, st.container(key="moves"):
        st.markdown(f"**{plain(choices.prompt)}**")
        tabletop.show_holdings(game.program, choices.figures)
        _moves(human_game, choices.options([*selected, *choices.others]))
        if barred := [each for each in selected if not each.moves]:
            tabletop.show_prospects(barred, places=False)
        _why_not([each for each in choices.others if not each.moves])


def _why_not(barred: list[Prospect]) -> None:
    if barred:
        with st.expander("Why not the others?"):
            tabletop.show_prospects(barred, places=False, named=True)


def _hand(human_game: HumanGame, faces: dict[Piece, list[Prospect]]) -> Piece:
    pieces, key = [*faces], "play-selected"
    selected = st.session_state.get(key) if st.session_state.get(key) in faces else None
    wanted = session.chosen(human_game.game.program)
    buildable = (piece for piece in pieces if faces[piece][0].moves)
    selected = selected or (wanted if wanted in faces else next(buildable, pieces[0]))
    across = min(max(len(pieces), _NARROW), _WIDE)
    for start in range(0, len(pieces), across):
        row = zip(pieces[start:], st.columns(across, gap="xsmall"), strict=False)
        for at, (piece, column) in enumerate(row, start):
            first = faces[piece][0]
            style = f"{'selected' * (piece is selected)} {'barred' * (not first.moves)}"
            with column, st.container(key=f"held-{at}"):
                st.html(markup.face(human_game.game.program, piece, style=style))
                st.button(
                    plain(words.price_tag(first)),
                    key=f"pick-{at}",
                    type="tertiary",
                    width="stretch",
                    on_click=st.session_state.__setitem__,
                    args=[key, piece],
                )
    assert selected
    return selected


def _moves(human_game: HumanGame, options: list[Option]) -> None:
    # Keyed by the step, so that a second click on a stale button does not make a second move.
    key = f"move-{human_game.step}"
    chosen = None
    if len(options) > _BUTTONS:
        labels = [f"{each.number}. " * bool(each.number) + each.label for each in options]
        at = st.selectbox("Move", range(len(options)), format_func=labels.__getitem__, key=key)
        st.caption(plain(" ".join(options[at].remarks)))
        if st.button("Make this move", key=f"{key}-0", type="primary"):
            chosen = options[at].move
    else:
        for at, option in enumerate(options):
            label = plain(option.label)
            if option.number:
                label = f":primary-background[**{option.number}**] {label}"
            label += "".join(f"  \n:small[:gray[{plain(says)}]]" for says in option.remarks)
            chosen = option.move if st.button(label, f"{key}-{at}", width="stretch") else chosen
    if st.button("Let the bot choose", key=f"bot-{key}", type="tertiary", icon=":material/casino:"):
        chosen = human_game.suggestion()
    if chosen:
        human_game.play(chosen)
        play_start.keep(human_game)
        st.rerun()


def _seats(human_game: HumanGame, shown: list[Piece]) -> None:
    game = human_game.game
    near = [*dict.fromkeys([1 % game.seats, YOU, game.seats - 1])]
    far = [seat for seat in range(game.seats) if seat not in near]
    _row_of_seats(human_game, near, shown)
    if far:
        with st.expander("The other players"):
            for start in range(0, len(far), 3):
                _row_of_seats(human_game, far[start : start + 3], [])
    middle = holdings(game, None, YOU)
    middle.keyed, middle.displayed = {}, {}
    tabletop.show_holdings(game.program, middle)


def _row_of_seats(human_game: HumanGame, seats: list[int], shown: list[Piece]) -> None:
    game = human_game.game
    for seat, column in zip(seats, st.columns(3), strict=False):
        held = holdings(game, seat, YOU, points=True)
        with column:
            label = game.ask("label", seat)
            st.markdown(f"**{seat_title(seat, game.seats)}** · {plain(label)}")
            if note := words.allegiance(game, seat, YOU):
                st.caption(plain(note))
            tabletop.show_holdings(
                game.program, held.without(shown) if seat == human_game.seat else held
            )
