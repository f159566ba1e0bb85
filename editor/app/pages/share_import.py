"""The Share page's import: a spreadsheet, its questions and faults, and what it would change."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from html import escape
from pathlib import Path

import streamlit as st

from wondersmith.dsl.errors import Diagnostic
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import CODE_PAGES
from wondersmith.dsl.text.english import agree
from wondersmith.editor import printing, sheets
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.app.faces import is_wide, show_face
from wondersmith.editor.sheets.answers import NAMES
from wondersmith.editor.sheets.merging import whose
from wondersmith.editor.workspace.project import own_texts

_MOST_ROWS, _MOST_COLUMNS, _MOST_LETTERS, _MOST_FACES, _MOST_CHANGES = 200, 40, 300, 24, 300
_MOST_NAMES = 5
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
        ["csv", "tsv", "txt", "xlsx", "ods", "json"],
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
    into = sheets.Destination(path)
    kept = into.map_file.stat().st_mtime_ns if into.map_file.exists() else 0
    answers = tuple(sheets.Answer(*each) for each in session.recall("answers", []))
    options = sheets.Options(prune, only_changes, answers=answers)
    plan = _plan(data, upload.name, path, options, (saved, kept))
    if any(each.code == "encoding" for each in plan.diagnostics) and (page := _code_page()):
        plan = _plan(data, upload.name, path, replace(options, encoding=page), (saved, kept))
    if _offer(plan):
        plan.keep_answers()
        outcome = project.apply(plan.texts, seen=own_texts(saved), label=f"Imported {upload.name}")
        session.report(outcome, f"Imported {upload.name}: {plan.summary}")
        session.remember("answers", [])
        st.session_state["imports"] += 1
        st.rerun()
    _other_names(plan)
    if questions := [each for each in plan.questions if each.topic != NAMES]:
        asking, preview = st.columns([2, 3], gap="medium")
        with asking:
            _ask(questions, {each[:2] for each in answers})
        with preview:
            _preview(plan)
    else:
        _preview(plan)


@lru_cache(maxsize=2)
def _plan(
    data: bytes, name: str, pack: Path, options: sheets.Options, _state: tuple[Program, int]
) -> sheets.Plan:
    return sheets.plan(data, name, sheets.Destination(pack), options)


def _key(topic: str, text: str) -> str:
    return f"answer-{st.session_state['imports']}-{topic}-{text}"


def _answer(topic: str, text: str) -> None:
    """Answers outlast a reload, and go to the pack with the import."""
    others = [each for each in session.recall("answers", []) if each[:2] != [topic, text]]
    meaning = (st.session_state[_key(topic, text)] or "").strip()
    session.remember("answers", [*others, [topic, text, meaning]])


def _ask(questions: list[sheets.Question], fresh: set[tuple[str, str]]) -> None:
    """A menu stays where it is once answered. Those of earlier imports are folded away."""
    earlier = [each for each in questions if each.answer and (each.topic, each.text) not in fresh]
    if len(earlier) < len(questions):
        st.markdown("**What do these mean?** The answers are kept with the pack.")
    with st.container(height=420 if len(questions) - len(earlier) > 6 else "content", border=False):
        for question in (each for each in questions if each not in earlier):
            _menu(question)
    if earlier:
        with st.expander(agree(f"{len(earlier)} answer(s) from earlier imports")):
            for question in earlier:
                _menu(question)


def _menu(question: sheets.Question) -> None:
    choices = list(dict.fromkeys([*question.choices, *filter(None, [question.answer])]))
    key = _key(question.topic, question.text)
    with st.container(key=f"row-{key}"):
        about, menu = st.columns([3, 2], vertical_alignment="center")
        about.markdown(
            f"**{plain(question.title)}**  \n:small[:gray[{plain(' · '.join(question.samples))}]]"
        )
        st.session_state[key] = question.answer or None
        menu.selectbox(
            plain(question.title),
            choices,
            None,
            key=key,
            placeholder="Choose" if question.needed else "Left out",
            label_visibility="collapsed",
            on_change=_answer,
            args=(question.topic, question.text),
        )


def _other_names(plan: sheets.Plan) -> None:
    """A row that bears the name of another pack's piece may be meant as a new one."""
    names = {each.text: each.answer for each in plan.questions if each.topic == NAMES}
    labels = {name: f"Your name for {name}" for name in names}
    for change in plan.changes:
        if change.overrides and change.could_be_new:
            labels[change.entry.name] = f"Keep {whose(change.overrides)} and call yours"
    with st.container(horizontal=True):
        for name in sorted(labels, key=lambda each: each not in names)[:_MOST_NAMES]:
            st.session_state.setdefault(_key(NAMES, name), names.get(name, ""))
            st.text_input(
                plain(labels[name]),
                key=_key(NAMES, name),
                placeholder=f"New {name}",
                width=300,
                on_change=_answer,
                args=(NAMES, name),
            )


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
        wanted = st.button("Import", type="primary", disabled=not (plan.texts or plan.answers))
        waiting = sum(each.needed and not each.answer for each in plan.questions)
        if faults := _faults(plan):
            count = agree(f"{len(faults)} thing(s) to mend")
            st.markdown(f"**{count}** in the sheet. Save it, and choose it again.")
        elif waiting:
            st.markdown(f"**{agree(f'{waiting} question(s)')}** to answer first.")
        else:
            summary = plain(plan.summary[0].upper() + plan.summary[1:])
            st.markdown(f"**{summary}.** Nothing is changed until you import.")
    return wanted


