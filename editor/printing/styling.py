"""Reads the paint, the symbol and the back that a pack gives its colours and decks."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from wondersmith.dsl.errors import Diagnostic, WondersmithError, did_you_mean
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import TEXT
from wondersmith.editor.printing import artwork, icon_files, pictures
from wondersmith.editor.printing.palette import MARKS, Hue, Palette, paint_of

T = TypeVar("T")
#: The kinds of word whose pieces are told apart by their paint.
PAINTED = ("colour", "deck", "token")
# The pieces of any other kind make a deck, which is painted too.
_DRAWN_ALREADY = ("card", "deck_card", "wonder", "island", "shipyard", "die", "board", "project")
_BACK_PIXELS = 1400


class Styling(NamedTuple):
    palette: Palette
    #: What is wrong with the look of each word, by its name.
    faults: Mapping[str, tuple[Diagnostic, ...]]


def styling(program: Program) -> Styling:
    """Files are looked at afresh on each call, since they change without the pack's text."""
    faults: dict[str, tuple[Diagnostic, ...]] = {}

    def field(word: Piece, name: str, read: Callable[[Program, Piece, str], T]) -> T | str:
        declared = word.kind.fields.get(name)
        if not (declared and declared.type is TEXT and word[name].strip()):
            return ""
        try:
            return read(program, word, word[name].strip())
        except WondersmithError as error:
            faults[word.name] = (*faults.get(word.name, ()), *error.diagnostics)
            return ""

    words = [w for kind in program.kinds if kind.word and kind.name in PAINTED for w in kind.pieces]
    chosen = {
        word.name: Hue(
            field(word, "paint", _paint), field(word, "symbol", _mark), field(word, "back", _back)
        )
        for word in words
        # The conflict tokens have icons of their own, and need no paint.
        if word.kind.name != "token" or not artwork.find_icon(word.get("shows") or word.name)
    }
    others = (kind for kind in program.kinds[1:] if not (kind.word or kind.nested))
    for kind in others:
        if kind.name not in _DRAWN_ALREADY:
            chosen.setdefault(kind.name, Hue(""))
    return Styling(Palette.completing(*chosen.items()), faults)


def _warning(word: Piece, name: str, message: str) -> WondersmithError:
    return WondersmithError(Diagnostic(name, message, word.given.get(name, word.place), "warning"))


def _paint(program: Program, word: Piece, written: str) -> str:
    if paint := paint_of(written):
        return paint
    message = f"'{written}' is no paint, so one is picked. Write a name (olive) or #rrggbb."
    raise _warning(word, "paint", message)


def _mark(program: Program, word: Piece, written: str) -> str:
    if icon_files.is_file_name(written):
        folder, place = pictures.origin(program, word, "symbol")
        return icon_files.load_icon(folder, written, place).name
    if written.casefold() in MARKS:
        return f"mark-{written.casefold()}"
    if icon := artwork.find_icon(written):
        return icon.name
    hint = did_you_mean(written, (*MARKS, *(icon.name for icon in artwork.icons())))
    raise _warning(word, "symbol", f"There is no symbol '{written}', so one is picked.{hint}")


def _back(program: Program, word: Piece, written: str) -> pictures.Picture | str:
    folder, place = pictures.origin(program, word, "back")
    if "." in written:
        return pictures.find_picture(folder, written, place, _BACK_PIXELS)
    if paint := paint_of(written):
        return paint
    raise _warning(word, "back", f"'{written}' is neither a paint nor the name of a picture file.")
