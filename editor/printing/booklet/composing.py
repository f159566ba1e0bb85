"""Composes a pack's rules booklet, and the tokens, player aid and score pad that go with it.

The rules are told for the whole game, so that they can be read alone. They are then told again for
the built-in packs that it needs, and whatever differs is marked.
"""

import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import takewhile

from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, did_you_mean
from wondersmith.dsl.loader import load
from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.messages import PLACEHOLDER, say, say_name, say_text
from wondersmith.editor.printing import selection, text_layout
from wondersmith.editor.printing.booklet import contents, house_rules, prose, seven_wonders, tokens
from wondersmith.editor.printing.booklet.document import (
    Block,
    Booklet,
    Chapter,
    Heading,
    Line,
    Part,
    Parts,
    line,
)
from wondersmith.editor.printing.booklet.figures import Figures, is_seven_wonders
from wondersmith.editor.printing.face import Effect, Face, Sign
from wondersmith.editor.printing.iconography import IconChooser, Origin
from wondersmith.editor.printing.styling import styling

_PADS = 4


@dataclass
class _Rules:
    """The rules of one game, in words."""

    figures: Figures | None = None
    parts: Parts = field(default_factory=dict)
    tokens: list[Face] = field(default_factory=list)
    #: What is said of single pieces, by their folded names.
    notes: dict[str, list[Block]] = field(default_factory=dict)
    warnings: list[Diagnostic] = field(default_factory=list)

    def add(self, parts: Parts) -> None:
        """Bullets that come first join the chapter's list, as a new action joins the others."""
        for part, blocks in parts.items():
            chapter = self.parts.setdefault(part, [])
            bullets = list(takewhile(_is_bullet, blocks))
            listed = [index + 1 for index, block in enumerate(chapter) if _is_bullet(block)]
            end = listed[-1] if listed else len(chapter)
            chapter[end:end] = bullets
            chapter += blocks[len(bullets) :]


def _is_bullet(block: Block) -> bool:
    return isinstance(block, Line) and block.marker == "•"


def compose(program: Program, faces: Sequence[Face]) -> Booklet:
    """The booklet of the packs that `selection.boxed` gives. `faces` are all their pieces."""
    packs = selection.boxed(program)
    needed = [pack for pack in program.packs[1:] if pack not in packs]
    rules = _describe(program, packs)
    official = tuple(pack.name for pack in needed if pack.built_in)
    usual = _describe(_load(official), []) if official else _Rules()
    parts = {
        part: [_marked(block, usual.parts.get(part, [])) for block in blocks]
        if official
        else blocks
        for part, blocks in rules.parts.items()
    }
    named = selection.latest_editions(packs)
    title = " + ".join(map(_title, named))
    stamp = " + ".join(f"{pack.name} {pack.about.get('version', '')}".strip() for pack in named)
    palette = styling(program).palette
    extras = tokens.beyond(rules.tokens, usual.tokens)
    extras += [*_aid(program, parts), _score_pad(program, rules.figures)]
    extras = [replace(face, stamp=stamp, palette=palette, place=packs[-1].place) for face in extras]

    abouts = [line(say_text(pack.about["about"])) for pack in named if pack.about.get("about")]
    key = say(
        "A bar marks each rule that is new. Where it goes against another, the new one holds."
    )
    chapters = [
        Chapter("", [*abouts, *parts.pop(Part.INTRODUCTION, [])]),
        Chapter("", [replace(line(key), new=True)] if official else []),
        Chapter(say("What you need"), [*contents.needs(program, needed)]),
        Chapter(say("In the box"), [*contents.components(faces, extras)]),
        Chapter(say("Take out or swap"), [*contents.replacements(program, packs)]),
        *(Chapter(part.heading, parts.get(part, [])) for part in Part if part is not Part.AID),
        *(Chapter(own, blocks) for own, blocks in parts.items() if not isinstance(own, Part)),
        Chapter(say("New icons"), [*_legend(program, faces)] if needed else []),
        Chapter(say("Credits"), [*_credits(named)]),
    ]
    chapters = [chapter for chapter in chapters if chapter.blocks]
    pieces = contents.catalogue(faces, rules.notes)
    booklet = Booklet(title, _byline(packs), chapters, pieces, extras, rules.warnings)
    booklet.warnings += _missing_letters(booklet, packs[-1].place)
    return booklet


def _title(pack: Pack) -> str:
    return say_name(string.capwords(pack.name.replace("-", " "))) if pack.built_in else pack.name


def notes(program: Program, faces: Sequence[Face]) -> list[Chapter]:
    """The little that a gallery without the rules must still tell."""
    packs = selection.boxed(program)
    builds_on_another = any(used.rank for pack in packs for used in pack.uses)
    chapters = [
        Chapter(say("Take out or swap"), [*contents.replacements(program, packs)]),
        Chapter(say("New icons"), [*_legend(program, faces)] if builds_on_another else []),
    ]
    return [chapter for chapter in chapters if chapter.blocks]


@lru_cache(maxsize=2)
def _load(names: tuple[str, ...]) -> Program:
    return load(*names)


