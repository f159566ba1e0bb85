"""All that is known of one piece at one player count, and the finding that it amounts to."""

from dataclasses import dataclass, field

from wondersmith.dsl.program.behaviour import Trigger
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.text.english import agree
from wondersmith.editor.playtest.balance import subjects, verdicts, versions
from wondersmith.editor.playtest.balance.report import Finding, Peer, Suggestion, Usage, fingerprint
from wondersmith.editor.playtest.balance.sampling import Sample, triggers_of
from wondersmith.editor.playtest.balance.subjects import Peers
from wondersmith.editor.playtest.estimates import Estimate


@dataclass(eq=False)
class Case:
    piece: Piece
    players: int
    is_board: bool
    #: None if the piece is not simulated, or only the older version has it.
    sample: Sample | None
    peers: Peers
    peer_samples: list[Sample] = field(default_factory=list)
    peers_are_measured: bool = False
    parts: list[Sample] = field(default_factory=list)
    usage: Usage | None = None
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
        if self.sample:
            self.sample.is_open = self._is_open

    @property
    def band(self) -> verdicts.Band | None:
        worths = (each.mean.value for each in _measured(self.peer_samples))
        return verdicts.band_of(worths, official=self.peers.official)

    def _is_open(self, worth: Estimate) -> bool:
        band = self.band
        return bool(band and verdicts.judge(worth, band) == "undecided")

    @property
    def verdict(self) -> verdicts.Verdict:
        sample, band = self.sample, self.band
        if not (sample and _measured([sample]) and self.peers_are_measured and band):
            return "undecided"
        return verdicts.judge(sample.mean.estimate(), band)

    def finding(self) -> Finding:
        piece, sample = self.piece, self.sample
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
            verdict=self.verdict,
            finished=not sample or (sample.done and self.peers_are_measured),
            peers=tuple(sorted(_worths(self.peer_samples), key=lambda peer: peer.worth.value)),
            peers_are=self.peers.label,
            band=self.band,
            win_rate=sample.wins.rate() if sample and sample.wins.count else None,
            usage=self.usage,
            simulated=not subjects.is_only_text(piece),
            idle_triggers=self._idle_triggers(),
            provisional=" ".join(filter(None, reasons)),
            remarks=(*self._remarks(), *self.remarks),
            suggestion=self.suggestion,
            earlier=earlier,
            parts=_worths(self.parts),
        )

    def _idle_triggers(self) -> tuple[str, ...]:
        sample = self.sample
        if not (sample and sample.done and sample.mean.count):
            return ()
        return tuple(_heading(each) for each in triggers_of(self.piece) if each not in sample.fired)

    def _remarks(self) -> list[str]:
        sample = self.sample
        if self.removed:
            return []
        if not sample:
            return ["Not simulated: it has a 'text', and no effect that carries it out."]
        if not sample.done:
            return []
        count = sample.mean.count
        games = agree(f"{sample.deals:,} game(s) of {self.players} player(s)")
        chance = "dealt" if self.is_board else "both dealt and affordable"
        if count < verdicts.FEWEST:
            return [f"It was {chance} in {f'only {count}' if count else 'none'} of {games}."]
        remarks = [f"'{each}' never fired in {count:,} games." for each in self._idle_triggers()]
        if (radius := sample.mean.estimate().radius) > sample.precision:
            remarks.append(
                f"Its interval stopped at {radius:.2f} either way, short of the"
                f" {sample.precision:g} asked for. It was {chance} in {count:,} of {games}."
            )
        if self.peers_are_measured and not self.band:
            remarks.append("There are too few pieces like it to set it beside.")
        return remarks


def _measured(samples: list[Sample]) -> list[Sample]:
    return [each for each in samples if each.mean.count >= verdicts.FEWEST]


def _worths(samples: list[Sample]) -> tuple[Peer, ...]:
    return tuple(Peer(each.piece.title, each.mean.estimate()) for each in _measured(samples))


def _heading(trigger: Trigger) -> str:
    return trigger.reaction.place.source.strip() or f"{trigger.timing} {trigger.event.name}"
