"""Gathers the parts of dice, Dice boards and shipyards, which are written in several places.

A pack may use these kinds' names for something else. Its pieces then get the plain layout.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, repeat

from wondersmith.dsl.program.bags import EMPTY
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text import nouns
from wondersmith.dsl.text.messages import say
from wondersmith.editor.printing.face import Effect, Face, Sign, Signs
from wondersmith.editor.printing.iconography import IconChooser

#: The kinds that are printed on every piece of a kind.
PRINTED_ON = {"bonus": "board", "building": "board", "fleet": "shipyard"}


class CompoundReader:
    def __init__(self, program: Program, icons: IconChooser, read: Callable[[Piece], Face]) -> None:
        self._program, self._icons, self._read = program, icons, read

    def complete(self, piece: Piece, face: Face) -> Face:
        """`face`, with the layout and the parts that its kind calls for."""
        match piece.kind.name:
            case "die" if _has(piece, faces="list of symbol"):
                return self._die(piece, face)
            case "board" if _has(piece, tracks="list of track") and self._every("building"):
                return self._dice_board(piece, face)
            case "shipyard" if _has(piece, wonder_fleet="fleet", tracks="list of track"):
                return self._shipyard(piece, face)
            case _ if piece.kind.word and not piece.parts:
                return self._sample(piece, face)
        return face

    def _sample(self, word: Piece, face: Face) -> Face:
        """A word has no face of its own. This shows its icon, or how its cards will look."""
        shown, name = self._icons.word(word), word.name
        sample = Face(face.kind, face.name, stamp=face.stamp, place=face.place)
        if word.kind.name not in ("colour", "deck"):
            return replace(sample, layout="token", colour=name, emblem=shown, wording=face.wording)
        sample = replace(sample, layout="card", effects=(Effect("", shown),))
        if word.kind.name == "deck":
            return replace(sample, deck=name)
        return replace(sample, colour=name, tier=1)

    def _every(self, kind: str) -> list[Piece]:
        return [p for p in self._program.pieces if p.kind.name == kind and not p.members]

    def _symbol(self, symbol: object) -> Signs:
        """A spy's or a guild's symbol is followed by the buildings that it concerns."""
        if not isinstance(symbol, Piece):
            return ()
        buildings = [symbol[name] for name in symbol.kind.fields if _lists_buildings(symbol, name)]
        concerned = self._icons.words([each for listed in buildings for each in listed])
        own = self._icons.word(symbol)
        return (*(sign._replace(small=True) for sign in own), *concerned) if concerned else own

    def _die(self, die: Piece, face: Face) -> Face:
        sides = tuple(Face("face", each.name, emblem=self._symbol(each)) for each in die["faces"])
        # "grey 2" is the "grey die 2".
        name = re.sub(r"( \d+)?$", r" die\1", face.name, count=1)
        name = face.name if "die" in face.name.lower().split() else name
        return replace(face, layout="die", name=name, parts=sides)

    def _dice_board(self, board: Piece, face: Face) -> Face:
        buildings = []
        for building in self._every("building"):
            own = [track for track in board["tracks"] if track.get("building") is building]
            if tracks := own or building.parts:
                prize = building.get("first_prize")
                buildings.append(
                    replace(
                        self._read(building),
                        emblem=self._icons.word(building),
                        parts=tuple(map(self._track, tracks)),
                        notes=(say("First to finish: {n} point(s)", n=prize),) if prize else (),
                    )
                )
        bonuses = tuple(replace(self._read(each), name="") for each in self._every("bonus"))
        if bonuses:
            track = Face("track", parts=bonuses, any_order=True)
            buildings.append(
                Face("building", "bonuses", emblem=(Sign("hourglass"),), parts=(track,))
            )
        coins = next((v.start for v in self._program.variables if v.name == "coins"), None)
        purse = (Sign("coin", str(coins)),) if isinstance(coins, int) else ()
        return replace(face, layout="dice-board", parts=tuple(buildings), emblem=purse)

    def _track(self, track: Piece) -> Face:
        spaces = tuple(
            replace(
                self._read(space),
                cost=(Sign("resource", str(space["cost"])),) if _has(space, cost="number") else (),
                emblem=self._symbol(space.get("also")),
                notes=(),
            )
            for space in track.parts
        )
        emblem = self._symbol(track.get("symbol"))
        return replace(self._read(track), emblem=emblem, parts=spaces, notes=())

    def _shipyard(self, shipyard: Piece, face: Face) -> Face:
        """What a space does is written on its fleet, and what it costs on the shipyard's track."""
        tracks = []
        for fleet in self._every("fleet"):
            costs = [
                track[name]
                for track in shipyard["tracks"]
                for name, field in track.kind.fields.items()
                if track.get("fleet") is fleet and field.type.name == "bag"
            ]
            priced = zip(fleet.parts, chain(costs, repeat(EMPTY)), strict=False)
            spaces = tuple(
                replace(self._read(space), cost=self._icons.cost(cost), price=nouns.price(cost))
                for space, cost in priced
            )
            emblem = (Sign("stage"),) if shipyard["wonder_fleet"] is fleet else ()
            tracks.append(
                replace(self._read(fleet), name="", emblem=emblem, parts=spaces, notes=())
            )
        return replace(face, layout="shipyard", parts=tuple(tracks))


def _has(piece: Piece, **types: str) -> bool:
    fields = piece.kind.fields
    return all(name in fields and str(fields[name].type) == type for name, type in types.items())


def _lists_buildings(piece: Piece, name: str) -> bool:
    return _has(piece, **{name: "list of building"})
