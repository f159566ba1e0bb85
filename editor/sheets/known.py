"""Finds what the packs already have of the piece that a row is about."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.pieces import Kind, Pack
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.syntax.tree import Layer
from wondersmith.editor.sheets.entries import ROW_ID, TWIN, Blocks, Entry, entry_of
from wondersmith.editor.sheets.grid import Finding
from wondersmith.editor.sheets.values import name_key


def telling(kind: Kind) -> tuple[str, ...]:
    """The fields that tell apart pieces of one name."""
    return (*kind.known_by, *kind.titled_by)


class Known:
    def __init__(self, program: Program, pack: Pack, blocks: Blocks) -> None:
        self.blocks = blocks
        #: How many pieces there are, nested ones too.
        self.count = sum(1 for piece in program.defined for _ in piece.walk())
        #: The pack's own blocks, as they are written.
        self.own = list(blocks.of(pack))
        others = (p for p in program.pieces if p.pack is not pack and p.line)
        #: The other packs' pieces, as they are in play.
        self.others = [replace(entry_of(piece), piece=piece) for piece in others]
        # Another pack's `change` or `remove` tells what an exported row was, if its kind is lost.
        packs = sorted(pack.sees, key=lambda each: -each.rank)
        lines = (line for each in packs for line in each.lines)
        layers = (blocks.read(line) for line in lines if isinstance(line.node, Layer))
        self._layers: dict[str, list[Entry]] = defaultdict(list)
        for layer in filter(None, layers):
            self._layers[name_key(layer.name)].append(layer)
        self._met: set[Entry] = set()
        self._named: dict[str, list[Entry]] = defaultdict(list)
        for entry in (*sorted(self.own, key=lambda each: each.kind.word), *self.others):
            for name in {name_key(entry.name), name_key(entry.title)}:
                self._named[name].append(entry)

    def named(self, name: str) -> list[Entry]:
        """The pack's own come first."""
        return self._named.get(name_key(name), [])

    def layers(self, name: str) -> list[Entry]:
        """Every pack's changes and removals of that name."""
        return self._layers.get(name_key(name), [])

    def matching(self, row: Entry, keep: Callable[[Entry], bool]) -> list[Entry]:
        """Those of the row's kind and name that differ in none of its telling values."""
        given = {k: name_key(str(row.values[k])) for k in telling(row.kind) if k in row.values}
        return [
            each
            for each in self.named(row.name)
            if each.kind is row.kind
            and keep(each)
            and all(name_key(str(each.values.get(k, given[k]))) == given[k] for k in given)
        ]

    def in_play(self, row: Entry) -> list[Entry]:
        """The other packs' pieces that a row may mean."""
        return self.matching(row, lambda each: each.piece is not None)

    def without_done(self, rows: list[Entry]) -> list[Entry]:
        """A used pack's own sheet has its removals, which must not take what it put in place."""
        defined = Counter(name_key(row.name) for row in rows if not row.verb)

        def is_done(row: Entry) -> bool:
            earlier = [each for each in self.layers(row.name) if each.verb == "remove"]
            is_ours = any(each.verb == "remove" for each in self.named(row.name))
            left = len(self.in_play(row)) - defined[name_key(row.name)]
            return bool(earlier) and not is_ours and left <= 0

        return [row for row in rows if row.verb != "remove" or not is_done(row)]

    def identify(self, rows: list[Entry]) -> Iterator[Finding]:
        """Give each row its `was`, and the telling values that the sheet has no column for."""
        removed = {e for row in rows if row.verb == "remove" for e in self.in_play(row)}
        claimed = {e for row in rows if _is_told(row) for e in self._candidates(row, removed)}
        vague: dict[tuple[Entry, ...], list[Entry]] = defaultdict(list)
        for row in rows:
            found = self._candidates(row, removed)
            if row.verb:
                row.was = found[0] if len(found) == 1 else None
                self._narrow(row)
            elif any(key in row.cells and key not in row.values for key in row.kind.known_by):
                row.was = self._moved(row, claimed)
            elif _is_told(row):
                blank = [key for key in row.kind.titled_by if key not in row.values]
                titled = (e for e in found if name_key(e.title) == name_key(row.name))
                found = [*titled, *(e for e in found if not any(map(e.values.get, blank)))]
                row.was = next(iter(found), None) or self._moved(row, claimed)
            elif found:
                vague[tuple(found)].append(row)
        for candidates, alike in vague.items():
            yield from _in_order(candidates, alike)
        for row in rows:
            # "Petra A" is the side A of Petra.
            if row.was and not row.verb and name_key(row.name) != name_key(row.was.name):
                row.name = row.was.name
                row.values |= {k: v for k, v in row.was.values.items() if k in row.kind.titled_by}

    def _narrow(self, row: Entry) -> None:
        """A `change` or `remove` that the pack has already keeps what says which piece it means."""
        keys = [key for key in telling(row.kind) if row.cells and key not in row.cells]
        blocks = (e for e in self.layers(row.name) if (e.verb, e.kind) == (row.verb, row.kind))
        if keys and (block := next((each for each in blocks if each not in self._met), None)):
            self._met.add(block)
            row.values |= {key: block.values[key] for key in keys if key in block.values}
            found = self.in_play(row)
            row.was = found[0] if len(found) == 1 else row.was

    def _candidates(self, row: Entry, removed: set[Entry]) -> list[Entry]:
        own = self.matching(row, lambda each: not each.piece and not each.verb)
        others = [each for each in self.in_play(row) if each not in removed or row.verb]
        if ROW_ID in row.cells and row.cells[ROW_ID].text.endswith(TWIN):
            others = others[1:]
        # A later pack's word hides an earlier one's.
        others = others[-1:] if row.kind.word else others
        return (own or others) if _is_told(row) else own + others

    def _moved(self, row: Entry, claimed: set[Entry]) -> Entry | None:
        """One's own piece, if the row has moved it to another Age."""
        for each in self.named(row.title):
            if not each.piece and each.identity[:3] == row.identity[:3] and each not in claimed:
                claimed.add(each)
                return each
        return None


def _is_told(row: Entry) -> bool:
    """A row from JSON has no cells, and says all that there is."""
    return not row.cells or all(key in row.cells or key in row.values for key in telling(row.kind))


def _in_order(pieces: tuple[Entry, ...], rows: list[Entry]) -> Iterator[Finding]:
    """Rows that nothing tells apart are the pieces of their name in order, if as many."""
    own = [each for each in pieces if not each.piece]
    found = own if own and (len(own) == len(rows) or len(own) == 1) else list(pieces)
    keys = [key for key in telling(rows[0].kind) if key not in rows[0].values]
    if len(found) not in (1, len(rows)):
        cause = (
            f"There are {len(found)} of the name '{rows[0].name}'."
            f" Say which this is, in a column {listing(map(repr, keys))}."
        )
        yield rows[0].row.finding("ambiguous", cause)
    for at, row in enumerate(rows):
        row.was = was = found[at % len(found)]
        row.values |= {key: was.values[key] for key in keys if key in was.values}
