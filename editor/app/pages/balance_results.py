"""What a balance run has found, so far or in the end, and whether it still holds."""

import json
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.english import agree
from wondersmith.editor.app import actions, session
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import balance_charts as charts
from wondersmith.editor.playtest.balance import Comparison, Finding, Report, words
from wondersmith.editor.playtest.balance.page import to_html
from wondersmith.editor.playtest.balance.subjects import by_key
from wondersmith.editor.workspace import suggestions
from wondersmith.editor.workspace.balancing import Results
from wondersmith.editor.workspace.project import Project

_INTRODUCTION = """
Bots finish the same game twice: once with your piece built, once with it discarded. The difference
in points is its **worth**, which is set beside that of official pieces like it.

Each piece is then called **too strong**, **too weak** or **fair**, or is **on the edge** of one
of those. For an unfair one, other values are tried. House rules get a before and after.

Figures appear as the games come in. You can go on editing meanwhile.
"""
_LEGEND = (
    "Worth is the points of lead that a piece brings, with its 95% interval. A card at 0 is as good"
    " as discarding it, and some official ones lie below that. The green band is the fair range,"
    " and the rings are the piece's peers."
)


def introduce() -> None:
    with st.container(border=True, key="balance-introduction"):
        st.markdown("##### No results yet")
        st.markdown(_INTRODUCTION)


def show(project: Project, results: Results, *, going: bool) -> None:
    report, program = results.report, project.saved()
    stale = report.is_outdated(program)
    comparable = stale and not program.errors
    edited = {f.key for f in report.findings if comparable and f.is_outdated(program)}
    # Each part has a container whatever it holds, so that none moves the widgets after it.
    with st.container():
        _cautions(report, edited if stale else None, going=going)
    with st.container(gap="xsmall"):
        for players in report.players:
            if findings := [each for each in report.findings if each.players == players]:
                st.markdown(f"##### With {agree(f'{players} player(s)')}")
                charts.overview(findings, edited)
                if results.against:
                    charts.since(results.against, findings)
        if report.findings:
            st.caption(_LEGEND)
    with st.container(gap="xsmall"):
        for finding in report.findings:
            if finding.suggestion and finding.key not in edited:
                _suggestion(project, results, finding)
    with st.container(gap="xsmall"):
        if report.combinations is not None:
            _combinations(report)
    with st.container():
        if report.findings:
            _piece(program, results, edited)
    with st.container():
        for comparison in report.comparisons:
            _whole_game(comparison, results.against)
    _small_print(results)


def _cautions(report: Report, edited: set[str] | None, *, going: bool) -> None:
    """`edited` is None while the pack is as it was judged."""
    if edited is not None:
        names = [*dict.fromkeys(each.name for each in report.findings if each.key in edited)]
        what = listing(names) if 0 < len(names) < 4 else "the pack"
        message = f"Outdated: you have edited {what} since this run began. Start a new one."
        st.warning(plain(message), icon=":material/update:")
    if not (going or report.finished):
        st.caption("The run was stopped early. These are the results so far.")
    for remark in report.remarks:
        st.info(plain(remark), icon=":material/info:")
    if report.failed:
        st.markdown(f"A fault stopped {report.failed} of the games. The figures leave those out.")
    for at, failure in enumerate(report.failures):
        show_problems([failure.cause])
        _offer_game("Download that game", failure.record, "failed-game", at)


def _combinations(report: Report) -> None:
    st.markdown("##### Combinations")
    for at, pair in enumerate(report.combinations or ()):
        st.warning(plain(words.combination(pair)), icon=":material/join_inner:")
        _offer_game(
            f"Download a game in which seat {pair.seat} has both", pair.record, "combination", at
        )
    if report.finished and not report.combinations:
        st.markdown(words.NO_COMBINATIONS)


def _offer_game(label: str, record: dict[str, Any], name: str, at: int) -> None:
    label, text = f"{label}, to replay on the Play page", json.dumps(record)
    st.download_button(label, text, f"{name}.json", key=f"{name}-{at}", on_click="ignore")


