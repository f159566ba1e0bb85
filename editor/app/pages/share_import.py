"""The Share page's import: a spreadsheet, its faults by cell, and what it would change."""

from collections import defaultdict
from functools import lru_cache
from html import escape
from pathlib import Path

import streamlit as st

from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import CODE_PAGES
from wondersmith.dsl.text.english import agree
from wondersmith.editor import printing, sheets
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.app.faces import is_wide, show_face
from wondersmith.editor.workspace.project import own_texts

_MOST_ROWS, _MOST_COLUMNS, _MOST_LETTERS, _MOST_FACES, _MOST_CHANGES = 200, 40, 300, 24, 300
_STYLE = """<style>
.sheet { max-height: 26rem; overflow: auto; border: 1px solid #ddd3bf; border-radius: 0.4rem; }
.sheet table { border-collapse: collapse; width: 100%; font-size: 0.87rem; background: #fffefb; }
.sheet td, .sheet th { border: 1px solid #e9e1d0; padding: 0.2rem 0.5rem; vertical-align: top; }
.sheet td { white-space: pre-wrap; }
.sheet th { background: #f2ecdf; color: #6b6253; font-weight: 400; text-align: center; }
.sheet thead th { position: sticky; top: -1px; }
.sheet .error { background: #fbe3dd; box-shadow: inset 0 0 0 2px #b3261e; }
.sheet .warning { background: #fdf3cf; }
.sheet small { display: block; width: 15rem; white-space: normal; color: #8c1d18; }
</style>"""


def show() -> None:
    project = session.project()
    if project.store.read_only:
        st.info("This pack is built in. Start one of your own, from the menu at the top, first.")
        return
    left, right = st.columns([3, 2], vertical_alignment="bottom")
    upload = left.file_uploader(
        "One row for each piece, under headings such as name, age, colour, cost and effects",
        ["csv", "tsv", "txt", "xlsx", "json"],
        key=f"sheet-{st.session_state.setdefault('imports', 0)}",
        max_upload_size=sheets.MOST_BYTES // 1_000_000,
    )
    prune = right.checkbox("Delete my pieces that the sheet no longer has")
    only_changes = right.checkbox("Of other packs' pieces, keep only what differs", value=True)
    if upload is None:
        st.caption(
            "You will see what changes before anything does. Your rules, tests and comments stay."
            " For a sheet to start from, download this pack as Excel or CSV."
        )
        return
    saved, data, path = project.saved(), upload.getvalue(), project.store.path
    plan = _plan(data, upload.name, path, sheets.Options(prune, only_changes), saved)
    if any(each.code == "encoding" for each in plan.diagnostics) and (page := _code_page()):
        plan = _plan(data, upload.name, path, sheets.Options(prune, only_changes, page), saved)
    if _offer(plan):
        outcome = project.apply(plan.texts, seen=own_texts(saved), label=f"Imported {upload.name}")
        session.report(outcome, f"Imported {upload.name}: {plan.summary}")
        st.session_state["imports"] += 1
        st.rerun()
    _preview(plan)


@lru_cache(maxsize=2)
def _plan(
    data: bytes, name: str, pack: Path, options: sheets.Options, _saved: Program
) -> sheets.Plan:
    return sheets.plan(data, name, sheets.Destination(pack), options)


def _code_page() -> str | None:
    return st.selectbox(
        "If letters look wrong, choose the file's alphabet",
        CODE_PAGES,
        None,
        CODE_PAGES.__getitem__,
        width=360,
    )


def _offer(plan: sheets.Plan) -> bool:
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = st.button("Import", type="primary", disabled=not plan.texts)
        if plan.errors:
            count = agree(f"{len(plan.errors)} thing(s) to mend")
            st.markdown(f"**{count}** in the sheet. Save it, and choose it again.")
        else:
            st.markdown(f"**{plan.summary.capitalize()}.** Nothing is changed until you import.")
    return wanted


