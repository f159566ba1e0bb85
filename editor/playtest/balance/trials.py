"""The games that measure a piece. Each trial rests on its seed alone, wherever it is played."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program.behaviour import Trigger
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.features import Candidate, candidates, is_face_down
from wondersmith.editor.bots.match import make
from wondersmith.editor.bots.outcomes import Failure, leads, seed_of, wins
from wondersmith.editor.bots.players import StrongBot, Weights
from wondersmith.editor.playtest.balance.subjects import by_key

#: A piece is left alone for up to this many rounds of decisions after it is first affordable.
_LONGEST_WAIT = 3
#: What setting up a game counts as, in moves weighed.
_SETUP = 10

#: What each waiting seat could do.
Round = dict[int, list[Candidate]]


class Task(NamedTuple):
    players: int
    weights: Weights
    seed: int | str
    deals: range
    keys: tuple[str, ...]


@dataclass
class Trial:
    """What one deal said about one piece."""

    key: str
    deal: int
    #: How many moves were weighed: a measure of time that is the same on every machine.
    work: int
    #: In points of lead. None if the piece had no chance in this deal.
    value: float | None = None
    win: float | None = None
    #: Those of `triggers_of(piece)` that went off, by position.
    fired: frozenset[int] = frozenset()
    failure: Failure | None = None


def triggers_of(piece: Piece) -> list[Trigger]:
    return [trigger for part in piece.walk() for trigger in part.effects.triggers]


class _Table:
    """A game, the bot at every seat, and a count of the work."""

    def __init__(self, game: Game, bot: StrongBot) -> None:
        self.game, self.bot, self.work = game, bot, _SETUP
        self.sides = Quantities.of(game.program).sides(game.players)

    def look(self) -> Round:
        options = {seat: candidates(self.game, seat) for seat in self.game.waiting}
        self.work += sum(map(len, options.values()))
        return options

    def play(self, options: Round, forced: Move | None = None) -> list[Candidate]:
        chosen = [self.bot.best(among) for among in options.values()]
        moves = [each.move for each in chosen]
        make(self.game, [forced if forced and m.seat == forced.seat else m for m in moves])
        return chosen

    def finish(self) -> dict[int, float]:
        """Each seat's lead at the end."""
        while not self.game.over:
            self.play(self.look())
        return leads(self.game.score().totals, self.sides)

    def fired(self, piece: Piece) -> frozenset[int]:
        triggers, seen = triggers_of(piece), self.game.fired()
        return frozenset(at for at, trigger in enumerate(triggers) if trigger in seen)


def _tables(program: Program, task: Task) -> Iterator[tuple[int, _Table | Failure]]:
    narrate = any(triggers_of(by_key(program)[key]) for key in task.keys)
    for deal in task.deals:
        seed = seed_of("balance", task.seed, deal)
        try:
            game = Game(program, task.players, seed, narrate=narrate)
        except WondersmithError as error:
            yield deal, Failure.in_setup(error, program, task.players, seed)
        else:
            yield deal, _Table(game, StrongBot(task.weights))


def _picking(piece: Piece, among: Iterable[Candidate]) -> list[Candidate]:
    return [each for each in among if piece in each.move.values]


