"""A game in plain words: its heading, its story and its score sheet."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from wondersmith.dsl.engine.explain.moves import Prospect
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.behaviour import Rule
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER
from wondersmith.dsl.text.english import agree
from wondersmith.editor.text_tables import grid

_NAMED = 4
# The verbs of a move's sentence: its first word, and any that `and` joins on.
_VERB = re.compile(r"^\w+|(?<= and )\w+(?= (?:the|an?|\d+) )|(?<= and )[a-z]+(?= [A-Z])")


def heading(game: Game) -> str:
    packs = listing(pack.name for pack in game.program.targets)
    return agree(f"A game of {packs} for {game.players} player(s), seed {game.seed}")


def seat_title(game: Game, seat: int) -> str:
    plain, label = f"Seat {seat}", game.ask("label", seat)
    return plain if label == plain else f"{plain}, {label}"


def story(game: Game) -> list[str]:
    """What the seats do is indented, so that the game's own lines stand out as headings."""
    labels = tuple(game.ask("label", seat) for seat in range(game.seats))
    lines: list[str] = []
    for line in game.story:
        if line.startswith((*labels, "Seat ")):
            lines.append(f"  {line}")
        else:
            lines += ["", line] if not lines or lines[-1].startswith(" ") else [line]
    return lines


def openings(game: Game, seat: int) -> tuple[str, ...]:
    """How the story's lines about a seat begin."""
    return f"{game.ask('label', seat)} ", f"Seat {seat} "


def imperative(move: Move | str) -> str:
    """A move as a button offers it: "Pick a pear", for "picks a pear"."""

    def bare(verb: re.Match[str]) -> str:
        return re.sub(r"(?<=ss|sh|ch)es$|(?<=[^s])s$", "", re.sub(r"(?<=..)ies$", "y", verb[0]))

    text = _VERB.sub(bare, str(move)).removeprefix("choose to ")
    return text[:1].upper() + text[1:]


def offer(prospect: Prospect, *, named: bool = False) -> str:
    """Its move, whether or not that is open: "Pick it", or if `named` "Pick the pear"."""
    text, subject = imperative(prospect.says), prospect.subject
    return re.sub(r"\bit\b", lambda _: subject.title, text, count=1) if named and subject else text


def price_tag(prospect: Prospect) -> str:
    """In a few words, whether an action is open and what it takes."""
    verb = offer(prospect).split()[0]
    if not prospect.moves:
        return f"Cannot {verb.lower()}"
    least = min(move.payment.total for move in prospect.moves)
    return f"{verb} for {least}" if least else verb


def row_title(row: str) -> str:
    return row.replace("_", " ").capitalize()


@lru_cache(maxsize=8)
def measures(program: Program) -> dict[str, Rule]:
    """The figures of a player that the packs have a name for, such as "your pears"."""
    return {
        rule.says.removeprefix("your ").capitalize(): rule
        for rule in program.rules
        if rule.says.startswith("your ") and rule.type is NUMBER and rule.per_player
        if len(rule.parameters) == 1 and not rule.private
    }


def _named(game: Game, names: Mapping[int, str] | None) -> list[str]:
    return [(names or {}).get(seat) or game.ask("label", seat) for seat in range(game.seats)]


def score_grid(game: Game, names: Mapping[int, str] | None = None) -> list[list[str]]:
    """The cells of the score sheet, with a column for each seat."""
    score, seats, labels = game.score(), range(game.seats), _named(game, names)
    rows = [["", *labels]]
    rows += [[row_title(row), *(str(own[row]) for own in score.rows)] for row in score.rows[0]]
    rows.append(["Total", *map(str, score.totals)])
    if score.teams:
        teams = [next(team for team in score.teams if seat in team) for seat in seats]
        partners = (
            listing(labels[other] for other in teams[seat] if other != seat) for seat in seats
        )
        rows += [["Partner", *partners], ["Team total", *(str(score.total_of(t)) for t in teams)]]
    return rows


def as_known(game: Game, viewer: int) -> Game:
    """The game to work figures out from: one that counted a hidden piece would give it away."""
    return game if game.over else game.blind(viewer)


def allegiance(game: Game, seat: int, viewer: int) -> str:
    """Who decides for a seat, or whose partner it is."""
    if (decider := game.ask("decider", seat)) != seat:
        return f"Played by {game.ask('label', decider)} in this turn"
    if len(game.ask("team", seat)) < 2:
        return ""
    score = as_known(game, viewer).score()
    for team in (each for each in score.teams if seat in each):
        partners = listing(game.ask("label", other) for other in team if other != seat)
        return f"Partner of {partners}; together {score.total_of(team)} points"
    return ""


def score_sheet(game: Game) -> list[str]:
    """The sheet as lines of text, and the outcome below."""
    rows = score_grid(game)
    return [*grid(rows, "<" + ">" * (len(rows[0]) - 1), totals=True), "", outcome(game)]


def moment(game: Game) -> str:
    """Where the game has got to, by the table's own counters: "Round 2, turn 3"."""
    counters = [
        variable.name
        for variable in game.program.variables
        if variable.type is NUMBER and not (variable.parameters or variable.private)
    ]
    return ", ".join(f"{row_title(name)} {game.ask(name)}" for name in counters).capitalize()


def outcome(game: Game, names: Mapping[int, str] | None = None) -> str:
    """Who wins, or who would if the game ended now."""
    score = game.score()
    who = listing(_named(game, names)[seat] for seat in score.winners) or "Nobody"
    verb = ("win" if game.ask("game_over") else "lead") + ("" if len(score.winners) > 1 else "s")
    return f"{who} {verb}. {score.note}".strip()


def provisional_note(program: Program) -> str:
    """Which pieces hold stand-in values, or nothing if none does."""
    pieces = [p for p in program.pieces if any(part["provisional"] for part in p.walk())]
    if not pieces:
        return ""
    kinds = Counter(piece.kind for piece in pieces)
    counted = [f"{n} {kind.name if n == 1 else kind.plural}" for kind, n in kinds.items()]
    names = [f"'{piece.title}'" for piece in pieces]
    which = listing(names) if len(names) <= _NAMED else listing(counted).replace("_", " ")
    return f"Provisional: {which} {'has' if len(names) == 1 else 'have'} stand-in values."
