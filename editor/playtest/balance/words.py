"""A report in words and columns, for the terminal, the HTML page and the editor alike."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill, indent

from wondersmith.dsl.errors import listing
from wondersmith.editor.playtest.balance.combinations import THRESHOLD
from wondersmith.editor.playtest.balance.report import (
    Combination,
    Comparison,
    Finding,
    Report,
    Shift,
)
from wondersmith.editor.playtest.balance.verdicts import MARGIN, NEWCOMERS_ALLOWANCE
from wondersmith.editor.playtest.estimates import Estimate
from wondersmith.editor.text_tables import grid

METHOD = (
    "A piece's worth is in points of lead: its owner's final score, less the mean of the other"
    " players'. Partners count as one player.",
    "Bots play a game until the piece can be afforded, and let up to three such chances go by. The"
    " game is then finished twice, on the same deals: once with the piece built, once with it"
    " discarded. The worth is the mean difference, so the cost is allowed for, and 0 means no"
    " better than discarding. A piece that cannot be discarded, and a wonder's stage, is set"
    " against the same piece with no effect.",
    "A board's worth is the mean lead of whoever plays it. The bot knows no board by name in those"
    " games, so that new and official ones are played alike. A shared win counts in part.",
    f"The fair range runs from the weakest of a piece's peers to the strongest, and"
    f" {MARGIN:g} point further each way. Below official peers that beat discarding, it reaches up"
    f" to {NEWCOMERS_ALLOWANCE:g} further still, since nothing chains from a new card."
    " A piece is fair when its 95% interval lies inside that"
    " range, and too strong or too weak when it lies outside. While the interval crosses an end, it"
    " is narrowed further, down to half the precision. If it still does, the piece is on the edge.",
)
LIMITS = (
    "The figures come from a bot that weighs one move at a time. It may undervalue a piece that"
    " needs a long plan.",
    "Win rates of boards depend on the bot's style more than the worths of cards do.",
    "The peers' worths are measurements too, with intervals of their own.",
    "A worth holds for the player count at which it was measured. Fair does not mean fun.",
)
NO_COMBINATIONS = (
    f"No pair was found that adds over {THRESHOLD:g} points to the sum of its two pieces."
)


def points(value: float) -> str:
    return f"{round(value, 1) + 0.0:+.1f}"


def span(low: float, high: float) -> str:
    return f"{points(low)} to {points(high)}"


def with_interval(estimate: Estimate) -> str:
    return f"{points(estimate.value)} ({span(estimate.low, estimate.high)})"


def with_rate(rate: Estimate) -> str:
    return f"{rate.value:.0%} ({rate.low:.0%} to {rate.high:.0%})"


def verdict(finding: Finding) -> str:
    if finding.earlier and finding.earlier.status == "removed":
        return "removed"
    if not finding.simulated:
        return "not simulated"
    if not finding.finished:
        return f"{finding.verdict} so far"
    return f"on the edge of {finding.edge}" if finding.edge else finding.verdict


def heading(report: Report) -> str:
    return f"{report.pack}, with {listing(report.players)} players, seed {report.seed}"


def notes(finding: Finding) -> list[str]:
    """Whatever there is to say of a piece beyond its figures."""
    said = [f"It stands {finding.standing}."] if finding.standing else []
    if finding.finished and finding.edge:
        mend = "weaker" if finding.edge == "too strong" else "stronger"
        said.append(
            f"It lies at the end of the fair range. Make it a little {mend} to be safe, or judge it"
            " again at a finer precision."
        )
    said += finding.remarks
    said += [f"{name} is worth {with_interval(worth)}." for name, worth in finding.parts]
    if finding.provisional:
        said.append(f"Provisional: {finding.provisional}")
    if finding.win_rate:
        said.append(f"Wins {with_rate(finding.win_rate)} of {finding.trials} games.")
    if offer := finding.suggestion:
        outcome = "fair" if offer.verdict == "fair" else "probably fair"
        said.append(
            f"Try '{offer.quoted[1]}' for '{offer.quoted[0]}' at"
            f" {Path(offer.file).name}:{offer.line}. That is worth {with_interval(offer.worth)}:"
            f" {outcome}."
        )
    return said


def combination(pair: Combination) -> str:
    return (
        f"{listing(pair.pieces)} together are worth {with_interval(pair.worth)} more than apart."
        f" One player comes to have both in {with_rate(pair.arises)} of games of {pair.players}."
    )


def shift_cells(shift: Shift, *, rates: bool = False) -> tuple[str, str, str, str]:
    """Its name, before, after, and the change with its interval; a rate's in percentage points."""

    def cell(estimate: Estimate | None) -> str:
        return "-" if not estimate else f"{estimate.value:{'.0%' if rates else '.1f'}}"

    change = shift.change
    if change and rates:
        told = f"{change.value * 100:+.0f} ({change.low * 100:+.0f} to {change.high * 100:+.0f})"
    else:
        told = with_interval(change) if change else "-"
    return shift.name, cell(shift.before), cell(shift.after), told