def _uses(piece: Piece, among: list[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """The moves that play a piece, and those that throw it away for nothing in its place."""
    picking = _picking(piece, among)
    face_down = [each for each in picking if is_face_down(each.move, piece)]
    # A piece that leaves play again at once is played all the same.
    plays = [c for c in picking if piece in c.entered or (face_down and c not in face_down)]
    return plays, [each for each in face_down if not each.entered]


class _Moment(NamedTuple):
    """A position, with the move that plays the piece and the one that it is set against."""

    game: Game
    options: Round
    with_it: Move
    without: Move


def _moment(table: _Table, options: Round, piece: Piece) -> _Moment | None:
    for seat, among in options.items():
        plays, discards = _uses(piece, among)
        if plays and any(seat in side for side in table.sides):
            others = discards or [each for each in among if each not in plays]
            if others:
                moves = (table.bot.best(each).move for each in (plays, others))
                return _Moment(table.game.copy(), options, *moves)
    return None


def paired_games(program: Program, task: Task) -> list[Trial]:
    """For each deal and piece: the lead from playing it, less the lead from discarding it."""
    trials = []
    for deal, table in _tables(program, task):
        waiting = {key: by_key(program)[key] for key in task.keys}
        failure = table if isinstance(table, Failure) else None
        while isinstance(table, _Table) and waiting and not (table.game.over or failure):
            options = table.look()
            for key, piece in list(waiting.items()):
                if moment := _moment(table, options, piece):
                    wait = random.Random(table.game.seed).randint(0, _LONGEST_WAIT)
                    trials.append(
                        _pair(Trial(key, deal, table.work), table.bot, piece, moment, wait)
                    )
                    del waiting[key]
            try:
                table.play(options)
            except WondersmithError as error:
                failure = Failure.of(error, table.game)
        work = table.work if isinstance(table, _Table) else _SETUP
        trials += [Trial(key, deal, work, failure=failure) for key in waiting]
    return trials


def _pair(trial: Trial, bot: StrongBot, piece: Piece, moment: _Moment, wait: int) -> Trial:
    """Nobody touches the piece before the chosen moment, so that owes nothing to its strength."""
    table, options = _Table(moment.game.copy(), bot), moment.options
    try:
        for _ in range(wait):
            table.play({seat: _sparing(piece, among) for seat, among in options.items()})
            options = table.look()
            moment = _moment(table, options, piece) or moment
        ends = []
        for move in (moment.without, moment.with_it):
            table.game = moment.game.copy()
            table.play(moment.options, move)
            ends.append(table.finish()[move.seat])
        trial.value, trial.fired = ends[1] - ends[0], table.fired(piece)
    except WondersmithError as error:
        trial.failure = Failure.of(error, table.game)
    trial.work += table.work
    return trial


def _sparing(piece: Piece, among: list[Candidate]) -> list[Candidate]:
    return [each for each in among if piece not in each.move.values] or among


def seated_games(program: Program, task: Task) -> list[Trial]:
    """For each deal and board: how its holder fared. A deal that has none of them is not played."""
    quantities, trials = Quantities.of(program), []
    wanted = {by_key(program)[key]: key for key in task.keys}
    for deal, table in _tables(program, task):
        if isinstance(table, Failure):
            trials += [Trial(key, deal, _SETUP, failure=table) for key in task.keys]
            continue
        game, seats = table.game, [seat for side in table.sides for seat in side]
        dealt = [quantities.boards(game, seat) for seat in seats]
        # Where boards are drafted, only playing the game tells who gets which.
        known = all(len(boards) == len(quantities.board_kinds) for boards in dealt)
        present = [b for b in wanted if not known or any(b in boards for boards in dealt)]
        found = {board: Trial(key, deal, _SETUP) for board, key in wanted.items()}
        try:
            if present:
                lead, won = table.finish(), wins(game.score().winners, table.sides)
                for seat in seats:
                    for board in found.keys() & quantities.boards(game, seat):
                        trial = found[board]
                        trial.value, trial.win = lead[seat], won[seat]
                        trial.fired = table.fired(board)
        except WondersmithError as error:
            for board in present:
                found[board].failure = Failure.of(error, game)
        for board in present:
            found[board].work = table.work
        trials += found.values()
    return trials


def watched_games(program: Program, task: Task) -> tuple[Counter[tuple[str, str]], list[Failure]]:
    """What bots do with each piece when nothing is forced, as counts by its key and a deed."""
    counts: Counter[tuple[str, str]] = Counter()
    failures = []
    for _, table in _tables(program, task):
        if isinstance(table, Failure):
            failures.append(table)
            continue
        once: set[tuple[str, str]] = set()
        try:
            while not table.game.over:
                options = table.look()
                for among, chosen in zip(options.values(), table.play(options), strict=True):
                    for key in task.keys:
                        deeds = _deeds(by_key(program)[key], among, chosen)
                        counts.update((key, f"turns {deed}") for deed in deeds)
                        once.update((key, f"games {deed}") for deed in deeds)
        except WondersmithError as error:
            failures.append(Failure.of(error, table.game))
        counts.update(once)
    return counts, failures


def _deeds(piece: Piece, among: list[Candidate], chosen: Candidate) -> list[str]:
    if not _picking(piece, among):
        return []
    plays, discards = _uses(piece, among)
    deeds = {"held": True, "affordable": plays, "built": chosen in plays}
    return [deed for deed, done in (deeds | {"discarded": chosen in discards}).items() if done]
