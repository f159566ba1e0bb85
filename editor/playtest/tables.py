"""Results as plain text in columns."""

from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.english import agree
from wondersmith.editor.playing.words import row_title
from wondersmith.editor.playtest.estimates import Estimate, Mean
from wondersmith.editor.playtest.simulation import Summary
from wondersmith.editor.text_tables import grid


def percent(rate: Estimate) -> tuple[str, str]:
    return f"{rate.value:.1%}", f"{rate.low:.0%} to {rate.high:.0%}"


def summary_lines(program: Program, summary: Summary) -> list[str]:
    def record(wins: Mean, score: Mean) -> tuple[str, ...]:
        return *percent(wins.rate()), f"{score.value:.1f}"

    columns = "Wins", "95% interval", "Mean score"
    packs = listing(pack.name for pack in program.targets)
    heading = agree(f"{summary.games} game(s) of {packs} for {summary.players} player(s)")
    rows = [(row_title(row), f"{mean.value:.1f}") for row, mean in summary.rows.items()]
    rows += [("Total", f"{summary.score.value:.1f}")]
    rows += [("Winner's total", f"{summary.winning_score.value:.1f}")]
    seats = [
        (str(seat), summary.bots[seat], *record(wins, summary.seat_scores[seat]))
        for seat, wins in sorted(summary.seat_wins.items())
    ]
    lines = [f"{heading}, in {summary.cpu_seconds:.1f} CPU-seconds", ""]
    lines += [*grid([("Row", "Mean"), *rows], "<>"), ""]
    lines += grid([("Seat", "Bot", *columns), *seats], "<<>>>")
    ranked = sorted(summary.board_wins.items(), key=lambda each: (-each[1].value, each[0]))
    for kind in summary.board_kinds:
        boards = [
            (board[1], str(wins.count), *record(wins, summary.board_scores[board]))
            for board, wins in ranked
            if board[0] == kind
        ]
        lines += ["", *grid([(row_title(kind), "Games", *columns), *boards], "<>>>>")]
    for reason, count in summary.cut_short.items():
        lines += ["", agree(f"Cut short in {count} game(s): ") + reason]
    return lines
