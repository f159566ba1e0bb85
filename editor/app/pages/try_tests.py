"""The tests of the Try page: saving, running, updating and deleting them."""

import streamlit as st

from wondersmith.dsl.documents.revising import delete_block
from wondersmith.dsl.program.behaviour import Scenario
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.english import agree
from wondersmith.editor.app import session, tabletop
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.authoring import suite
from wondersmith.editor.playing import saved_tests
from wondersmith.editor.playing.situations import Situation
from wondersmith.editor.playing.trial_turn import TrialTurn

_FILE = "tests.wonder"
_GAMES = 2


def offer(trial: TrialTurn, piece: Piece, situation: Situation) -> None:
    project, usual = session.project(), saved_tests.usual_name(trial, piece, situation)
    st.subheader("Keep it as a test")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of the test", placeholder=usual, key="try-name", max_chars=200)
        store = project.store
        barred = store.read_only or (store.single and store.path.suffix.lower() == ".json")
        hint = "Tests are saved in a .wonder file of your own pack." if barred else None
        save = st.button("Save as a test", type="primary", disabled=barred, help=hint)
    name = saved_tests.unused_name(project.drafted(), " ".join(name.split()) or usual)
    text = saved_tests.as_test(trial, name, piece)
    with st.expander("The test as text"):
        st.code(text, language=None, wrap_lines=True)
    if save:
        outcome = project.append(_FILE, text, label=f"Added the test '{name}'")
        session.report(outcome, f"Saved the test '{name}'")
        st.rerun()


@guarded()
def show(program: Program) -> None:
    own = {s.name: s for s in program.scenarios if session.project().name_of(s.place)}
    with st.container(horizontal=True):
        wanted = st.button("Run all tests", icon=":material/checklist:")
        labels = {plain(name): scenario for name, scenario in own.items()}
        if own and (label := st.menu_button("Delete a test", labels, icon=":material/delete:")):
            _delete(labels[label])
    if st.session_state.pop("try-run-again", False) or wanted:
        _run(program)
    tested, scenarios, results = st.session_state.get("try-results", (None, 0, []))
    if tested is not program:
        return
    counted = agree(f"{scenarios} test(s) and {len(results) - scenarios} random game(s)")
    failed = [result for result in results if not result.passed]
    if not failed:
        st.success(f"All passed: {counted}.", icon=":material/check_circle:")
        return
    st.markdown(f"**{len(failed)} failed**, of {counted}.")
    shown = [each for each in results[:scenarios] if not each.passed]
    for at, result in enumerate([*shown, *suite.distinct_failures(results[scenarios:])]):
        with st.expander(plain(result.name), expanded=at < 3, icon=":material/cancel:"):
            _show_failure(result)
            if scenario := own.get(result.name):
                _offer_mending(program, scenario, at)


def _run(program: Program) -> None:
    trials = suite.scenarios(program, [session.project().reference])
    games, bar = suite.random_games(program, _GAMES), st.progress(0.0)
    results = []
    for done, run in enumerate((*trials, *games), 1):
        results.append(run())
        bar.progress(done / (len(trials) + len(games)))
    bar.empty()
    st.session_state["try-results"] = program, len(trials), results


def _show_failure(result: suite.Result) -> None:
    for failure in result.failures:
        st.code(failure.place.source.strip(), language=None, wrap_lines=True)
        show_problems([failure])
    for title, lines in (("Why", result.reasons), ("What led there", result.story)):
        if lines:
            st.caption(title)
            tabletop.show_story(lines[-suite.EVENTS :])


def _offer_mending(program: Program, scenario: Scenario, at: int) -> None:
    # Keyed by the name too, so that a double click does not reach the next test.
    key = f"{at}-{scenario.name}"
    with st.container(horizontal=True):
        about = "The change was meant: expect what happens now."
        update = st.button("Update the test", f"update-{key}", about)
        delete = st.button("Delete the test", f"delete-{key}")
    if update:
        _rewrite(scenario, saved_tests.updated(program, scenario), "Updated")
    if delete:
        _delete(scenario)


def _delete(scenario: Scenario) -> None:
    text = scenario.pack.files[scenario.place.file]
    _rewrite(scenario, delete_block(text, saved_tests.block_of(scenario)), "Deleted")


def _rewrite(scenario: Scenario, text: str, verb: str) -> None:
    project, done = session.project(), f"{verb} the test '{scenario.name}'"
    file, seen = project.wonder_file(scenario.place), scenario.pack.files[scenario.place.file]
    session.report(project.edit(file, text, seen=seen, label=done), done)
    st.session_state["try-run-again"] = "try-results" in st.session_state
    st.rerun()
