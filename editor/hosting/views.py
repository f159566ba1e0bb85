"""What each visitor is sent: the parts of their page, as HTML by the id of the place for each.

Whatever is in a seat's parts comes from `holdings`, `Choices` and `story_for`, which know what
the seat may see. The seed, the record and a pack's faults never go to a guest.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import jinja2
import segno
from markupsafe import Markup

from wondersmith.dsl.engine.explain import explain
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import WondersmithError, listing
from wondersmith.dsl.program.pieces import Piece
from wondersmith.editor.hosting.table import Table
from wondersmith.editor.playing import markup, words
from wondersmith.editor.playing.choices import Choices
from wondersmith.editor.playing.holdings import Holdings, hand_of, holdings
from wondersmith.editor.playing.table_setup import seat_title
from wondersmith.editor.playlog import entries
from wondersmith.editor.playlog.outcomes import new_pieces
from wondersmith.editor.playtest.balance.subjects import key_of

PAGE = Path(__file__).with_name("page")
Parts = dict[str, str]

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(PAGE),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def link(origin: str, *secrets: str) -> str:
    """With several secrets, it is for people who share a screen."""
    return f"{origin}/t/{'-'.join(secrets)}"


@lru_cache(maxsize=64)
def qr_code(text: str) -> str:
    """For the `src` of an `<img>`."""
    return str(segno.make(text, micro=False).svg_data_uri(light="white", omitsize=True))


def _render(part: str, **values: Any) -> str:
    return _templates.get_template(f"{part}.html").render(values, words=words, entries=entries)


def _trusted(
    function: Callable[..., str], *arguments: Any, **options: Any
) -> Callable[..., Markup]:
    """A function of `markup`, which has escaped all text already, for use in a template."""
    bound = partial(function, *arguments, **options)
    return lambda *more, **others: Markup(bound(*more, **others))


class Views:
    """`origin` is what the guests' links begin with."""

    def __init__(self, table: Table, origin: str, reach: str) -> None:
        self._table, self._origin, self._reach = table, origin, reach
        program = table.program
        self._helpers = {
            "table": table,
            "face": _trusted(markup.face, program, linked=True),
            "holdings": _trusted(markup.holdings, program, linked=True),
            "story": _trusted(markup.story),
            "prospects": _trusted(markup.prospects, places=False),
            "number_of": partial(markup.number_of, program),
        }
        self._numbers = {key_of(p): n for n, p in enumerate(program.defined) if not p.removed_by}
        #: For each player: the moment that their parts were last drawn for, and those parts.
        self._drawn: dict[int, tuple[object, Parts]] = {}

    def page(self, base: str, players: Sequence[int]) -> str:
        """The empty page of some people, or of the host if there are none."""
        title = listing(dict.fromkeys(pack.name for pack in self._table.program.targets))
        return _render("page", base=base, players=players, title=title)

    def status(self, online: Collection[int], viewer: int | None = None) -> Parts:
        return {"status": self._part("status", seats=self._seats(online), viewer=viewer)}

    def for_host(self, online: Collection[int]) -> Parts:
        secrets = self._table.seating.secrets
        links = [link(self._origin, secret) for secret in secrets]
        values = {"seats": self._seats(online), "links": links, "reach": self._reach}
        host = self._part("host", qr_code=qr_code, **values)
        return self.status(online) | {"host": host, "sharing": self._part("sharing")}

    def shared_link(self, players: Sequence[int]) -> str:
        return link(self._origin, *(self._table.seating.secrets[each] for each in players))

    def for_player(self, player: int, online: Collection[int]) -> Parts:
        table = self._table
        # Another person's choice shows only in the status, until all have chosen.
        moment = (
            table.position.decision,
            table.position.awaited(player),
            table.is_with_bot(player),
            table.entry.players,
        )
        if self._drawn.get(player, (None,))[0] != moment:
            try:
                self._drawn[player] = moment, self._game_parts(player)
            except WondersmithError as error:
                table.faults = error.diagnostics
                self._drawn[player] = moment, {"turn": _render("fault")}
        return self.status(online, player) | self._drawn[player][1]

    def facts(self, players: Sequence[int], viewer: int | None) -> dict[str, Any]:
        """What the page's script needs: who on this screen has to move, and the viewer's notes."""
        table = self._table
        people = [
            {
                "player": each,
                "name": table.entry.name_of(each),
                "named": bool(table.entry.players[each].name),
                "thinking": bool(table.position.awaited(each)) and not table.is_with_bot(each),
            }
            for each in players
        ]
        remarks = {
            str(self._numbers[each.piece.key] if each.piece else ""): [each.note, each.rating]
            for each in table.entry.remarks
            if viewer is not None and each.seat == viewer
        }
        return {"people": people, "remarks": remarks, "decision": table.position.decision}

    def _part(self, name: str, **values: Any) -> str:
        game = self._table.position.opening
        return _render(name, game=game, names=self._names(), **self._helpers, **values)

    def _names(self) -> dict[int, str]:
        entry = self._table.entry
        return {seat: entry.name_of(seat) for seat in range(len(entry.players))}

    def _seats(self, online: Collection[int]) -> list[dict[str, Any]]:
        table = self._table
        return [
            {
                "player": each,
                "name": table.entry.name_of(each),
                "bot": table.is_with_bot(each),
                "away": each not in online and not table.is_with_bot(each),
                "thinking": bool(table.position.awaited(each)),
            }
            for each in range(table.position.game.players)
        ]

    def _game_parts(self, player: int) -> Parts:
        position = self._table.position
        game = position.opening
        story = [*map(self._with_names, game.story_for(player))]
        yours = (*words.openings(game, player), f"{self._table.entry.name_of(player)} plays ")
        middle = holdings(game, None, player)
        turn, shown = (self._result(player), []) if game.over else self._turn(player, middle)
        news = story[position.read.get(player, 0) :]
        cities = [self._city(game, seat, player, shown) for seat in _from_the_viewer(game, player)]
        return {
            "turn": turn,
            "news": markup.story(news[-12:] if game.over else news, "news", yours) if news else "",
            "cities": self._part("cities", cities=cities, middle=replace(middle, keyed={})),
            "story": markup.story(story, yours=yours),
        }

    def _with_names(self, line: str) -> str:
        """The story calls a seat by its number, from 0, until it has a label."""
        number, entry = re.match(r"Seat (\d+)(?= )", line), self._table.entry
        if number is None or int(number[1]) >= len(entry.players):
            return line
        return entry.name_of(int(number[1])) + line[number.end() :]

    def _turn(self, player: int, middle: Holdings) -> tuple[str, list[Piece]]:
        """The decision, and the pieces whose faces it shows."""
        table, position = self._table, self._table.position
        game, tokens = position.opening, Holdings(keyed=middle.keyed)
        awaited = [] if table.is_with_bot(player) else position.awaited(player)
        if awaited:
            choices, moves = Choices(game, awaited[0], player), game.moves(awaited[0])
            index = {move: at for at, move in enumerate(moves)}
            html = self._part("turn", choices=choices, seat=awaited[0], index=index, tokens=tokens)
            return html, choices.shown if awaited[0] == player else []
        chosen = [m for s, m in position.chosen.items() if game.ask("decider", s) == player]
        hand = hand_of(game, player)
        picked = [value for move in chosen for value in move.values]
        values = {"chosen": chosen, "hand": hand, "picked": picked, "tokens": tokens}
        return self._part("waiting", player=player, **values), hand

    def _city(self, game: Game, seat: int, viewer: int, shown: list[Piece]) -> dict[str, Any]:
        held, turned = holdings(game, seat, viewer, points=True), (seat - viewer) % game.seats
        near = turned in (0, 1, game.seats - 1)
        return {
            "seat": seat,
            "near": near,
            "place": seat_title(turned, game.seats) if near else "",
            "name": self._table.entry.name_of(seat) if seat < game.players else "",
            "allegiance": words.allegiance(game, seat, viewer),
            "held": held.without(shown) if seat == viewer else held,
        }

    def _result(self, player: int) -> str:
        game, entry = self._table.position.game, self._table.entry
        used = {use.piece.key for use in entry.uses}
        pieces = [piece for piece in new_pieces(game.program) if key_of(piece) in used]
        own = {piece.whole for piece in game.in_play(player)}
        return self._part(
            "result",
            sheet=Markup(markup.score_sheet(game, self._names())),
            points=Markup(markup.points(explain(game, player), places=False)),
            pieces=sorted(pieces, key=lambda piece: piece not in own),
        )


def _from_the_viewer(game: Game, viewer: int) -> list[int]:
    """The viewer's left neighbour, the viewer and their right neighbour; then the rest."""
    return [*dict.fromkeys((viewer + step) % game.seats for step in (1, 0, -1, *range(game.seats)))]
