"""Lists what is in the box: what it needs, holds and replaces, and every piece in words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from wondersmith.dsl.program.pieces import Pack, Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.messages import say, say_list, say_name, say_text
from wondersmith.editor.printing.booklet.document import Block, Chapter, Line, Span, Table, line
from wondersmith.editor.printing.face import Face, Sign, roman
from wondersmith.editor.printing.layouts import back, decoration, two_sided


def needs(program: Program, needed: Sequence[Pack]) -> Iterator[Block]:
    counts = program.playable_counts or list(program.player_counts)
    if len(counts) > 2 and counts == list(range(counts[0], counts[-1] + 1)):
        yield line(say("For {least} to {most} players.", least=counts[0], most=counts[-1]))
    else:
        yield line(say("For {counts} players.", counts=say_list(map(str, counts), "or")))
    # The second edition is written as changes to the first, but is a box of its own.
    replaced = {"base"} if any(pack.name == "base-2e" for pack in needed) else set()
    for pack in needed:
        if pack.name not in replaced:
            about = say_text(pack.about.get("about", "")) if pack.built_in else ""
            yield line(about or pack.name, marker="•")


def components(faces: Sequence[Face], extras: Sequence[Face]) -> Iterator[Block]:
    boards = two_sided(copy for face in faces for copy in face.copies())
    counts = Counter(_component(face) for face, _ in boards)
    for face in extras:
        counts[_component(face)] += face.count
    yield Table((say("Component"), say("Number")), tuple((k, str(n)) for k, n in counts.items()))


def _component(face: Face) -> str:
    if face.layout in ("card", "island"):
        return say("Cards: {deck}", deck=back.label(face))
    if face.layout == "token":
        return say("Tokens: {name}", name=face.title)
    if face.layout == "wonder":
        return say("Wonder boards")
    return face.title if face.layout in ("aid", "pad") else back.label(face)


def replacements(program: Program, packs: Sequence[Pack]) -> Iterator[Block]:
    others = [p for p in program.defined if p.pack not in packs and not p.kind.word]
    removed = [piece for piece in others if piece.removed_by in packs]
    changed = [p for p in others if not p.removed_by and not set(packs).isdisjoint(p.changed_by)]
    if removed:
        yield line(say("Play without {pieces}.", pieces=_titles(removed)))
    if changed:
        yield line(say("Swap these for their new versions: {pieces}.", pieces=_titles(changed)))


def _titles(pieces: list[Piece]) -> str:
    """A card's Age is given only where one of that name in another Age is not among `pieces`."""

    def title(piece: Piece) -> str:
        called = f"{say_name(piece.name)} {say_name(piece.get('side') or '')}".strip()
        twins = (each for each in piece.kind.pieces if each.name == piece.name)
        if piece.get("age") and any(e not in pieces and e["age"] != piece["age"] for e in twins):
            return say("{card} (Age {age})", card=called, age=roman(piece["age"]))
        return called

    return say_list(dict.fromkeys(map(title, pieces)))


def catalogue(faces: Sequence[Face]) -> list[Chapter]:
    chapters: dict[str, list[Block]] = {}
    # Boards of one kind often share their tracks, which are then told only once.
    told: set[tuple[Line, ...]] = set()
    for face in faces:
        parts = tuple(_parts(face))
        if face.layout != "wonder":
            parts = () if parts in told else parts
            told.add(parts)
        blocks = chapters.setdefault(back.label(face), [])
        emblem = (Sign("card", colour=face.colour or face.deck),) if face.layout == "card" else ()
        facts = (Span(f" {_facts(face)}", "em"),) if _facts(face) else ()
        blocks += [Line((*line(face.text, face.title).spans, *facts), emblem), *parts]
    return [Chapter(title, blocks) for title, blocks in chapters.items()]


def _facts(face: Face) -> str:
    chain = say_list((link.name for link in face.chains_from), "or")
    marks = " ".join(f"{least}+" for least in face.players)
    facts = [
        face.price and say("Costs {cost}.", cost=face.price),
        chain and say("Free with {cards}.", cards=chain),
        *(f"{note}." for note in face.notes),
        face.any_order and say("The stages may be built in any order."),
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
