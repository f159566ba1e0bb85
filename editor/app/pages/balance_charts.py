"""The Balance page's charts: tables with a column of intervals on one scale.

They are plain HTML, so they are redrawn every second without a flicker, and can be read aloud.
"""

from collections.abc import Collection, Iterable, Sequence
from html import escape
from typing import NamedTuple

import streamlit as st

from wondersmith.editor.playtest.balance import Finding, words
from wondersmith.editor.playtest.balance.page import Scale
from wondersmith.editor.playtest.balance.report import Peer, Shift
from wondersmith.editor.playtest.balance.verdicts import Band
from wondersmith.editor.playtest.estimates import Estimate
from wondersmith.editor.printing.palette import hue


class _Row(NamedTuple):
    #: As HTML.
    cells: Sequence[str]
    estimate: Estimate | None
    #: Classes of balance.css.
    style: str
    band: Band | None = None
    peers: Sequence[Peer] = ()


def overview(findings: Sequence[Finding], outdated: Collection[str]) -> None:
    """A row for each piece, its peers as rings. `outdated` holds the keys of edited pieces."""
    rows, titles = [], [each.name for each in findings]
    for each in findings:
        name = f"{each.name} ({each.group})" if titles.count(each.name) > 1 else each.name
        verdict = f'<b class="verdict">{escape(words.verdict(each))}</b>'
        style = _style(each.verdict)
        if each.key in outdated:
            verdict, style = f'{verdict} <b class="mark">outdated</b>', "outdated"
        cells = _swatch(each.colour) + escape(name), verdict, _figure(each.worth)
        rows.append(_Row(cells, each.worth, style, each.band, each.peers))
    _show(["Piece", "Verdict", "Worth"], rows, "overview")


def alone(finding: Finding) -> str:
    """One piece among its peers, as HTML for a narrow column."""
    row = _Row((), finding.worth, _style(finding.verdict), finding.band, finding.peers)
    verdict = f'<b class="verdict">{escape(words.verdict(finding))}</b> {_figure(finding.worth)}'
    scale = _scale([row])
    return (
        f'<table class="intervals alone"><tr class="{row.style}"><td>{verdict}</td></tr>'
        f'<tr class="{row.style}"><td class="plot">{_plot(row, scale)}</td></tr>'
        f"<tr>{_axis(scale)}</tr></table>"
    )


def ranking(heading: str, worths: Iterable[tuple[str, str, Estimate]]) -> None:
    """Pieces by name, colour and worth, the strongest first."""
    ranked = sorted(worths, key=lambda each: -each[2].value)
    rows = [_Row((_swatch(c) + escape(name), _figure(w)), w, "") for name, c, w in ranked]
    _show([heading, "Worth"], rows, "peers")


def among_peers(finding: Finding, older: str, *, outdated: bool) -> None:
    """One piece and each of its peers by name, the strongest first."""
    entries: list[tuple[str, Estimate, str]] = [(*peer, "peer") for peer in finding.peers]
    if finding.worth:
        style = "outdated" if outdated else _style(finding.verdict)
        entries.append((finding.name, finding.worth, f"own {style}"))
    if finding.earlier and finding.earlier.worth:
        entries.append((f"{finding.name} in '{older}'", finding.earlier.worth, "own"))
    if offer := finding.suggestion:
        name = f"{finding.name}, at {offer.new} in place of {offer.old}"
        entries.append((name, offer.worth, f"own {_style(offer.verdict)}"))
    entries.sort(key=lambda entry: -entry[1].value)
    rows = [_Row((escape(n), _figure(worth)), worth, s, finding.band) for n, worth, s in entries]
    if rows:
        _show(["", "Worth"], rows, "peers")


def since(older: str, findings: Iterable[Finding]) -> None:
    """Each piece's worth in an older version and now."""
    moved = (
        Shift(f"{each.name}, {then.status}", then.worth, each.worth, then.change)
        for each in findings
        if (then := each.earlier)
    )
    shifts(f"Worth since '{older}'", moved)


def shifts(title: str, each: Iterable[Shift], *, rates: bool = False) -> None:
    """Figures before and after, with the change drawn. One that is clear of 0 stands out."""
    rows = []
    for shift in each:
        change = shift.change
        if change and rates:
            change = Estimate(change.value * 100, change.low * 100, change.high * 100)
        clear = change and not change.low <= 0 <= change.high
        cells = [escape(cell) for cell in words.shift_cells(shift, rates=rates)]
        rows.append(_Row(cells, change, "own clear" if clear else "peer"))
    _show([title, "Before", "After", "Change"], rows, "shifts")


def _swatch(colour: str) -> str:
    return f'<i class="swatch" style="background:{hue(colour).main}"></i>'


def _style(verdict: str) -> str:
    return verdict.replace(" ", "-")


def _figure(worth: Estimate | None) -> str:
    if worth is None:
        return ""
    return f"{words.points(worth.value)} <small>{words.span(worth.low, worth.high)}</small>"


def _scale(rows: Sequence[_Row]) -> Scale:
    spans = [span for row in rows for span in (row.estimate, row.band) if span]
    values = [peer.worth.value for row in rows for peer in row.peers]
    return Scale([*values, *(end for span in spans for end in (span.low, span.high))])


def _axis(scale: Scale) -> str:
    ticks = "".join(f'<span style="left:{scale(tick)}">{tick:g}</span>' for tick in scale.ticks)
    return f'<td class="plot axis" aria-hidden="true">{ticks}</td>'


def _show(head: Sequence[str], rows: Sequence[_Row], style: str) -> None:
    scale = _scale(rows)
    # Until the first figures come there is nothing to read off the scale.
    axis = (
        _axis(scale) if any(row.estimate or row.band for row in rows) else '<td class="plot"></td>'
    )
    heading = "".join(f"<th>{escape(title)}</th>" for title in head)
    lines = [f"<tr>{heading}{axis}</tr>"]
    for row in rows:
        cells = "".join(f"<td>{cell}</td>" for cell in row.cells)
        lines.append(
            f'<tr class="{row.style}">{cells}<td class="plot">{_plot(row, scale)}</td></tr>'
        )
    st.html(f'<table class="intervals {style}">{"".join(lines)}</table>')


def _plot(row: _Row, scale: Scale) -> str:
    def mark(style: str, low: float, high: float | None = None, title: str = "") -> str:
        width = "" if high is None else f";width:{scale.width(low, high)}"
        return f'<i class="{style}" style="left:{scale(low)}{width}" title="{escape(title)}"></i>'

    marks = []
    if band := row.band:
        marks.append(mark("band", band.low, band.high, f"Fair: {words.span(band.low, band.high)}"))
    marks += [mark("tick" if tick else "tick zero", tick) for tick in scale.ticks]
    if estimate := row.estimate:
        marks.append(mark("interval", estimate.low, estimate.high))
    for name, worth in row.peers:
        marks.append(mark("ring", worth.value, title=f"{name}: {words.with_interval(worth)}"))
    if estimate:
        marks.append(mark("dot", estimate.value, title=words.with_interval(estimate)))
    return "".join(marks)
