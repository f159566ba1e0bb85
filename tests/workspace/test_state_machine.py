"""Two tabs, edits on disk, undo in any order and restarts, against a model of the pack.

The model holds each piece's lines. Every value is written only once, so a line that is lost,
doubled or put under another piece shows. The game is a toy, which is quick to check.
"""

import json
import os
import shutil
import tempfile
from copy import deepcopy
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from wondersmith.dsl.errors import WondersmithError
from wondersmith.editor.workspace import pieces
from wondersmith.editor.workspace.editing import Editing
from wondersmith.editor.workspace.identity import Identities
from wondersmith.editor.workspace.project import Project, own_texts

HEAD = """pack "Toy"
  players: 2..4
  setup: begin
  resume: begin

phase begin
  say "Nothing happens."

kind tree
  height: number = 0
  girth: number = 0
  shades: list of tree = nothing"""
FILES = ("a.wonder", "b.wonder")
#: The first pieces, of which 2 names 0 from the other file. Neither of those is ever removed.
FIRST = {0: FILES[0], 1: FILES[0], 2: FILES[1], 3: FILES[1]}
NAMED, NAMING = 0, 2
FAULTY = "tall"

tabs, fields = st.sampled_from([0, 1]), st.sampled_from(["height", "girth"])
anyone = st.integers(0, 50)


def one_of(things, at):
    return sorted(things)[at % len(things)]


def is_faulty(value):
    return str(value).startswith(FAULTY)


class Change(NamedTuple):
    """Of one line of a piece; without a `key`, of the whole piece, where None is no piece."""

    piece: int
    key: str
    old: object
    new: object


@dataclass
class Tab:
    project: Project
    memory: dict
    identities: Identities
    editing: Editing | None = None
    piece: int | None = None
    #: The pack as the tab last showed it: the model, and the texts.
    seen: dict | None = None
    texts: dict | None = None