def _describe(program: Program, boxed: Sequence[Pack]) -> _Rules:
    rules = _Rules()
    if is_seven_wonders(program):
        _describe_seven_wonders(program, rules)
    # Packs that share a folder share its prose, which is told once.
    prose_owners = {pack.folder: pack for pack in program.packs[1:]}
    for pack in program.packs[1:]:
        if pack.built_in and pack.name == "base":
            continue
        own = prose.read(program, pack)
        parts, warnings = house_rules.describe(program, pack, own)
        rules.add(parts)
        rules.warnings += warnings
        if prose_owners[pack.folder] is pack:
            if pack not in boxed:
                own.parts.pop(Part.INTRODUCTION, None)
            _add_prose(program, pack, own, rules)
    if rules.figures:
        rules.add(seven_wonders.conclude(rules.figures))
    return rules


def _add_prose(program: Program, pack: Pack, own: prose.Prose, rules: _Rules) -> None:
    rules.add({part: [_filled(b, rules) for b in blocks] for part, blocks in own.parts.items()})
    for name, blocks in own.notes.items():
        rules.notes.setdefault(name, []).extend(_filled(block, rules) for block in blocks)
    icons = IconChooser(program)
    for supply in own.supplies:
        emblem = icons.named(Origin(pack, supply.place), supply.shows) or (Sign("token"),)
        rules.tokens.append(Face("token", supply.name, "token", count=supply.copies, emblem=emblem))
    rules.warnings += [*own.warnings, *icons.faults]
    known = rules.figures.numbers if rules.figures else {}
    for name, place in own.figures.items():
        if known and name not in known:
            message = f"No rule '{name}' gives a figure for this.{did_you_mean(name, known)}"
            rules.warnings.append(Diagnostic("stale", message, place, "warning"))


def _describe_seven_wonders(program: Program, rules: _Rules) -> None:
    place, cause = program.targets[-1].place, ""
    if program.playable_counts:
        try:
            figures = Figures(program)
            rules.parts, rules.tokens = seven_wonders.describe(figures), tokens.supply(figures)
            rules.figures = figures
            return
        except WondersmithError as error:
            place, cause = error.diagnostics[0].place, error.diagnostics[0].message
    message = f"The game cannot be set up yet, so the booklet leaves out its course. {cause}"
    rules.warnings.append(Diagnostic("booklet", message.strip(), place, "warning"))


def _filled(block: Block, rules: _Rules) -> Block:
    """Prose may name a rule of the whole table in braces, to give the engine's figure for it."""
    figures = rules.figures
    if not (figures and isinstance(block, Line)):
        return block
    known = figures.numbers

    def figure(found: re.Match[str]) -> str:
        if found[1] not in known:
            return found[0]
        return figures.each_count(lambda table: table.game.answer(known[found[1]]))

    spans = (span._replace(text=PLACEHOLDER.sub(figure, span.text)) for span in block.spans)
    return replace(block, spans=tuple(spans))


def _marked(block: Block, usual: list[Block]) -> Block:
    return block if isinstance(block, Heading) else replace(block, new=block not in usual)


def _aid(program: Program, parts: Parts) -> Iterator[Face]:
    """One for each player. A line that is not new is the first to go when the card is full."""
    lines = [block for block in parts.get(Part.AID, []) if isinstance(block, Line)]
    if lines:
        rows = (
            Face("new" if each.new else "usual", effects=(Effect(each.text, each.signs),))
            for each in lines
        )
        players = max(program.playable_counts or program.player_counts)
        yield Face("aid", "Player aid", "aid", parts=tuple(rows), count=players)


def _score_pad(program: Program, figures: Figures | None) -> Face:
    rows = (
        Face("row", row.name, emblem=seven_wonders.row_signs(figures, row))
        for row in program.core(program.kinds, "row").pieces
    )
    columns = max(program.playable_counts or program.player_counts)
    return Face("pad", "Score pad", "pad", parts=tuple(rows), count=_PADS, columns=columns)


def _legend(program: Program, faces: Sequence[Face]) -> Iterator[Block]:
    for example in selection.new_icons(program, faces):
        yield replace(line(example.sentence, signs=example.signs), wide=True)


def _byline(packs: Sequence[Pack]) -> str:
    authors = dict.fromkeys(filter(None, (pack.about.get("author") for pack in packs)))
    versions = filter(None, (pack.about.get("version") for pack in packs))
    return " · ".join([*authors, *(say("Version {version}", version=each) for each in versions)])


def _credits(packs: Sequence[Pack]) -> Iterator[Block]:
    for pack in packs:
        if credits := pack.about.get("credits"):
            yield line(say_text(credits))
        if licence := pack.about.get("licence"):
            yield line(say("Licence: {licence}", licence=licence))
    yield line(say("An unofficial fan work, made with Wondersmith."))


def _missing_letters(booklet: Booklet, place: Place) -> Iterator[Diagnostic]:
    prose = (b.text for c in booklet.rules for b in c.blocks if isinstance(b, Line | Heading))
    letters = " ".join(dict.fromkeys(text_layout.printable("".join(prose)).replace("\n", "")))
    if missing := text_layout.missing(letters, "Regular"):
        message = f"The booklet: {text_layout.missing_letters_message(missing)}"
        yield Diagnostic("booklet", message, place, "warning")
