"""A load from the kept built-in packs gives what reading every pack together gives."""

from pathlib import Path

import pytest

from wondersmith.dsl import cache
from wondersmith.dsl.check.snapshots import Snapshot
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.code import Op
from wondersmith.dsl.program.pieces import Declared, Pack, Piece
from wondersmith.dsl.syntax import parser, stored_parses
from wondersmith.dsl.syntax.lines import split_lines
from wondersmith.dsl.syntax.tree import Line, Node

ROOT = Path(__file__).parents[2]
PACK = Path("mine.wonder")
HARBOUR = (ROOT / "tests/samples/harbour.wonder").read_text("utf-8")
#: Lists whose order means nothing.
UNORDERED = ("named_at", "decisions", "allowances", "slots")

ON_TOP = {
    "new pieces": HARBOUR,
    "changes": 'change card "Altar"\n  points 9\nremove card "Baths"\nremove card if card.age > 2\n'
    'change wonder "Gizah A"\n  stage\n    points 1\nchange action build\n  needs p.coins < 50\n',
    "a kind of its own": 'kind relic\n  shine: number = 2\nrelic "Cup"\n'
    "rule glow(p: player) = sum(r.shine for r in every(relic))\n",
    "faults": 'card "Altar"\n  age: 1\n  colour: blue\n  coins 3 3 3\ncard "Hut"\n  age: 9\n',
}
REACHING_DOWN = {
    "a spelling": "spelling logs for wood\n",
    "a new field": "change kind card\n  weight: number = 2\n",
    "a wider group": 'resource "marble"\nchange resource "raw"\n  means: wood, stone, marble\n',
    "one of two namesakes": 'pack "Mine"\n  uses: base-2e\nremove wonder "Rhodos Day"\n',
}


def described(program):
    """All that a program holds, as plain data."""
    waiting, found = [], {}

    def plain(value):
        match value:
            case int() | str() | None | Node() | Path():
                return value
            case Line():
                return value.place, value.text
            case Pack() | Declared() if value.name or isinstance(value, Piece):
                key = f"{value!r} {value.place} {getattr(value, 'kind', '')}"
                if value not in found:
                    found[value] = key
                    waiting.append(value)
                return key
            case Bag():
                return plain((value.fixed, value.choices))
            case Op(name="field", arguments=(piece, slot)):
                return plain((piece, program.slots[slot.value].name))
            case list() | tuple():
                return [plain(each) for each in value]
            case set() | frozenset():
                return sorted(map(str, map(plain, value)))
            case dict():
                return {str(plain(key)): plain(each) for key, each in value.items()}
        return contents(value)

    def contents(value):
        parts = {k: v for k, v in vars(value).items() if k not in ("serial", "slot", "machine")}
        if isinstance(value, Piece):
            slots = sorted(program.slots, key=lambda f: (f.name, str(f.type)))
            parts["values"] = {(f.name, str(f.type)): value.values[f.slot] for f in slots}
        if value is program:
            parts["slots"] = [(f.name, str(f.type)) for f in program.slots]
            parts["mentions"] = sorted(map(str, plain(list(program.mentions.values()))))
        unordered = (*UNORDERED, "actions") if value is program else UNORDERED
        return {
            k: sorted(map(str, plain(v))) if k in unordered else plain(v) for k, v in parts.items()
        }

    everything = {"program": contents(program)}
    while waiting:
        each = waiting.pop()
        everything.setdefault(found[each], []).append(str(contents(each)))
    return {key: each if key == "program" else sorted(each) for key, each in everything.items()}


def load(text):
    return inspect([PACK], {PACK: text})


def kept_and_fresh(text, monkeypatch):
    for _ in range(2):
        load(text)
    restored, restore = [], Snapshot.restore
    monkeypatch.setattr(Snapshot, "restore", lambda *a: restored.append(restore(*a)) or restored[0])
    kept = load(text)
    monkeypatch.setenv("WONDERSMITH_OPTIMISE", "off")
    return kept, load(text), kept is restored[0].program


@pytest.mark.parametrize("name", [*ON_TOP, *REACHING_DOWN])
def test_the_program_and_its_messages_are_the_same(name, monkeypatch):
    kept, fresh, was_kept = kept_and_fresh((ON_TOP | REACHING_DOWN)[name], monkeypatch)
    assert was_kept == (name in ON_TOP)
    assert kept.diagnostics == fresh.diagnostics
    assert any(not d.players and d.code != "deck-size" for d in kept.errors) == (name == "faults")
    if name != "faults":
        one, other = described(kept), described(fresh)
        assert [key for key in one | other if one.get(key) != other.get(key)] == []


def test_one_load_leaves_no_mark_on_another():
    *_, earlier = (load(HARBOUR) for _ in range(3))
    changed, later = load(ON_TOP["changes"]), load(HARBOUR)
    assert changed.piece("Altar").changed_by == changed.targets
    for program in (earlier, later):
        assert program.piece("Altar").changed_by == []
        baths = program.piece("Baths", "card")
        assert baths["cost"].pieces() == (program.piece("stone", "resource"),)


def test_unsaved_text_of_a_built_in_file_counts():
    file = ROOT / "cards/base/age-1.wonder"
    text = file.read_text("utf-8").replace('"Pawnshop"', '"Pawnbroker"')
    for _ in range(3):
        load(HARBOUR)
    assert inspect([PACK], {PACK: HARBOUR, file: text}).piece("Pawnbroker", "card")


def test_stored_clauses_are_those_that_the_parser_gives(tmp_path, monkeypatch):
    monkeypatch.setenv("WONDERSMITH_CACHE", str(tmp_path))
    text = "".join(file.read_text("utf-8") for file in (ROOT / "rules/base").glob("*.wonder"))
    parsed = {raw.code: parser.parse_clauses(raw.code) for raw in split_lines(text) if raw.code}
    assert stored_parses.clauses_of(parsed, parser.parse_clauses) == parsed
    assert stored_parses.clauses_of(parsed, pytest.fail) == parsed

    (entry,) = cache.folder("syntax").iterdir()
    entry.write_text(entry.read_text().replace("Name", "Text"))
    assert stored_parses.clauses_of(parsed, parser.parse_clauses) == parsed