class Workspace(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.values = count(100)
        self.model = {id: self.new_piece(file) for id, file in FIRST.items()}
        self.order = {file: [id for id in FIRST if FIRST[id] == file] for file in FILES}
        (self.folder / "pack.wonder").write_text(f"{HEAD}\n")
        for file, ids in self.order.items():
            (self.folder / file).write_text(
                "\n\n".join([f"# {file}", *map(self.block, ids)]) + "\n"
            )
        self.steps = {}
        self.tabs = [self.open_tab({}), self.open_tab({})]

    def teardown(self):
        shutil.rmtree(self.folder)

    def new_piece(self, file):
        lines = {key: next(self.values) for key in ("name", "note", "height", "girth")}
        return lines | {"name": f"Tree {lines['name']}", "file": file}

    def block(self, id, model=None):
        model = model or self.model
        rows = 'tree "{name}"\n  # {note}\n  height: {height}\n  girth: {girth}'.format(**model[id])
        return rows + (f'\n  shades: "{model[NAMED]["name"]}"' if id == NAMING else "")

    def open_tab(self, memory):
        tab = Tab(Project(str(self.folder)), memory, Identities(memory))
        self.look(tab)
        return tab

    def look(self, tab):
        """As every run of a page does."""
        tab.project.save_sound_drafts()
        tab.identities.follow(tab.project.drafted())
        if tab.editing and tab.editing.refresh():
            if tab.piece in self.model and self.is_recognisable(tab):
                assert tab.editing.piece.name == self.model[tab.piece]["name"]
            tab.piece = next(
                i for i, p in self.model.items() if p["name"] == tab.editing.piece.name
            )
        else:
            assert not (tab.editing and tab.piece in self.model and self.is_recognisable(tab))
            tab.editing = None
        tab.seen, tab.texts = deepcopy(self.model), own_texts(tab.project.drafted())

    def is_recognisable(self, tab, id=None):
        """Unless it was renamed and changed too, since the tab last looked."""
        id = tab.piece if id is None else id
        then, now = tab.seen[id], self.model[id]
        names = [model[NAMED]["name"] for model in (tab.seen, self.model)]
        same_body = then | {"name": ""} == now | {"name": ""}
        return then["name"] == now["name"] or (same_body and (id != NAMING or names[0] == names[1]))

    def accept(self, outcome, change):
        self.make(change)
        assert outcome.state in ("saved", "draft")
        on_disk = (self.folder / self.file_of(change)).read_text()
        held = self.block(change.piece) in on_disk if change.piece in self.model else True
        assert held or outcome.state == "draft", "It says 'saved' only of what the file holds."
        self.record(outcome.step, change)

    def make(self, change):
        if change.key:
            self.model[change.piece][change.key] = change.new
        elif change.new:
            self.model[change.piece] = dict(change.new)
        else:
            del self.model[change.piece]

    def record(self, step, change):
        """Typing may have become a part of the step before."""
        self.steps[step] = change._replace(old=self.steps.get(step, change).old)

    def file_of(self, change):
        return (self.model.get(change.piece) or change.old or change.new)["file"]

    @rule(at=tabs, which=anyone)
    def open_a_form(self, at, which):
        tab = self.tabs[at]
        self.look(tab)
        tab.piece = one_of(self.model, which)
        piece = tab.project.drafted().piece(self.model[tab.piece]["name"])
        tab.editing = Editing(tab.project, piece, tab.identities)

    @precondition(lambda self: any(tab.editing for tab in self.tabs))
    @rule(at=tabs, key=fields, keep_mine=st.booleans())
    def set_a_field(self, at, key, keep_mine):
        tab = self.tabs[at] if self.tabs[at].editing else self.tabs[1 - at]
        value = tab.editing.form.fields[key].value = next(self.values)
        self.edited(tab, tab.piece, key, value, tab.editing.apply(), keep_mine)

    @rule(at=tabs, which=anyone, key=fields, sound=st.booleans(), keep_mine=st.booleans())
    def type_in_the_text(self, at, which, key, sound, keep_mine):
        tab = self.tabs[at]
        id = one_of(tab.seen, which)
        value = next(self.values) if sound else f"{FAULTY}{next(self.values)}"
        file, old = tab.seen[id]["file"], tab.seen[id][key]
        seen = tab.texts[str(self.folder / file)]
        text = seen.replace(f"{key}: {old}\n", f"{key}: {value}\n")
        outcome = tab.project.edit(file, text, seen=seen, label=f"Typed {value}")
        self.edited(tab, id, key, value, outcome, keep_mine)

    def edited(self, tab, id, key, value, outcome, keep_mine):
        now = self.model.get(id, {}).get(key)
        if now != tab.seen[id][key]:
            assert outcome.state == "clash", "An edit from elsewhere is never overwritten."
        elif self.is_recognisable(tab, id):
            assert outcome.state != "clash"
        if outcome.state != "clash":
            self.accept(outcome, Change(id, key, now, value))
        else:
            self.the_files_say_what_the_model_does()
            # Keeping the lines of a piece that has gone brings it back, which is not modelled.
            keep_mine &= id in self.model and self.is_recognisable(tab, id)
            ((number, clash),) = tab.project.store.clashes().items()
            choices = dict.fromkeys(tab.project.store.conflicts(clash), keep_mine)
            outcome = tab.project.settle(number, choices)
            if keep_mine:
                self.accept(outcome, Change(id, key, now, value))
        self.look(tab)

    @precondition(lambda self: any(tab.editing for tab in self.tabs))
    @rule(at=tabs)
    def rename(self, at):
        tab = self.tabs[at] if self.tabs[at].editing else self.tabs[1 - at]
        if tab.piece in self.model and self.is_recognisable(tab):
            name = tab.editing.form.name.value = f"Tree {next(self.values)}"
            change = Change(tab.piece, "name", self.model[tab.piece]["name"], name)
            self.accept(tab.editing.apply(), change)
        self.look(tab)

    @rule(at=tabs, file=st.sampled_from(FILES))
    def add(self, at, file):
        id, piece = next(self.values), self.new_piece(file)
        block = self.block(id, self.model | {id: piece})
        outcome = self.tabs[at].project.append(file, f"{block}\n", label=f"Added {id}")
        self.accept(outcome, Change(id, "", None, piece))
        self.look(self.tabs[at])

    @precondition(lambda self: len(self.model) > 2)
    @rule(at=tabs, which=anyone)
    def remove(self, at, which):
        id, project = one_of(self.model.keys() - {NAMED, NAMING}, which), self.tabs[at].project
        outcome = pieces.remove(project, project.drafted().piece(self.model[id]["name"]))
        self.accept(outcome, Change(id, "", dict(self.model[id]), None))
        self.look(self.tabs[at])

    @rule(which=anyone, key=st.sampled_from(["note", "height", "girth"]))
    def edit_on_disk(self, which, key):
        id = one_of(self.model, which)
        path, block = self.folder / self.model[id]["file"], self.block(id)
        if block in (text := path.read_text()):  # Otherwise a draft has changed this piece.
            self.model[id][key] = next(self.values)
            path.write_text(text.replace(block, self.block(id)))

    @precondition(lambda self: self.steps)
    @rule(at=tabs, which=anyone)
    def undo(self, at, which):
        tab, number = self.tabs[at], one_of(self.steps, which)
        id, key, old, new = change = self.steps[number]
        now = self.model.get(id, {}).get(key) if key else self.model.get(id)
        if now == old:
            return
        if now != new:
            with pytest.raises(WondersmithError, match=r"(later step|outside the editor).*depends"):
                tab.project.undo(number)
            return
        outcome = tab.project.undo(number)
        del self.steps[number]
        self.accept(outcome, change._replace(old=new, new=old))
        self.look(tab)

    @rule()
    def restart(self):
        for at, old in enumerate(self.tabs):
            self.look(old)
            tab = self.tabs[at] = self.open_tab(json.loads(json.dumps(old.memory)))
            if old.editing:
                piece = tab.identities.find(tab.project.drafted(), old.editing.id)
                assert piece.name == self.model[old.piece]["name"]
                tab.editing, tab.piece = Editing(tab.project, piece, tab.identities), old.piece

    @invariant()
    def the_files_say_what_the_model_does(self):
        project = Project(str(self.folder))
        assert (self.folder / "pack.wonder").read_text() == f"{HEAD}\n"
        for file in FILES:
            head, *blocks = project.store.text(file).removesuffix("\n").split("\n\n")
            ids = {self.block(id): id for id, each in self.model.items() if each["file"] == file}
            assert (head, sorted(blocks)) == (f"# {file}", sorted(ids))
            was, now = self.order[file], [ids[block] for block in blocks]
            assert [id for id in was if id in now] == [id for id in now if id in was]
            self.order[file] = now
            assert FAULTY not in (self.folder / file).read_text()
        if not any(is_faulty(value) for piece in self.model.values() for value in piece.values()):
            assert project.store.drafts() == {}


TestWorkspace = Workspace.TestCase
TestWorkspace.settings = settings(
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],  # Shrinking would take minutes.
    report_multiple_bugs=False,
    max_examples=int(os.environ.get("WORKSPACE_RUNS", 15)),
    stateful_step_count=30,
    suppress_health_check=list(HealthCheck),
)
