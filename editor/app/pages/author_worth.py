"""The worth beside the face in Author.

The page draws only an empty box, and browser.js fills it from `endpoint`. So a new figure runs no
script, and cannot take the focus or a key; and a new text gets a new box, which is empty.
"""

from html import escape

import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.app import theme
from wondersmith.editor.app.pages import balance_charts
from wondersmith.editor.bots.novelty import played_pieces
from wondersmith.editor.workspace.live_worth import WORTHS
from wondersmith.editor.workspace.live_worth_process import Answer

_WAITING = "<p>Playing it, to see what it is worth…</p>"


def show(program: Program, piece: Piece | None) -> None:
    if piece and program.playable_counts and piece in played_pieces(program):
        st.html(theme.STATIC / "balance.css")
        st.html(
            f'<div class="live-worth" data-id="{WORTHS.offer(program, piece)}">{_WAITING}</div>'
        )


def endpoint(request: Request) -> JSONResponse:
    answer = WORTHS.answer(request.path_params["id"])
    html = _html(answer) if answer else ""
    return JSONResponse({"html": html, "last": not answer or answer.is_last})


def _html(answer: Answer) -> str:
    finding = answer.finding
    if answer.crash or answer.problem:
        cause = answer.problem or "It broke off, through no fault of your pack."
        return f"<p>It cannot be judged. {escape(cause)}</p>"
    if not (finding and finding.worth):
        return (
            f"<p>{escape(' '.join(finding.remarks))}</p>"
            if finding and answer.is_last
            else _WAITING
        )
    games = "games" if finding.win_rate else "pairs of games"
    standing = f"It stands {finding.standing}. " if finding.standing else ""
    said = f"{standing}From {finding.trials:,} {games} with {finding.players} players."
    return f"{balance_charts.alone(finding)}<p>{escape(said)}</p>"
