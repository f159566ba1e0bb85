"""The Balance page: asks whether the pack is fair, and follows the run that answers."""

import streamlit as st

from wondersmith.dsl import limits
from wondersmith.dsl.program.program import Program
from wondersmith.editor.app import session, tabletop, theme
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import balance_results, balance_versions
from wondersmith.editor.workspace import balancing, catalogue
from wondersmith.editor.workspace.balance_process import Question
from wondersmith.editor.workspace.balancing import Run
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.versions import Versions

_PRECISIONS = {"Rough": 1.0, "Usual": 0.5, "Fine": 0.25}
_ABOUT_PRECISION = (
    "Aims at 1, half or a quarter of a point either way. Each takes four times as long."
)
_ABOUT_BUILT_IN = (
    "This pack is built in. Choose pieces to see what they are worth beside its others. The"
    " results last until the editor stops. To try other values, start a pack on top of it."
)
_FEWEST, _EVERY = "Automatic", "Every count"
_REFRESH_SECONDS = 1


def show() -> None:
    tabletop.style()
    st.html(theme.STATIC / "balance.css")
    project = session.project()
    controls, answer = st.columns([1, 2.7], gap="large")
    with controls:
        st.subheader("Is it fair?")
        with st.container(), guarded():
            _ask(project, session.program())
        # Also while the pack has errors: that is when an older version is most wanted.
        if not project.store.read_only:
            with st.container(), guarded():
                balance_versions.show(project)
    with answer:
        run = balancing.run_of(project)
        going = bool(run and run.going)
        # Only this part is drawn again as figures come in, so nothing typed is disturbed.
        st.fragment(_answer, run_every=_REFRESH_SECONDS if going else None)(project, going)


def _ask(project: Project, program: Program) -> None:
    if not program.playable_counts:
        show_problems(program.diagnostics)
        return
    own = [piece for piece in catalogue.listed(program) if catalogue.is_mine(program, piece)]
    # All of a published game would take far longer than anyone means to wait.
    must_choose = project.store.read_only
    only = st.multiselect(
        "Pieces",
        dict.fromkeys(piece.title for piece in own if not piece.kind.word),
        placeholder="Choose some" if must_choose else "All, and the house rules",
        select_all=False,
        key=session.kept("balance-only"),
    )
    counts = {_FEWEST: (), _EVERY: tuple(program.playable_counts)}
    counts |= {str(n): (n,) for n in program.playable_counts}
    left, right = st.columns(2)
    players = left.selectbox(
        "Players",
        counts,
        key=session.kept("balance-players"),
        help="Automatic is a small table at which your pieces are all dealt.",
    )
    precision = right.selectbox(
        "Precision",
        _PRECISIONS,
        1,
        key=session.kept("balance-precision"),
        help=_ABOUT_PRECISION,
    )
    versions = {version.name: version for version in Versions(project).read()[0].values()}
    against = None
    if versions:
        against = st.selectbox(
            "Compare with",
            versions,
            None,
            placeholder="No other version",
            key=session.kept("balance-against"),
        )
    combinations = st.checkbox(
        "Look for broken combinations",
        key=session.kept("balance-combinations"),
        help="Pairs of pieces that are worth far more together than apart. It takes longer.",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        run = balancing.run_of(project)
        label = "Start again" if run and run.going else "Start the run"
        barred = must_choose and not only
        start = st.button(
            label, "balance-start", type="primary", icon=":material/balance:", disabled=barred
        )
        with st.popover("More", type="tertiary"):
            suggest = st.checkbox(
                "Suggest values for unfair pieces",
                True,
                key=session.kept("balance-suggest"),
            )
            seed = st.number_input(
                "Seed",
                0,
                limits.NUMBER,
                key=session.kept("balance-seed"),
                help="The same seed gives the same figures. Another gives a second opinion.",
            )
    if must_choose:
        st.caption(_ABOUT_BUILT_IN)
    if start:
        question = Question(
            players=counts[players],
            only=tuple(only),
            precision=_PRECISIONS[precision],
            seed=seed,
            suggest=suggest,
            combinations=combinations,
        )
        balancing.start(project, question, versions.get(against or ""))
        st.rerun()


@guarded()
def _answer(project: Project, was_going: bool) -> None:
    run = balancing.run_of(project)
    if was_going != bool(run and run.going):
        st.rerun()  # The whole page, which sets or stops the timer.
    results = balancing.results_of(project)
    with st.container():
        if run and run.going:
            _progress(run)
        elif run and run.problems:
            show_problems(run.problems)
        elif not results:
            balance_results.introduce()
    if results:
        balance_results.show(project, results, going=was_going)


def _progress(run: Run) -> None:
    results = run.results
    activity = results.report.activity if results else "Starting"
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.progress(
            min(1.0, results.report.progress) if results else 0.0,
            f"{plain(activity)}… :gray[You can go on editing meanwhile.]",
        )
        if st.button("Cancel", "balance-cancel", icon=":material/stop:"):
            run.stop()
            st.rerun()
