"""All that is known of one piece at one player count, and the finding that it amounts to."""

from collections import Counter
from dataclasses import dataclass, field

from wondersmith.dsl.program.behaviour import Trigger
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.text.english import agree
from wondersmith.editor.playtest.balance import subjects, verdicts, versions
from wondersmith.editor.playtest.balance.report import Finding, Peer, Suggestion, Usage, fingerprint
from wondersmith.editor.playtest.balance.sampling import Sample
from wondersmith.editor.playtest.balance.subjects import Peers
from wondersmith.editor.playtest.balance.trials import triggers_of
from wondersmith.editor.playtest.estimates import Mean


@dataclass
class Case:
    piece: Piece
    players: int
    is_board: bool
    #: None if the piece is not simulated, or only the older version has it.
    sample: Sample | None
    peers: Peers
    #: The samples that tell each peer's worth.
    yardsticks: dict[Piece, list[Sample]] = field(default_factory=dict)
    peers_are_measured: bool = False
    deeds: Counter[str] = field(default_factory=Counter)
    suggestion: Suggestion | None = None
    remarks: list[str] = field(default_factory=list)
    #: Whether two versions are being compared; then the piece and its sample in the older one.
    compared: bool = False
    old: Piece | None = None
    old_sample: Sample | None = None
    removed: bool = False

    def __post_init__(self) -> None:
        self.key = subjects.key_of(self.piece)
        self._fingerprint = "" if self.removed else fingerprint(self.piece)

    def _peer_worths(self) -> dict[Piece, Mean]:
        pooled = {
            peer: sum((s.mean for s in each), Mean()) for peer, each in self.yardsticks.items()
        }
        return {peer: mean for peer, mean in pooled.items() if mean.count >= verdicts.FEWEST}

    @property
    def band(self) -> verdicts.Band | None:
        return verdicts.band_of([*self._peer_worths().values()], official=self.peers.official)

    def verdict(self, judged: int) -> verdicts.Verdict:
        if not (self.sample and self.peers_are_measured):
            return "undecided"
        return verdicts.judge(self.sample.mean, self.band, judged)

    def finding(self, judged: int) -> Finding:
        piece, sample = self.piece, self.sample
        peers = (Peer(peer.title, mean.estimate()) for peer, mean in self._peer_worths().items())
        reasons = dict.fromkeys(part["provisional"] for part in piece.walk())
        earlier = None
        if self.compared:
            now = None if self.removed else piece
            earlier = versions.earlier(self.old, now, self.old_sample, sample)
        return Finding(
            key=self.key,
            kind=piece.kind.name,
            name=piece.title,
            group=subjects.group_of(piece),
            colour=next(iter(subjects.words_of(piece)), ""),
            players=self.players,
            fingerprint=self._fingerprint,
            worth=sample.mean.interval() if sample else None,
            trials=sample.mean.count if sample else 0,
            verdict=self.verdict(judged),
            finished=not sample or (sample.done and self.peers_are_measured),
            peers=tuple(sorted(peers, key=lambda peer: peer.worth.value)),
            peers_are=self.peers.label,
            band=self.band,
            win_rate=sample.wins.rate() if sample and sample.wins.count else None,
            usage=self._usage(),
            simulated=not subjects.is_only_text(piece),
            idle_triggers=self._idle_triggers(),
            provisional=" ".join(filter(None, reasons)),
            remarks=(*self._remarks(), *self.remarks),
            suggestion=self.suggestion,
            earlier=earlier,
        )

    def _usage(self) -> Usage | None:
        deeds, games = self.deeds, self.deeds["games held"]
        if not games:
            return None
        affordable = deeds["turns affordable"] / deeds["turns held"]
        return Usage(
            games, affordable, deeds["games built"] / games, deeds["games discarded"] / games
        )

    def _idle_triggers(self) -> tuple[str, ...]:
        sample = self.sample
        if not (sample and sample.done and sample.mean.count):
            return ()
        idle = (each for at, each in enumerate(triggers_of(self.piece)) if at not in sample.fired)
        return tuple(map(_heading, idle))

    def _remarks(self) -> list[str]:
        sample = self.sample
        if self.removed:
            return []
        if not sample:
            return ["Not simulated: it has a 'text', and no effect that carries it out."]
        if not sample.done:
            return []
        count = sample.mean.count
        if count < verdicts.FEWEST:
            chance = "dealt" if self.is_board else "both dealt and affordable"
            games = agree(f"{sample.deals} game(s) of {self.players} player(s)")
            return [f"It was {chance} in {f'only {count}' if count else 'none'} of {games}."]
        remarks = [f"'{each}' never fired in {count} games." for each in self._idle_triggers()]
        if self.peers_are_measured and not self.band:
            remarks.append("There are too few pieces like it to set it beside.")
        return remarks


def _heading(trigger: Trigger) -> str:
    return trigger.reaction.place.source.strip() or f"{trigger.timing} {trigger.event.name}"
