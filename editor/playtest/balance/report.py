"""What a balance run has found so far. A report never changes once it is made."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from wondersmith.dsl import cache
from wondersmith.dsl.documents.pieces import to_document
from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.syntax.lines import split_lines
from wondersmith.editor.bots.failures import Failure
from wondersmith.editor.playtest.balance.subjects import by_key
from wondersmith.editor.playtest.balance.verdicts import FEWEST, Band
from wondersmith.editor.playtest.balance.verdicts import Verdict as Verdict
from wondersmith.editor.playtest.estimates import Estimate

#: The activity of a run that a failed game has ended.
STOPPED = "Stopped"
#: Fields that have no bearing on play.
_COSMETIC = ("provisional", "flavour", "picture", "note", "aliases")


def fingerprint(piece: Piece) -> str:
    return cache.digest({k: v for k, v in to_document(piece).items() if k not in _COSMETIC})


def _interval(estimate: Estimate | None, name: str = "worth", digits: int = 2) -> dict[str, Any]:
    return estimate.to_json(name, digits) if estimate else dict.fromkeys((name, "low", "high"))


class Peer(NamedTuple):
    name: str
    worth: Estimate


@dataclass(frozen=True)
class Usage:
    """What bots did with a piece in games where nothing was forced."""

    #: The games in which somebody held it.
    games: int
    #: Of the turns in which a player held it, the share in which they could build it.
    affordable: float
    #: Of those games, the shares in which somebody built it, and chose to discard it.
    built: float
    discarded: float


@dataclass(frozen=True)
class Suggestion:
    """Another value for one number, and the worth that was measured with it."""

    file: str
    line: int
    #: The whole line of the file, as it is and as it would be.
    before: str
    after: str
    old: int
    new: int
    worth: Estimate
    verdict: Verdict

    @property
    def quoted(self) -> tuple[str, str]:
        """`before` and `after`, without their margin and their comment."""
        before, after = (next(split_lines(row)).code.strip() for row in (self.before, self.after))
        return before, after

    def apply(self, text: str) -> str:
        """The file's text with the change made. Raises WondersmithError if the line is gone."""
        rows = text.split("\n")
        if rows[self.line - 1 : self.line] != [self.before]:
            message = "This line has changed since the value was suggested. Judge the piece again."
            raise fault("outdated", message, Place(self.file, self.line))
        rows[self.line - 1] = self.after
        return "\n".join(rows)

    def to_json(self) -> dict[str, Any]:
        place = {"file": self.file, "line": self.line, "old": self.old, "new": self.new}
        texts = {"before": self.before.strip(), "after": self.after.strip()}
        return place | texts | _interval(self.worth) | {"verdict": self.verdict}


@dataclass(frozen=True)
class Earlier:
    """A piece in the version that the pack is compared with."""

    #: "added", "removed", "changed" or "unchanged".
    status: str
    edits: tuple[str, ...]
    worth: Estimate | None
    #: Now less then, on the deals that both versions played.
    change: Estimate | None

    def to_json(self) -> dict[str, Any]:
        change = self.change and self.change.to_json("worth")
        return {"status": self.status, "edits": self.edits, "change": change} | _interval(
            self.worth
        )


@dataclass(frozen=True)
class Finding:
    """One piece at one player count."""

    key: str
    kind: str
    name: str
    #: Such as "blue cards of age 1"; and the word that colours it, if there is one.
    group: str
    colour: str
    players: int
    fingerprint: str
    #: In points of lead. None until two trials are in, and if it cannot be measured.
    worth: Estimate | None
    #: Pairs of games; for a board, games.
    trials: int
    verdict: Verdict
    #: False while its verdict may still change.
    finished: bool
    peers: tuple[Peer, ...]
    peers_are: str
    #: Stored results may have two more limits, which decide nothing any more.
    band: Annotated[Band, BeforeValidator(lambda limits: limits[:3])] | None
    win_rate: Estimate | None = None
    usage: Usage | None = None
    simulated: bool = True
    #: The triggers that never fired, as the pack writes them.
    idle_triggers: tuple[str, ...] = ()
    #: Why its values are stand-ins, if they are.
    provisional: str = ""
    #: Sentences on whatever else the designer should know.
    remarks: tuple[str, ...] = ()
    suggestion: Suggestion | None = None
    earlier: Earlier | None = None
    #: What the effects of each of its parts are worth, such as a wonder's stages.
    parts: tuple[Peer, ...] = ()

    @property
    def standing(self) -> str:
        """Where it stands among its peers: "between Stables and Walls"."""
        if not (self.worth and self.peers):
            return ""
        below = [peer.name for peer in self.peers if peer.worth.value <= self.worth.value]
        above = [peer.name for peer in self.peers[len(below) :]]
        if below and above:
            return f"between {below[-1]} and {above[0]}"
        end = self.peers[-1 if below else 0]
        level = self.worth.low <= end.worth.value <= self.worth.high
        side = "level with" if level else "above" if below else "below"
        if not self.peers[1:]:
            return f"{side} {end.name}, its only peer"
        return f"{side} {end.name}, the {'strongest' if below else 'weakest'} of its peers"

    @property
    def edge(self) -> Verdict | None:
        """For an open verdict whose interval crosses one end of the band: what lies beyond it."""
        worth, band = self.worth, self.band
        if self.verdict != "undecided" or not (worth and band) or self.trials < FEWEST:
            return None
        over, under = worth.high > band.high, worth.low < band.low
        return None if over == under else "too strong" if over else "too weak"

    def is_outdated(self, program: Program) -> bool:
        """Whether this piece itself has been edited since. See also `Report.is_outdated`."""
        piece = by_key(program).get(self.key)
        return (fingerprint(piece) if piece else "") != self.fingerprint

    def to_json(self) -> dict[str, Any]:
        band = self.band
        return {
            "kind": self.kind,
            "name": self.name,
            **_interval(self.worth),
            "verdict": self.verdict,
            "on_the_edge_of": self.edge,
            "standing": self.standing,
            "group": self.group,
            "players": self.players,
            "trials": self.trials,
            "finished": self.finished,
            "simulated": self.simulated,
            "fair_range": band and [round(band.low, 2), round(band.high, 2)],
            "peers_are": self.peers_are,
            "peers": [{"name": peer.name} | _interval(peer.worth) for peer in self.peers],
            "parts": [{"name": part.name} | _interval(part.worth) for part in self.parts],
            "wins": self.win_rate and self.win_rate.to_json("win_rate", 4),
            "usage": self.usage and {k: round(v, 3) for k, v in asdict(self.usage).items()},
            "idle_triggers": self.idle_triggers,
            "provisional": self.provisional,
            "remarks": self.remarks,
            "suggestion": self.suggestion and self.suggestion.to_json(),
            "before": self.earlier and self.earlier.to_json(),
        }


