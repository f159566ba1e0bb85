"""The menus that set a table on the Try page, made from the packs' own variables."""

import re
from typing import Any

import streamlit as st

from wondersmith.dsl import limits
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.plain import bag_text
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, TEXT, TRUTH
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain
from wondersmith.editor.playing.table_setup import Arrangement, Spot, hands, home_of, spots
from wondersmith.editor.workspace import catalogue


def seat_title(seat: int, seats: int) -> str:
    sides = {1: "Left neighbour", seats - 1: "Right neighbour"} if seats > 2 else {1: "Opponent"}
    return (sides | {0: "You"}).get(seat, f"Seat {seat}")


def arrange(program: Program, players: int, piece: Piece | None) -> Arrangement:
    """Each piece has a table of its own, which is remembered while the tab is open."""
    table = Arrangement.around(program, players, piece)
    if piece:
        _put_in_play(table, piece)
    prefix = _prefix(piece)
    seats = sorted(range(table.seats), key=lambda seat: min(seat, table.seats - seat))
    *tabs, middle = st.tabs([*(seat_title(seat, table.seats) for seat in seats), "Table"])
    for seat, tab in zip((*seats, None), (*tabs, middle), strict=True):
        with tab:
            own = sorted(spots(program, seat), key=lambda s: s.variable not in hands(program))
            own = [spot for spot in own if _can_ask(spot)]
            usual = [spot for spot in own if seat is None or _is_usual(table, spot)]
            _ask_all(table, usual, prefix)
            if rest := [spot for spot in own if spot not in usual]:
                with st.expander("More"):
                    _ask_all(table, rest, prefix)
    return table


def _put_in_play(table: Arrangement, piece: Piece) -> None:
    """A piece that is chosen from a private pile, which no table holds, starts as already kept."""
    home = home_of(table.program, piece)
    if home and home.private:
        piles = (s for s in spots(table.program, 0) if s.variable.in_play and s.variable.pile)
        if spot := next((s for s in piles if piece in table.options(s)), None):
            table.values[spot] = (piece,)


def _prefix(piece: Piece | None) -> str:
    return f"try/{catalogue.key_of(piece) if piece else ''}"


def provide(table: Arrangement, piece: Piece, lacking: Bag) -> None:
    """A callback that gives seat 0 pieces which supply what it lacks."""
    if found := table.providers(lacking):
        spot, pieces = found
        st.session_state[f"{_prefix(piece)}/{table.name(spot)}"] = [each.title for each in pieces]
    else:
        session.notify(f"No pieces are left that supply {bag_text(lacking)}.")


def _can_ask(spot: Spot) -> bool:
    type = spot.variable.type
    return type in (TRUTH, TEXT) or type.element is NUMBER or type.element.name == "piece"


def _is_usual(table: Arrangement, spot: Spot) -> bool:
    variable = spot.variable
    return bool(variable.in_play or variable.start) or variable in hands(table.program)


def _ask_all(table: Arrangement, wanted: list[Spot], prefix: str) -> None:
    """Piles take a whole row, and single values share one."""
    row = None
    for spot in wanted:
        wide = spot.variable.type.name == "list" and not spot.variable.numbered_in
        row = st.container() if wide else row or st.container(horizontal=True)
        with row:
            table.values[spot] = _ask(table, spot, f"{prefix}/{table.name(spot)}")
        row = None if wide else row


def _ask(table: Arrangement, spot: Spot, key: str) -> Any:
    type, start, label = spot.variable.type, table[spot], plain(spot.title)
    kept: dict[str, Any] = {"key": key, "persist_state": "session"}
    if type is NUMBER:
        bounds = -limits.NUMBER, limits.NUMBER
        return st.number_input(label, *bounds, value=start, width=125, **kept)
    if type is TRUTH:
        return st.checkbox(label, start, **kept)
    if type is TEXT:
        return st.text_input(label, start, **kept)
    if type.element is NUMBER:
        return _ask_numbers(label, start, kept)
    options = {piece.title: piece for piece in table.options(spot)}
    if spot.variable.numbered_in:
        # Another board has other parts.
        kept["key"] += f"/{next(iter(options), '')}"
        parts = {str(part.number): part for part in options.values()}
        numbers = st.pills(label, parts, selection_mode="multi", **kept) if parts else []
        return tuple(part for number, part in parts.items() if number in numbers)
    if type.name == "list":
        default = [piece.title for piece in start]
        titles = st.multiselect(label, options, default, placeholder="None", **kept)
        return tuple(options[title] for title in titles if title in options)
    names = [*options]
    at = names.index(start.title) if start else None
    title = st.selectbox(label, names, at, placeholder="None", width=170, **kept)
    return options.get(title or "")


def _ask_numbers(label: str, start: tuple[int, ...], kept: dict[str, Any]) -> tuple[int, ...]:
    text = st.text_input(label, ", ".join(map(str, start)), placeholder="1, 3, -1", **kept)
    items = re.findall(r"[^\s,;]+", text.replace("−", "-"))
    if odd := [item for item in items if not re.fullmatch(r"[-+]?\d{1,9}", item)]:
        st.warning(plain(f"'{odd[0]}' is not a whole number, so it is left out."))
    return tuple(int(item) for item in items if item not in odd)
