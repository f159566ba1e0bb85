"""What a pack is judged against: the game without it, and any older version of it."""

from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache

from wondersmith.dsl.engine.playouts.batch import Weights
from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots import training
from wondersmith.editor.bots import weights as knowledge
from wondersmith.editor.bots.novelty import house_rules, own_packs, pieces_of, removed_by
from wondersmith.editor.playtest.balance import peer_worths, subjects, versions
from wondersmith.editor.playtest.balance.subjects import Peers, by_key, key_of, last_packs
from wondersmith.editor.workers import Workers
from wondersmith.editor.workers.program_text import ProgramText


class Setting:
    def __init__(self, program: Program, old: Program | None) -> None:
        self.program, self.old = program, old
        self.packs = last_packs(program)
        self.versions = program.fingerprints()
        self._others = [p for p in program.packs[1:] if p.sees.isdisjoint(self.packs)]
        self._new_rules = bool(house_rules(program, {*self.packs, *own_packs(program)}))
        #: What either version adds or changes. Only the older one still has those that are dropped.
        self.pieces = pieces_of(program, self.packs)
        self.dropped: list[Piece] = []
        for piece in pieces_of(old, last_packs(old)) if old else ():
            now = by_key(program).get(key_of(piece))
            self.dropped += [] if now else [piece]
            self.pieces += [] if now in self.pieces else [now or piece]
        #: How the game as a whole differs from `before`, in the pack's own words.
        self.rule_edits = versions.rule_edits(_rules(old) if old else [], _rules(program))
        self.rules_differ = old is not None and _rules(old, False) != _rules(program, False)

    @cached_property
    def before(self) -> Program | None:
        """The older version; or the game without the pack, unless the pack is the game."""
        if self.old or not self._others:
            return self.old
        return ProgramText.of(self.program).only(self._others).load()

    @property
    def baseline(self) -> str:
        return "the older version" if self.old else listing(pack.name for pack in self._others)

    @cached_property
    def reference(self) -> Program:
        """Where official pieces are measured: in their own game, unless new rules bear on them."""
        built_in = tuple(pack.reference for pack in self._others if pack.built_in)
        return self.program if self._new_rules or not built_in else _built_in(built_in)

    def peers_of(self, piece: Piece, players: int, workers: Workers) -> Peers:
        """Official pieces like it; failing those, the pack's own."""

        def usable(program: Program) -> list[Piece]:
            used = players in program.playable_counts and subjects.in_use(program, players, workers)
            return [
                p for p in program.pieces if used and p in used and not subjects.is_only_text(p)
            ]

        def official(pieces: Iterable[Piece]) -> Peers | None:
            names = {pack.name for pack in self._others if pack.built_in}
            untouched = [p for p in pieces if all(e.name in names for e in (p.pack, *p.changed_by))]
            return subjects.peers_of(piece, untouched, official=True)

        # Where the worths of all its like are shipped, no games need tell which are in use.
        reference, shipped = self.reference, peer_worths.shipped(self.reference.packs, players)
        alike = [p for p in reference.pieces if subjects.group_of(p) == subjects.group_of(piece)]
        known = all(key_of(p) in shipped for p in alike) and official(alike)
        return (
            known
            or official(usable(reference))
            or subjects.peers_of(piece, usable(self.program), official=False)
            or Peers([], False, "")
        )

    def usual_table(self, pieces: Collection[Piece], workers: Workers) -> int:
        """The smallest that uses as many of the pieces as any does. One for which their peers'
        worths ship comes first, since that saves measuring them.
        """
        used = {}
        for players in sorted(self.program.playable_counts, key=self._lacks_worths):
            used[players] = len(subjects.in_use(self.program, players, workers) & {*pieces})
            if used[players] == len(pieces):
                break
        return max(used, key=used.__getitem__)

    def _lacks_worths(self, players: int) -> bool:
        return not peer_worths.shipped(self.reference.packs, players)

    def steady_weights(self) -> Weights | None:
        """What plays the paired games, if that need not wait for a lesson.

        A forced move needs no bot that likes it, and one bot for every version of a pack makes
        their worths comparable, to each other and to the official ones.
        """
        return None if self._new_rules else knowledge.shipped(self.program.packs) or None

    def describe_bot(self) -> str:
        learnt = training.known(self.program)
        if learnt and learnt.games:
            return f"strong, after {learnt.games:,} games of self-play with these packs"
        return "strong, as shipped"


def _rules(program: Program, removals: bool = True) -> list[str]:
    packs = last_packs(program)
    removed = [f'remove {p.kind.name} "{p.title}"' for p in removed_by(program, packs) if removals]
    return house_rules(program, packs) + list(dict.fromkeys(removed))


@lru_cache(maxsize=2)
def _built_in(names: tuple[str, ...]) -> Program:
    return ProgramText(names).load()
