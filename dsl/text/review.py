"""Warns of pieces whose faces would not tell players what they do."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wondersmith.dsl.errors import Diagnostic, listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.behaviour import Effect, Printed
from wondersmith.dsl.program.inspection import all_lines
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text import english, signs, templates, wording
from wondersmith.dsl.text.messages import ENGLISH, translated

_NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = re.compile(rf"(\d+|\b(?:{'|'.join(_NUMERALS)})\b) (?:more |extra )?(\w+)", re.IGNORECASE)


def review(program: Program) -> list[Diagnostic]:
    """The warnings about every piece that a user's pack adds or changes."""
    own = [
        piece
        for piece in program.pieces
        if not piece.kind.word and not all(p.built_in for p in (piece.pack, *piece.changed_by))
    ]
    parts = [part for piece in own for part in piece.walk()]
    found = (each for part in parts for each in warnings(program, part))
    return [*found, *_alike_words(program), *_alike_pieces(parts)]


def warnings(program: Program, piece: Piece) -> Iterator[Diagnostic]:
    """Those about one piece, apart from its parts."""
    printed = [*piece.effects.printed, *wording.house_rules(program, piece)]
    if text := piece["text"]:
        place = piece.given.get("text", piece.place)
        if printed and (reason := _disagreement(text, printed, piece)):
            yield Diagnostic("text-disagrees", f"This text {reason}", place, "warning")
    else:
        yield from (each.fault for each in wording.lines(printed, piece) if each.fault)
        yield from _in_lines(printed, piece)


def _in_lines(printed: Sequence[Printed], piece: Piece) -> Iterator[Diagnostic]:
    for line in printed:
        if line.says is None:
            yield from _below_zero(line)
            yield from _in_lines(line.children, piece)
            continue
        row = [each for each in printed if each.line.place == line.line.place]
        if reason := _disagreement(line.says, row, piece):
            message = f"The 'says' of this line {reason}"
            yield Diagnostic("text-disagrees", message, line.line.place, "warning")


def _below_zero(line: Printed) -> Iterator[Diagnostic]:
    """A bare "-2 pears" is plain enough, but "pick -2 pears" is seldom what is meant."""
    word = line.subject
    if line.form != "use" or not isinstance(word, Effect):
        return
    for parameter in word.parameters:
        name, value = parameter.name, line.arguments[parameter.name]
        signed = word.says.startswith(f"{{{name}}}")
        meant = name in word.says_below_zero and signs.size_if_negative(value)
        if parameter.amount and not (signed or meant) and signs.may_be_negative(value):
            reverse = templates.shortest(word.says_below_zero.get(name, ""))
            outcome = english.plural(re.sub(r"\{\w+\} ?", "", reverse))
            message = (
                f"This amount can be below 0{outcome and f', and then you {outcome}'}."
                " To keep it from that, write 'at least 0' after it. If it is meant, word it for"
                ' players: indent says "..." under the line.'
            )
            yield Diagnostic("below-zero", message, line.line.place, "warning")


def _disagreement(text: str, printed: Sequence[Printed], piece: Piece) -> str:
    """How a designer's words differ in their numbers from the lines that they stand for."""
    with translated(ENGLISH):
        worded = wording.lines([_without_says(each) for each in printed], piece)
    generated = " ".join(each.text for each in worded if not each.fault)
    source = " ".join(line.line.own_text for line in all_lines(printed))
    real, told = _counts(generated), _counts(text)
    if any(each.fault for each in worded):
        # A line with no words may be what the text is about, whatever its numbers.
        unworded = [each.printed for each in worded if each.fault]
        if any(re.search(r"\d", each.line.own_text) for each in all_lines(unworded)):
            return ""
    for noun in told.keys() & real.keys():
        if stray := [n for n in told[noun] if n not in (*real[noun], sum(real[noun]))]:
            said, done = (_several(numbers, noun) for numbers in (stray, real[noun]))
            return f"says {said}, but the effects give {done}."
    known = {*_numbers(f"{generated} {source} {_fields(piece)}"), *map(sum, real.values())}
    stray = [n for n in _numbers(text) if n not in known]
    if stray and not any(each.fault for each in worded):
        return f"has the number {stray[0]}, which the effects do not: “{generated}”"
    return ""


def _without_says(line: Printed) -> Printed:
    children = [_without_says(child) for child in line.children]
    return replace(line, says=None, children=children)


def _fields(piece: Piece) -> str:
    names = (name for name, field in piece.kind.fields.items() if field.type.name != "text")
    return " ".join([piece.title, *(plain.describe(piece[name]) for name in names)])


def _numbers(text: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d{1,12}", text)]


def _counts(text: str) -> dict[str, list[int]]:
    """The numbers that stand before each word, whatever the word's own ending."""
    counts = defaultdict(list)
    for figure, noun in _COUNT.findall(english.singular(text)):
        number = int(figure[:12]) if figure.isdecimal() else _NUMERALS.index(figure.lower()) + 1
        if noun.lower() not in ("of", "per", "if", "for", "in", "or", "and", "to"):
            counts[english.singular(english.as_countable(noun.lower()))].append(number)
    return counts


def _several(numbers: list[int], noun: str) -> str:
    return english.agree(f"{listing(dict.fromkeys(numbers))} {english.countable(noun)}")


def _alike_words(program: Program) -> Iterator[Diagnostic]:
    """A user's word that says just what another does, though it does something else."""
    first: dict[str, Effect] = {}
    for word in program.words:
        other = first.setdefault(re.sub(r"\{\w+\}", "{}", word.says.casefold()), word)
        differs = [each.text for each in word.lines] != [each.text for each in other.lines]
        if word.says and not word.pack.built_in and word.name != other.name and differs:
            message = f"'{word.name}' says just what '{other.name}' says, so players cannot tell"
            yield Diagnostic("reads-alike", f"{message} the two apart.", word.place, "warning")


def _alike_pieces(pieces: list[Piece]) -> Iterator[Diagnostic]:
    """Pieces with different effects, to which their designer has given the same words."""
    first: dict[str, tuple[Piece, list[str]]] = {}
    for piece in pieces:
        printed = piece.effects.printed
        if not (printed and (piece["text"] or any(line.says for line in all_lines(printed)))):
            continue
        with translated(ENGLISH):
            told = piece["text"] or " ".join(wording.sentences(piece))
            worded = wording.lines([_without_says(line) for line in printed], piece)
        played = sorted(each.printed.line.text if each.fault else each.text for each in worded)
        other, by_other = first.setdefault(told.casefold(), (piece, played))
        if played != by_other:
            message = f"'{piece.title}' reads just like '{other.title}', but has other effects."
            yield Diagnostic("reads-alike", message, piece.place, "warning")
