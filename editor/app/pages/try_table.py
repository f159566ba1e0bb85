"""The menus that set a table on the Try page, made from the packs' own variables."""

import re
from typing import Any

import streamlit as st

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import NUMBER, TEXT, TRUTH
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain
from wondersmith.editor.playing.table_setup import Spot, TableSetup, hands, seat_title, spots
from wondersmith.editor.workspace import catalogue


class TableMenus:
    """The tab remembers only what the designer has set, so the rest follows the piece's edits."""

    def __init__(self, usual: TableSetup, name: str) -> None:
        self._table, self._usual, self._name = usual, usual, f"try/{name}"
        #: The value of each menu that was touched, by the name of its spot.
        self._set: dict[str, Any] = dict(session.recall(self._name, {}))
        program = usual.program
        # An id outlives a rename. Namesakes need more than a title.
        own = (piece for piece in program.pieces if not piece.pack.built_in)
        self._ids = {piece: session.identities().of(program, piece) for piece in own}

    def show(self) -> TableSetup:
        program, count = self._table.program, self._table.seats
        seats = sorted(range(count), key=lambda seat: min(seat, count - seat))
        *tabs, middle = st.tabs([*(seat_title(seat, count) for seat in seats), "Table"])
        for seat, tab in zip((*seats, None), (*tabs, middle), strict=True):
            with tab:
                own = sorted(spots(program, seat), key=lambda s: s.variable not in hands(program))
                own = [spot for spot in own if _can_ask(spot)]
                usual = [spot for spot in own if seat is None or self._is_usual(spot)]
                self._ask_all(usual)
                if rest := [spot for spot in own if spot not in usual]:
                    with st.expander("More"):
                        self._ask_all(rest)
        if self._set:
            st.button("Set the table afresh", on_click=session.remember, args=[self._name, {}])
        return self._table

    def set_to(self, table: TableSetup) -> None:
        for spot, value in table.values.items():
            if value != self._table[spot]:
                self._remember(spot, self._entry(spot, value))

    def _remember(self, spot: Spot, entry: Any) -> None:
        self._set[self._table.name(spot)] = entry
        session.remember(self._name, self._set)

    def _is_usual(self, spot: Spot) -> bool:
        """It holds something, or is one of the places of the pieces that a turn plays."""
        variable, played = spot.variable, hands(self._table.program)[:1]
        main = variable.in_play and any(variable.type == each.type for each in played)
        return bool(self._usual[spot] or variable.numbered_in or main or variable in played)

    def _ask_all(self, wanted: list[Spot]) -> None:
        """Piles take a whole row, and single values share one."""
        row = None
        for spot in wanted:
            wide = spot.variable.type.name == "list" and not spot.variable.numbered_in
            row = st.container() if wide else row or st.container(horizontal=True)
            with row:
                self._ask(spot)
            row = None if wide else row

    def _ask(self, spot: Spot) -> None:
        table, name = self._table, self._table.name(spot)
        entry = self._set.get(name, self._entry(spot, table[spot]))
        if spot.variable.type.element.name == "piece":
            value = self._ask_pieces(spot, entry)
        else:
            value = self._ask_plain(spot, entry)
        # A menu holds a piece once, and a pile may hold it several times.
        if name in self._set or spot.variable.numbered_in:
            self._table = table.but({spot: value})

    def _ask_plain(self, spot: Spot, entry: Any) -> Any:
        type, label = spot.variable.type, plain(spot.title)
        if type is NUMBER:
            least, most = self._usual.bounds(spot)
            binding = self._binding(spot, min(max(entry, least), most))
            return st.number_input(label, least, most, width=125, **binding)
        if type is TRUTH:
            return st.checkbox(label, **self._binding(spot, entry))
        if type is TEXT:
            return st.text_input(label, **self._binding(spot, entry))
        return _numbers(st.text_input(label, placeholder="1, 3, -1", **self._binding(spot, entry)))

    def _ask_pieces(self, spot: Spot, entry: Any) -> Any:
        options = {self._id(spot, piece): piece for piece in self._table.options(spot)}
        labels = {id: catalogue.label_of(piece) for id, piece in options.items()}
        label = plain(spot.title)
        if spot.variable.type.name != "list":
            binding = self._binding(spot, entry if entry in options else None)
            id = st.selectbox(
                label, labels, None, labels.__getitem__, placeholder="None", width=170, **binding
            )
            return options.get(id or "")
        if not options:
            return ()
        binding = self._binding(spot, [id for id in dict.fromkeys(entry) if id in options])
        if spot.variable.numbered_in:
            st.pills(label, options, selection_mode="multi", **binding)
        else:
            st.multiselect(label, labels, None, labels.__getitem__, placeholder="None", **binding)
        return tuple(options[id] for id in entry if id in options)

    def _binding(self, spot: Spot, entry: Any) -> dict[str, Any]:
        key = f"{self._name}/{self._table.name(spot)}"
        if key not in st.session_state or st.session_state[key] != entry:
            st.session_state[key] = entry
        return {"key": key, "on_change": lambda: self._remember(spot, st.session_state[key])}

    def _entry(self, spot: Spot, value: Any) -> Any:
        """A value as its menu holds it."""
        if isinstance(value, tuple) and spot.variable.type.element is NUMBER:
            return ", ".join(map(str, value))
        if isinstance(value, tuple):
            return [self._id(spot, piece) for piece in value]
        return self._id(spot, value) if isinstance(value, Piece) else value

    def _id(self, spot: Spot, piece: Piece) -> str:
        if spot.variable.numbered_in:
            return str(piece.number)
        return self._ids.get(piece) or catalogue.label_of(piece)


def _can_ask(spot: Spot) -> bool:
    type = spot.variable.type
    return type in (TRUTH, TEXT) or type.element is NUMBER or type.element.name == "piece"


def _numbers(text: str) -> tuple[int, ...]:
    items = re.findall(r"[^\s,;]+", text.replace("−", "-"))
    if odd := [item for item in items if not re.fullmatch(r"[-+]?\d{1,9}", item)]:
        st.warning(plain(f"'{odd[0]}' is not a whole number, so it is left out."))
    return tuple(int(item) for item in items if item not in odd)
