"""How well the strong bot plays. `make bot-figures` runs this.

Name any of people, rivals and the_release to run only those.
"""

import sys
from collections import deque
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import wondersmith
from wondersmith.dsl.engine.playouts.batch import Batch, Numbering, Policy
from wondersmith.dsl.native.engine import NativeEngine
from wondersmith.dsl.sources import built_in_names
from wondersmith.editor.bots import training
from wondersmith.editor.bots.outcomes import seeds_of
from wondersmith.editor.playtest.estimates import Mean
from wondersmith.editor.playtest.simulation import simulate

sys.path.insert(0, str(Path(__file__).parents[1]))
from benchmarks import release

# Top players' 3-player games on Board Game Arena, from the score sheets that the DMAG group at
# UFSM collected (github.com/dmag-ufsm/Mining).
PEOPLE = {
    "military": 5.6,
    "treasury": 3.6,
    "wonder": 6.9,
    "civilian": 15.6,
    "science": 11.9,
    "commerce": 2.6,
    "guilds": 7.7,
}
PEOPLES_WINS = {
    "Alexandria A": 0.118,
    "Alexandria B": 0.362,
    "Babylon A": 0.246,
    "Babylon B": 0.279,
    "Ephesos A": 0.224,
    "Ephesos B": 0.344,
    "Gizah A": 0.258,
    "Gizah B": 0.298,
    "Halikarnassos A": 0.133,
    "Halikarnassos B": 0.394,
    "Olympia A": 0.383,
    "Olympia B": 0.285,
    "Rhodos A": 0.264,
    "Rhodos B": 0.412,
}
# Keeps a copy of the game, and says what its strong bot would do.
RELEASED_BOT = """
import sys
from wondersmith import Game, load
from wondersmith.editor.playtest.bots import make_bot
base = load("base")
bot = make_bot("strong", base)
for line in sys.stdin:
    seat, *index = map(int, line.split()[1:])
    if line.startswith("deal"):
        game = Game(base, 3, seat)
    else:
        moves = game.moves(seat)
        index = index or [moves.index(bot.choose(game, seat))]
        game.play(moves[index[0]])
    print(*index)
"""


def play(program, games, players, bots):
    return deque(simulate(program, games, players, 1, bots), maxlen=1)[0]


def people():
    base = wondersmith.load("base")
    summary = play(base, 10_000, 3, ["strong"])
    score = summary.score.estimate()
    print(f"base, 3 players, {summary.games} games: {score.value:.1f} +- {score.radius:.1f} points")
    for row, theirs in PEOPLE.items():
        print(f"  {row}: {summary.rows[row].value:.1f}, people {theirs}")
    ours = {
        name: summary.board_wins["wonder", base.piece(name).title].value for name in PEOPLES_WINS
    }
    for name, rate in sorted(ours.items(), key=lambda each: -each[1]):
        print(f"  {name}: wins {rate:.0%}, people {PEOPLES_WINS[name]:.0%}")
    for sides in ("AB", "B"):
        names = [name for name in ours if name[-1] in sides]
        agreement = spearmanr([ours[n] for n in names], [PEOPLES_WINS[n] for n in names])[0]
        print(f"  Rank correlation over the sides {sides}: {agreement:.2f}")


def rivals():
    for name in built_in_names():
        program = wondersmith.load(name)
        players = program.playable_counts[0]
        won = play(program, 500, players, ["strong", "greedy"]).seat_wins[0].value
        print(f"{name}, {players} players: wins {won:.0%} against greedy", flush=True)
    for name, pile in (("armada", "islands"), ("leaders", "recruits")):
        program = wondersmith.load(name)
        kind = program.variable(pile).type.element.kind
        numbers = [Numbering.of(program).numbers[piece] for piece in kind.pieces]
        batch = Batch(
            4, seeds_of(1, range(500)), [Policy.STRONG], training.learn(program), watch=True
        )
        held = np.bitwise_count(NativeEngine.of(program).play(batch).in_play[:, 0, numbers])
        print(f"{name}, 4 players: each ends with {held.sum() / 500 / 4:.1f} {pile}", flush=True)


def the_release(games=1000):
    """Games with Babylon B are left out, since a rule of it has been corrected since."""
    base, old, shares = wondersmith.load("base"), release.start(RELEASED_BOT), []
    bot = wondersmith.bot("strong", base)
    for seed in range(2 * games):
        game = wondersmith.Game(base, 3, seed)
        if len(shares) == games or "Babylon B" in [game.ask("wonder", s).title for s in range(3)]:
            continue
        release.ask(old, "deal", seed)
        while not game.over:
            moves = game.moves(seat := game.waiting[0])
            own = [] if seat else [moves.index(bot.choose(game, seat))]
            game.play(moves[int(release.ask(old, "move", seat, *own))])
        winners = game.score().winners
        shares.append((0 in winners) / len(winners))
    old.communicate()
    won = Mean.of(shares).rate()
    print(f"Against the release: wins {won.value:.1%} ({won.low:.1%} to {won.high:.1%})")


if __name__ == "__main__":
    for part in (people, rivals, the_release):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
