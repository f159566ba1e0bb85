"""What a user of the release stores. Only the release imports this."""

import json
from pathlib import Path

from commands import output, values

from wondersmith import Game, load
from wondersmith.editor.playing.sitting import Sitting
from wondersmith.editor.workspace import balancing
from wondersmith.editor.workspace.judge import Question
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.versions import Versions, saved_texts


def games(packs):
    """Writes a record and tables, and gives what the release says of them."""
    trace = values(output(f"play {packs} --bot random --seed 1 --trace --record game.record"))
    tables = [trace[0]["table"], _middle_of(trace), trace[-1]["table"]]
    Path("tables.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in tables))
    lines = ("score tables.jsonl", "moves tables.jsonl")
    said = {line: values(output(f"{line} --json")) for line in lines}
    return said | {"replay game.record": [trace[-1]["result"]]}


def _middle_of(trace):
    """The first table of the middle turn, since later ones of a turn are for reading only."""
    turns = [(each["table"].get("age"), each["table"].get("turn")) for each in trace]
    return trace[turns.index(turns[len(turns) // 2])]["table"]


def exports(pack, suffixes):
    for suffix in suffixes:
        output(f"export {pack} --output stored.{suffix}")


def editor_work(folder):
    """An hour in the editor. Gives the pack's texts after each step, and what was kept."""
    project = Project(folder)
    store, versions = project.store, Versions(project)
    texts = [saved_texts(project)]
    versions.save("Pierwsza wersja ż")
    for number, name in enumerate(("portão.wonder", "pack.wonder")):
        card = f'card "Świątynia {number}"\n  age: 1\n  colour: blue\n  points 9\n'
        project.append(name, card, label=f"Added card {number}")
        texts.append(saved_texts(project))
    run = balancing.start(project, Question(only=("Świątynia 0",), precision=10))
    assert run.wait(900) and not run.problems
    sitting = Sitting(Game(load(folder), 3, 1, narrate=True), "random")
    for _ in range(3):
        sitting.play(sitting.suggestion())
    (store.private / "last-game.json").write_text(sitting.record(store.private), "utf-8")
    seen = store.text("portão.wonder")
    project.edit("portão.wonder", f"{seen}  ponits 1\n", seen=seen, label="Typed")
    versions.save("With a draft")
    return {
        "texts": texts,
        "drafts": store.drafts(),
        "labels": [each.label for each in store.history().values()],
        "report": balancing.results_of(project).report.to_json(),
        "table": sitting.game.table(),
    }
