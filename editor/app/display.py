"""Shows what came from a pack as it is, never as markup."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import streamlit as st

from wondersmith.dsl.errors import Diagnostic, Place, listing
from wondersmith.dsl.program.pieces import Piece
from wondersmith.editor.authoring.findings import folded

_MOST_PROBLEMS, _MOST_NAMED = 8, 4
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and arrows after it has read the escapes. An invisible joiner
# breaks them up.
_STILL_MARKUP = re.compile(r"[:@](?=\S)|www(?=\.)|[-<>~](?=[->=])|_(?=/)", re.IGNORECASE)


def plain(text: object) -> str:
    """`text` for any label or message of Streamlit, all of which are read as Markdown."""
    broken = _STILL_MARKUP.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", broken)


def where(problem: Diagnostic) -> str:
    place = problem.place
    return Path(place.file).name + (f", line {place.line}" if place.line else "")


def show_problems(problems: Sequence[Diagnostic]) -> None:
    for problem in problems[:_MOST_PROBLEMS]:
        place = f"  \n:small[{plain(where(problem))}]" if problem.place.file else ""
        if problem.severity == "error":
            st.error(plain(problem.message) + place, icon=":material/error:")
        else:
            st.warning(plain(problem.message) + place, icon=":material/warning:")
    if rest := problems[_MOST_PROBLEMS:]:
        with st.expander(f"And {len(rest)} more", type="compact"):
            _list(rest)


def _list(problems: Iterable[Diagnostic]) -> None:
    st.caption("\n\n".join(f"{plain(p.message)} :gray[{plain(where(p))}]" for p in problems))


def show_notes(diagnostics: Iterable[Diagnostic], first: Place | None = None) -> None:
    """Every warning that `check` gives, folded away. Those about the line `first` lead."""
    warnings = [each for each in folded(diagnostics) if each.severity == "warning"]
    warnings.sort(key=lambda each: not first or each.place[:2] != first[:2])
    with st.container(key="notes"):
        if warnings:
            with st.expander(f"Notes on the pack ({len(warnings)})", icon=":material/info:"):
                _list(warnings)


def show_stand_ins(pieces: Iterable[Piece]) -> None:
    """Say which of the pieces are provisional, if any is."""
    found = [piece for piece in pieces if any(part["provisional"] for part in piece.walk())]
    kinds = Counter(piece.kind for piece in found)
    which = [f"{n} {k.name if n == 1 else k.plural}".replace("_", " ") for k, n in kinds.items()]
    if len(found) <= _MOST_NAMED:
        which = [piece.title for piece in found]
    if found:
        badge = ":orange-badge[:material/construction: Stand-ins]"
        st.markdown(f"{badge} Not the published values: {plain(listing(which))}.")