def lines(report: Report) -> list[str]:
    """The whole report, for a terminal."""
    said = [heading(report)]
    for players in report.players:
        findings = [each for each in report.findings if each.players == players]
        said += ["", f"With {players} players"] if report.players[1:] else []
        said += _pieces(findings) + _versions(findings) if findings else []
        said += [
            row for each in report.comparisons if each.players == players for row in _rules(each)
        ]
    if report.combinations is not None:
        pairs = [*map(combination, report.combinations)] or [NO_COMBINATIONS] * report.finished
        said += ["", "Combinations", *(fill(each, 100, subsequent_indent="  ") for each in pairs)]
    closing = [*report.remarks, *([] if report.finished else ["The run was stopped early."])]
    if report.findings:
        closing.append(
            "Worth is in points of lead over discarding the piece; for a board, over the other"
            f" players. Bot: {report.bot}."
        )
    return said + [row for remark in closing for row in ("", fill(remark, 100))]


def _names(findings: Sequence[Finding]) -> list[str]:
    names = [each.name for each in findings]
    return [f"{f.name} ({f.group})" if names.count(f.name) > 1 else f.name for f in findings]


def _pieces(findings: Sequence[Finding]) -> list[str]:
    table = [
        [
            "Piece",
            "Verdict",
            "Worth",
            "95% interval",
            "Fair range",
            "Affordable",
            "Built",
            "Discarded",
        ]
    ]
    below = []
    for name, each in zip(_names(findings), findings, strict=True):
        worth, band, usage = each.worth, each.band, each.usage
        table.append(
            [name, verdict(each)]
            + ([points(worth.value), span(worth.low, worth.high)] if worth else ["-", "-"])
            + [span(band.low, band.high) if band else "-"]
            + (
                [f"{n:.0%}" for n in (usage.affordable, usage.built, usage.discarded)]
                if usage
                else ["-"] * 3
            )
        )
        below += [fill(f"{name}: {note}", 100, subsequent_indent="  ") for note in notes(each)]
    return ["", *grid(table, "<<>>>>>>"), *([""] if below else []), *below]


def _versions(findings: Sequence[Finding]) -> list[str]:
    table, below = [["Piece", "Since then", "Worth then", "Now", "Change"]], []
    for name, each in zip(_names(findings), findings, strict=True):
        if then := each.earlier:
            worths = [points(worth.value) if worth else "-" for worth in (then.worth, each.worth)]
            table.append(
                [name, then.status, *worths, with_interval(then.change) if then.change else "-"]
            )
            below += [f"{name}: {edit}" for edit in then.edits]
    return ["", *grid(table, "<<>>>"), *([""] if below else []), *below] if table[1:] else []


def _rules(comparison: Comparison) -> list[str]:
    shown, more = comparison.rules[:8], len(comparison.rules) - 8
    said = [
        "",
        f"The game as a whole, against {comparison.baseline}: {comparison.games} games each",
    ]
    said += [indent(rule.split("\n")[0], "  ") for rule in shown]
    said += [f"  and {more} more"] if more > 0 else []
    columns = "Before", "After", "Change (95% interval)"
    rows = map(shift_cells, (*comparison.rows, comparison.total, comparison.turns))
    said += ["", *grid([("Mean", *columns), *rows], "<>>>")]
    if boards := [shift_cells(board, rates=True) for board in comparison.boards]:
        said += ["", *grid([("Win rate", *columns), *boards], "<>>>")]
    return said
