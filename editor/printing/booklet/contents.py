"""Lists what is in the box: what it needs, holds and replaces, and every piece in words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from wondersmith.dsl.program.pieces import Pack, Piece, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.messages import say, say_list, say_name, say_text
from wondersmith.editor.printing import selection
from wondersmith.editor.printing.booklet.document import Block, Chapter, Line, Span, Table, line
from wondersmith.editor.printing.booklet.figures import counts_in_words
from wondersmith.editor.printing.face import Face, Sign, roman
from wondersmith.editor.printing.layouts import back, decoration, two_sided


def needs(program: Program, needed: Sequence[Pack]) -> Iterator[Block]:
    counts = program.playable_counts or list(program.player_counts)
    yield line(say("For {counts} players.", counts=counts_in_words(counts)))
    for pack in selection.latest_editions(needed):
        about = say_text(pack.about.get("about", "")) if pack.built_in else ""
        yield line(about or pack.name, marker="•")


def components(faces: Sequence[Face], extras: Sequence[Face]) -> Iterator[Block]:
    boards = two_sided(copy for face in faces for copy in face.copies())
    counts = Counter(_component(face) for face, _ in boards)
    for face in extras:
        counts[_component(face)] += face.count
    yield Table((say("Component"), say("Number")), tuple((k, str(n)) for k, n in counts.items()))


def _component(face: Face) -> str:
    if face.layout in ("card", "island", "project"):
        return say("Cards: {deck}", deck=back.label(face))
    if face.layout == "token":
        return say("Tokens: {name}", name=face.title)
    return face.title if face.layout in ("aid", "pad") else _chapter(face)


def replacements(program: Program, packs: Sequence[Pack]) -> Iterator[Block]:
    others = [p for p in program.defined if p.pack not in packs and not p.kind.word]
    removed = [piece for piece in others if piece.removed_by in packs]
    changed = [p for p in others if not p.removed_by and not set(packs).isdisjoint(p.changed_by)]
    if removed:
        yield line(say("Play without {pieces}.", pieces=titles(removed)))
    if changed:
        yield line(say("Swap these for their new versions: {pieces}.", pieces=titles(changed)))


def titles(pieces: list[Piece]) -> str:
    """A card's Age is given only where one of that name in another Age is not among `pieces`."""

    def title(piece: Piece) -> str:
        called = f"{say_name(piece.name)} {say_name(piece.get('side') or '')}".strip()
        twins = (each for each in piece.kind.pieces if each.name == piece.name)
        if piece.get("age") and any(e not in pieces and e["age"] != piece["age"] for e in twins):
            return say("{card} (Age {age})", card=called, age=roman(piece["age"]))
        return called

    return say_list(dict.fromkeys(map(title, pieces)))


def catalogue(faces: Sequence[Face], notes: Mapping[str, list[Block]]) -> list[Chapter]:
    """Each deck's pieces, by name. `notes` are the designer's, by the folded name of a piece."""
    chapters: dict[str, list[Block]] = {_chapter(face): [] for face in faces}
    last = {fold(face.name): face for face in faces}
    # Boards of one kind often share their tracks, which are then told only once.
    told: set[tuple[Line, ...]] = set()
    for face in sorted(faces, key=lambda face: fold(say_name(face.name))):
        parts = tuple(_parts(face))
        if face.layout != "wonder":
            parts = () if parts in told else parts
            told.add(parts)
        blocks = chapters[_chapter(face)]
        emblem = (Sign("card", colour=face.colour or face.deck),) if face.layout == "card" else ()
        facts = (Span(f" {_facts(face)}", "em"),) if _facts(face) else ()
        blocks += [Line((*line(face.text, face.title).spans, *facts), emblem), *parts]
        if face is last[fold(face.name)]:
            blocks += notes.get(fold(face.name), [])
    return [Chapter(title, blocks) for title, blocks in chapters.items()]


def _chapter(face: Face) -> str:
    return say("Wonder boards") if face.layout == "wonder" else back.label(face)


def _facts(face: Face) -> str:
    chain = say_list((link.name for link in face.chains_from), "or")
    marks = " ".join(f"{least}+" for least in face.players)
    facts = [
        face.price and say("Costs {cost}.", cost=face.price),
        chain and say("Free with {cards}.", cards=chain),
        *(f"{note}." for note in face.notes),
        face.any_order and say("The stages may be built in any order."),
        face.count > 1 and say("Copies: {n}.", n=face.count),
        marks and say("Players: {marks}.", marks=marks),
        (caveat := decoration.caveat(face)) and f"{caveat}.",
    ]
    return " ".join(str(fact) for fact in facts if fact)


def _parts(face: Face) -> Iterator[Line]:
    for number, part in enumerate(face.parts, 1):
        inner = (each for each in part.walk() if each is not part)
        words = " / ".join(filter(None, (part.text, *(each.text or "–" for each in inner))))
        named = part.title if part.name else say_name(part.colour).capitalize()
        cost = (Span(" " + say("Costs {cost}.", cost=part.price), "em"),) if part.price else ()
        yield Line((*line(words, named).spans, *cost), marker=f"{number}.")