@dataclass(frozen=True)
class Combination:
    """Two pieces that are worth far more together than apart."""

    pieces: tuple[str, str]
    players: int
    #: What the two add beyond their sum, in points of lead.
    worth: Estimate
    #: The share of games in which one player comes to have both, when nothing is forced.
    arises: Estimate
    #: A game in which one player has both, for `wondersmith replay`; and that player's seat.
    record: dict[str, Any]
    seat: int

    def to_json(self) -> dict[str, Any]:
        return {
            "pieces": self.pieces,
            **_interval(self.worth),
            "players": self.players,
            "arises": self.arises.to_json("rate", 4),
            "seat": self.seat,
            "record": self.record,
        }


class Shift(NamedTuple):
    """One figure before and after. It lacks a side if only one version has that row or board."""

    name: str
    before: Estimate | None
    after: Estimate | None
    change: Estimate | None

    def to_json(self) -> dict[str, Any]:
        sides = {"before": self.before, "after": self.after, "change": self.change}
        return {"name": self.name} | {k: v and v.to_json("value", 3) for k, v in sides.items()}


@dataclass(frozen=True)
class Comparison:
    """Whole games, without a pack's house rules and with them."""

    players: int
    games: int
    #: What "before" is, in words; and the rules that differ.
    baseline: str
    rules: tuple[str, ...]
    rows: tuple[Shift, ...]
    total: Shift
    turns: Shift
    #: Each board's win rate.
    boards: tuple[Shift, ...]

    def to_json(self) -> dict[str, Any]:
        heading = {name: getattr(self, name) for name in ("players", "games", "baseline", "rules")}
        return heading | {
            "rows": [row.to_json() for row in self.rows],
            "total": self.total.to_json(),
            "turns": self.turns.to_json(),
            "boards": [board.to_json() for board in self.boards],
        }


@dataclass(frozen=True)
class Report:
    pack: str
    #: `Program.fingerprints()`, as the packs were when the run began.
    versions: dict[str, str]
    players: tuple[int, ...]
    seed: int
    precision: float
    #: In words: the bot that played, and what it had learnt.
    bot: str
    findings: tuple[Finding, ...]
    comparisons: tuple[Comparison, ...]
    #: What is being done now, and how far along that is, from 0 to 1.
    activity: str
    progress: float
    finished: bool
    remarks: tuple[str, ...]
    #: How many games a fault stopped, and one for each line at fault.
    failed: int
    failures: tuple[Failure, ...]
    engine: str = "python"
    #: None unless they have been looked for.
    combinations: tuple[Combination, ...] | None = None

    @property
    def is_last(self) -> bool:
        return self.finished or self.activity == STOPPED

    def is_outdated(self, program: Program) -> bool:
        """Whether any pack has been edited since, other than in its tests, comments and layout."""
        return program.fingerprints() != self.versions

    def to_json(self) -> dict[str, Any]:
        names = (
            "pack",
            "players",
            "seed",
            "precision",
            "bot",
            "engine",
            "finished",
            "remarks",
            "failed",
        )
        pairs = self.combinations
        return {
            "pieces": [finding.to_json() for finding in self.findings],
            "house_rules": [comparison.to_json() for comparison in self.comparisons],
            **{name: getattr(self, name) for name in names},
            "failures": [failure.to_json() for failure in self.failures],
        } | ({} if pairs is None else {"combinations": [each.to_json() for each in pairs]})