def _faults(plan: sheets.Plan) -> list[Diagnostic]:
    """The errors that no menu can put right."""
    return [each for each in plan.errors if each.code != "question"]


def _preview(plan: sheets.Plan) -> None:
    if faults := _faults(plan):
        in_cells = [each for each in faults if isinstance(each, sheets.Finding)]
        for sheet in plan.sheets:
            _show_sheet(sheet, plan)
        st.markdown("\n".join(f"- {plain(each.message)}" for each in in_cells))
        show_problems([each for each in faults if each not in in_cells])
        return
    notes = [each for each in plan.diagnostics if each.code != "question"]
    count = f" ({len(notes)})" if notes else ""
    faces, changes, cells, warnings = st.tabs(["Pieces", "Changes", "Sheet", f"Warnings{count}"])
    with faces:
        if lost := [each for each in plan.diagnostics if each.code in sheets.LOSSES]:
            st.warning("  \n".join(plain(each.message) for each in lost[:5]))
        _show_faces(plan)
    ordered = sorted(plan.changes, key=lambda change: not change.is_loss)
    listed = [plain(change) for change in ordered if change.outcome != "unchanged"]
    changes.markdown("\n".join(f"- {each}" for each in listed[:_MOST_CHANGES]) or "None.")
    with cells:
        for sheet in plan.sheets:
            _show_sheet(sheet, plan)
    warnings.markdown("\n".join(f"- {plain(d.message)}" for d in notes) or "None.")


def _show_faces(plan: sheets.Plan) -> None:
    pieces = [piece for piece in plan.pieces if printing.has_face(piece)]
    if not (plan.program and pieces):
        st.caption(
            "The faces appear as you answer." if plan.errors else "No face is new or changed."
        )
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
    waiting = (each for each in plan.questions if each.needed and not each.answer)
    asked = [cell.finding("asked", q.wording) for q in waiting for cell in q.cells[:_MOST_ROWS]]
    for each in (*(d for d in plan.diagnostics if d.code != "question"), *asked):
        if not isinstance(each, sheets.Finding) or each.cell.sheet != sheet.name:
            continue
        if each.cell.column or each in plan.errors:
            marks[each.cell.row, each.cell.column].append(each)
    faulty = {row for row, _ in marks}
    if not sheet.rows or (plan.errors and not faulty and len(plan.sheets) > 1):
        return
    # In a long sheet, the faulty rows come into view first.
    context = list(sheet.rows)[: 3 if _faults(plan) and len(sheet.rows) > 12 else _MOST_ROWS]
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
