"""How each bot chooses among its candidates. Of equal ones it takes the first."""

from collections.abc import Callable, Sequence

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.playouts.batch import GUMBEL, Policy, Weights
from wondersmith.dsl.engine.playouts.features import Candidate, Sight

#: Gives a whole number from 0 up to the one that it is given.
Draw = Callable[[int], int]

_WORD = (1 << 64) - 1


def mix(number: int) -> int:
    """SplitMix64's finaliser."""
    number &= _WORD
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    number = (number ^ number >> 27) * 0x94D049BB133111EB & _WORD
    return number ^ number >> 31


class Chance:
    """SplitMix64, which is as quick to copy as it is to draw from."""

    def __init__(self, seed: int) -> None:
        self.state = seed

    def draw(self, below: int) -> int:
        self.state += 0x9E3779B97F4A7C15
        return (mix(self.state) >> 32) * below >> 32


def best(policy: Policy, among: Sequence[Candidate], weights: Weights, draw: Draw) -> Candidate:
    if policy is Policy.GREEDY:
        # The most points at once. In a tie it builds, or trusts to chance.
        return max(among, key=lambda each: (each.points, bool(each.entered), draw(65536)))
    weight, exploring = weights.by_key.get, policy is Policy.EXPLORING

    def appeal(each: Candidate) -> int:
        merit = sum([weight(key, 0) * value for key, value in (*each.outcome, *each.picks)])
        return merit + GUMBEL[draw(len(GUMBEL))] if exploring else merit

    return max(among, key=appeal)


def choose(policy: Policy, game: Game, seat: int, weights: Weights, draw: Draw) -> int:
    """The place among its legal moves of what a seat does, in a game that others play too."""
    among, _ = Sight(game._machine).candidates(game._state, seat)
    return best(policy, among, weights, draw).index