def _suggestion(project: Project, results: Results, finding: Finding) -> None:
    offer = finding.suggestion
    assert offer
    outcome = "fair" if offer.verdict == "fair" else "probably fair"
    table = f" with {finding.players} players" if results.report.players[1:] else ""
    key = f"{finding.players}-{finding.key}"
    barred = project.store.read_only or Path(offer.file).suffix.lower() != ".wonder"
    before, after = offer.quoted
    note = "" if barred else suggestions.note(project, results, offer)
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(
            f"{plain(finding.name)} is {outcome}{table} at **{plain(after)}**, in place of"
            f" {plain(before)}. {note} :gray[Worth {plain(words.with_interval(offer.worth))}]",
            width="stretch",
            wrap=True,
        )
        apply = st.button("Apply", f"apply-{key}", type="primary", disabled=barred)
    if apply:
        with guarded():
            applied = suggestions.apply(project, results, finding)
            session.report(applied, f"Gave {finding.name} '{after}'")
            st.rerun()


def _piece(program: Program, results: Results, edited: set[str]) -> None:
    report = results.report
    findings = {
        f"{each.name}, among {each.group}"
        + (f", {each.players} players" if report.players[1:] else ""): each
        for each in report.findings
    }
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            label = st.selectbox(
                "Piece to look at",
                findings,
                key="balance-piece",
                label_visibility="collapsed",
                persist_state="session",
            )
            finding = findings[label]
            piece = None if program.errors else by_key(program).get(finding.key)
            if st.button("Edit", "balance-edit", icon=":material/edit:", disabled=not piece):
                actions.open_piece(piece)
        charts.among_peers(finding, results.against, outdated=finding.key in edited)
        if notes := _notes(finding, results.against):
            st.markdown("\n".join(f"- {plain(note)}" for note in notes))


def _notes(finding: Finding, older: str) -> list[str]:
    notes = []
    if then := finding.earlier:
        edits = f": {'; '.join(then.edits).replace('->', '→')}" if then.edits else ""
        notes.append(f"{then.status.capitalize()} since '{older}'{edits}.")
        if then.change:
            notes[-1] += (
                f" On the same deals, its worth moved by {words.with_interval(then.change)}."
            )
    if finding.worth:
        games = "games" if finding.win_rate else "pairs of games"
        beside = f", beside the {finding.peers_are}" if finding.peers else ""
        notes.append(f"From {finding.trials:,} {games}{beside}.")
    if usage := finding.usage:
        notes.append(
            f"Affordable in {usage.affordable:.0%} of the turns it was held. Built in"
            f" {usage.built:.0%} and discarded in {usage.discarded:.0%} of {usage.games} games."
        )
    return notes + words.notes(replace(finding, suggestion=None))


def _whole_game(comparison: Comparison, older: str) -> None:
    st.markdown(f"##### The game as a whole, with {agree(f'{comparison.players} player(s)')}")
    baseline = f"'{older}'" if older else comparison.baseline
    st.caption(plain(f"Against {baseline}, in {comparison.games} games each."))
    rules = "\n".join(comparison.rules)
    st.code(rules, None, height=160 if rules.count("\n") > 6 else "content")
    charts.shifts("Mean", (*comparison.rows, comparison.total, comparison.turns))
    if comparison.boards:
        charts.shifts("Win rate", comparison.boards, rates=True)
    st.caption("A change is red where its interval leaves out 0. One in twenty will be by chance.")


def _small_print(results: Results) -> None:
    report = results.report
    when = time.strftime("%d %b %H:%M", time.localtime(results.time))
    with st.expander("How this is measured, and its limits"):
        st.markdown("\n\n".join(map(plain, words.METHOD)))
        st.markdown("\n".join(f"- {plain(limit)}" for limit in words.LIMITS))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(f"{when}. Seed {report.seed}. Bot: {report.bot}."), width="stretch")
        st.download_button(
            "Download the report",
            lambda: to_html(report),
            "balance.html",
            key="balance-report",
            on_click="ignore",
            icon=":material/download:",
        )