def _preview(plan: sheets.Plan) -> None:
    if plan.errors:
        in_cells = [each for each in plan.errors if isinstance(each, sheets.Finding)]
        for sheet in plan.sheets:
            _show_sheet(sheet, plan)
        st.markdown("\n".join(f"- {plain(each.message)}" for each in in_cells))
        show_problems([each for each in plan.errors if each not in in_cells])
        return
    count = f" ({len(plan.diagnostics)})" if plan.diagnostics else ""
    faces, changes, cells, warnings = st.tabs(["Pieces", "Changes", "Sheet", f"Warnings{count}"])
    with faces:
        if lost := [each for each in plan.diagnostics if each.code in sheets.LOSSES]:
            st.warning("  \n".join(plain(each.message) for each in lost[:5]))
        _show_faces(plan)
    listed = [plain(change) for change in plan.changes if change.outcome != "unchanged"]
    changes.markdown("\n".join(f"- {each}" for each in listed[:_MOST_CHANGES]) or "None.")
    with cells:
        for sheet in plan.sheets:
            _show_sheet(sheet, plan)
    warnings.markdown("\n".join(f"- {plain(d.message)}" for d in plan.diagnostics) or "None.")


def _show_faces(plan: sheets.Plan) -> None:
    pieces = [piece for piece in plan.pieces if printing.has_face(piece)]
    if not (plan.program and pieces):
        st.caption("No face is new or changed.")
        return
    grid = st.grid(min_column_width=156, dense=True)
    for piece in pieces[:_MOST_FACES]:
        face = printing.draw(plan.program, piece)
        with grid.cell(column_span=3 if is_wide(face) else 1):
            show_face(face, piece.title)
    if len(pieces) > _MOST_FACES:
        st.caption(f"And {len(pieces) - _MOST_FACES} more.")


def _show_sheet(sheet: sheets.Sheet, plan: sheets.Plan) -> None:
    """The sheet as a spreadsheet shows it, with each fault written in its cell."""
    marks: dict[tuple[int, int], list[sheets.Finding]] = defaultdict(list)
    for each in plan.diagnostics:
        if not isinstance(each, sheets.Finding) or each.cell.sheet != sheet.name:
            continue
        if each.cell.column or each in plan.errors:
            marks[each.cell.row, each.cell.column].append(each)
    faulty = {row for row, _ in marks}
    if not sheet.rows or (plan.errors and not faulty and len(plan.sheets) > 1):
        return
    # In a long sheet, the faulty rows come into view first.
    context = list(sheet.rows)[: 3 if plan.errors and len(sheet.rows) > 12 else _MOST_ROWS]
    rows = sorted({*context, *faulty} & sheet.rows.keys())
    width = min(max(len(sheet.rows[row]) for row in rows), _MOST_COLUMNS)
    letters = "".join(f"<th>{sheet.cell(0, at).letters}</th>" for at in range(width + 1))
    body = "".join(
        f"<tr>{_cell('th', str(row), marks[row, 0])}"
        + "".join(_cell("td", sheet.cell(row, n).text, marks[row, n]) for n in range(1, width + 1))
        + "</tr>"
        for row in rows
    )
    if sheet.name:
        st.caption(plain(f"Sheet '{sheet.name}'"))
    st.html(f'{_STYLE}<div class="sheet"><table><thead><tr>{letters}</thead>{body}</table></div>')


def _cell(tag: str, text: str, findings: list[sheets.Finding]) -> str:
    errors = [each for each in findings if each.severity == "error"]
    style = "error" if errors else "warning" if findings else ""
    hint = escape(" ".join(each.cause for each in findings))
    notes = "".join(f"<small>{escape(each.cause)}</small>" for each in errors)
    return f'<{tag} class="{style}" title="{hint}">{escape(text[:_MOST_LETTERS])}{notes}</{tag}>'
