"""A bot learns nothing about a piece that it always plays, or never does. This unsettles it."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import closing, suppress
from typing import NamedTuple

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.features import PLAYS, Candidate, candidates
from wondersmith.editor.bots.match import make
from wondersmith.editor.bots.outcomes import seed_of
from wondersmith.editor.bots.players import StrongBot, Weights
from wondersmith.editor.workers import Workers


class _Task(NamedTuple):
    weights: Weights
    features: frozenset[str]
    number: int


def unsettled(
    program: Program, weights: Weights, titles: Collection[str], games: int, workers: Workers
) -> Weights:
    """The nearest weights that take each piece in a quarter to three quarters of its chances."""
    features = frozenset(f"{PLAYS}{title}|" for title in titles)
    tasks = [_Task(weights, features, number) for number in range(games if titles else 0)]
    shortfalls = defaultdict(list)
    with closing(workers.map(_play, program, tasks)) as results:
        for result in results:
            for feature, shortfall in result:
                shortfalls[feature].append(shortfall)
    moved = dict(weights)
    for feature, each in sorted(shortfalls.items()):
        each.sort()
        least, most = each[len(each) // 4], each[3 * len(each) // 4]
        moved[feature] = moved.get(feature, 0.0) + min(max(0.0, least), most)
    return moved


def _play(program: Program, task: _Task) -> list[tuple[str, float]]:
    bot, counts, found = StrongBot(task.weights), program.playable_counts, []
    with suppress(WondersmithError):
        game = Game(program, counts[task.number % len(counts)], seed_of("curiosity", task.number))
        while not game.over:
            options = [candidates(game, seat) for seat in game.waiting]
            for among in options:
                found += _shortfalls(bot, among, task.features)
            make(game, [bot.best(among).move for among in options])
    return found


def _shortfalls(
    bot: StrongBot, among: list[Candidate], features: frozenset[str]
) -> list[tuple[str, float]]:
    """By how much the best move that plays each piece trails the best that does not."""
    found, merits = [], list(zip(among, bot.merits(among), strict=True))
    for feature in {name for each in among for name in features.intersection(each.identity)}:
        playing = [merit for each, merit in merits if feature in each.identity]
        if others := [merit for each, merit in merits if feature not in each.identity]:
            found.append((feature, max(others) - max(playing)))
    return found
