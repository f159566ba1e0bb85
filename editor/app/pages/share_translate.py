"""A view of the Share page: a pack's messages and their translations, beside the faces."""

import re
from collections import Counter
from collections.abc import Sequence

import streamlit as st

from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.messages import Message
from wondersmith.editor import printing
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain
from wondersmith.editor.app.faces import is_wide, show_face
from wondersmith.editor.printing import languages
from wondersmith.editor.translation.updating import Row, Translation

_PIECES_PER_PAGE, _OTHERS_PER_PAGE = 6, 25
_BADGES = {
    "translated": "",
    "stale": ":orange-badge[Stale]",
    "faulty": ":red-badge[Not used]",
    "missing": ":gray-badge[Missing]",
}
#: What the boxes of each message held when they were last drawn, by their widgets' key.
_Shown = dict[str, tuple[Message, tuple[str, ...]]]


def language_box(program: Program, label: str = "Language", key: str = "print-language") -> str:
    """The code of the language to print in; "" for the text as it is written."""
    codes = ["", *languages.available(program)]
    return st.selectbox(label, codes, format_func=_name, key=session.kept(key), width=200)


def _name(code: str) -> str:
    return languages.names().get(code, code) or "As written"


def show() -> None:
    program = session.program()
    codes = dict.fromkeys([*languages.available(program), *languages.names()])
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        key = session.kept("translate-language")
        code = st.selectbox("Language", codes, format_func=_name, key=key, width=260)
        part = st.segmented_control(
            "Part",
            ["Pieces", "Booklet and labels"],
            default="Pieces",
            required=True,
            size="large",
            label_visibility="collapsed",
        )
        everything = st.checkbox("The packs that it uses, too")
    translation = _after_saving(program, code, everything)
    states = Counter(row.state for row in translation.rows.values())
    where = "It cannot be changed." if translation.read_only else "Leaving a box saves it."
    summary = listing(f"{count} {state}" for state, count in states.most_common())
    st.caption(plain(f"{summary}. {where} The file is translations/{code}.po, for Poedit too."))
    if part == "Pieces":
        _pieces(program, translation)
    else:
        rows = [row for row in translation.rows.values() if not row.pieces]
        for row in rows[_page(len(rows), _OTHERS_PER_PAGE)]:
            _row(translation, row, "")


def _after_saving(program: Program, code: str, everything: bool) -> Translation:
    """Not in a callback, which Streamlit drops when a newer click overtakes the run."""
    translation = Translation(program, code, everything=everything)
    edited = False
    for key, (message, seen) in _shown(translation).items():
        typed = tuple(st.session_state.get(f"{key}-{at}", was) for at, was in enumerate(seen))
        if (typed != seen or st.session_state.get(f"{key}-keep")) and message in translation:
            translation.translate(message, typed, seen)
            edited = True
    if edited:
        translation.save()
        translation = Translation(program, code, everything=everything)
    _shown(translation).clear()
    return translation


def _shown(translation: Translation) -> _Shown:
    shown: _Shown = st.session_state.setdefault(f"shown-{translation.catalogue.path}", {})
    return shown


def _page(items: int, per_page: int) -> slice:
    pages = range(1, -(-items // per_page) + 1)
    page = st.pills("Page", pages, default=1, required=True) if len(pages) > 1 else 1
    return slice((page - 1) * per_page, page * per_page)


def _pieces(program: Program, translation: Translation) -> None:
    rows: dict[Piece, list[Row]] = {}
    for row in translation.rows.values():
        for piece in row.pieces:
            rows.setdefault(piece, []).append(row)
    pieces = [piece for piece in program.pieces if piece in rows]
    if not pieces:
        st.info("This pack has no piece to translate.")
    translations = languages.Translations(program, str(translation.locale))
    for at, piece in [*enumerate(pieces)][_page(len(pieces), _PIECES_PER_PAGE)]:
        with translations.in_use():
            face = printing.draw(program, piece)
        left, right = st.container(border=True).columns([2, 3] if is_wide(face) else [1, 4])
        with left:
            show_face(face, piece.title)
        with right:
            for row in rows[piece]:
                _row(translation, row, str(at))


def _row(translation: Translation, row: Row, place: str) -> None:
    entry = row.entry
    key = f"translation-{translation.locale}-{place}-{hash(entry.message)}"
    _shown(translation)[key] = entry.message, entry.forms
    source = entry.message.plural or entry.message.text
    left, right = st.columns([2, 3], vertical_alignment="top")
    left.markdown(f"{plain(source)} {_BADGES[row.state]}")
    if row.state == "stale":
        left.caption(plain(f"Translated from: {entry.was or 'another wording'}"))
        left.button("It is still right", key=f"{key}-keep", disabled=translation.read_only)
    elif row.state == "faulty":
        left.caption(plain(f"It {entry.problem or 'lacks a plural form'}."))
    # A label is Markdown, and a screen reader would spell out the backslashes of an escaped one.
    words = " ".join(re.findall(r"[^\W_]+", source))
    for at, numbers in enumerate(_form_labels(translation, entry.forms)):
        st.session_state[f"{key}-{at}"] = entry.forms[at]
        with right.container(horizontal=True, vertical_alignment="center"):
            st.text_input(
                f"{words} {numbers}".strip(),
                key=f"{key}-{at}",
                disabled=translation.read_only,
                label_visibility="collapsed",
            )
            if numbers:
                st.caption(numbers, width=130)


def _form_labels(translation: Translation, forms: Sequence[str]) -> list[str]:
    if len(forms) == 1:
        return [""]
    examples = translation.catalogue.examples()
    return [f"n = {', '.join(map(str, numbers))}" for numbers in examples]
