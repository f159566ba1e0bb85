"""What every command owes its user: the right status, the right stream, and no traceback."""

import doctest
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from toys import BIDDING

from wondersmith.editor.cli import commands, console

COMMAND = [
    sys.executable,
    "-c",
    "from wondersmith.editor.cli import main; raise SystemExit(main())",
]


@pytest.mark.parametrize(
    "line", ["", "bake", "check", "play base --games 0", "play base --seed x", "export base"]
)
def test_wrong_usage_is_status_2(run, line):
    result = run(line)
    assert (result.status, result.out) == (2, "")
    assert "Usage:" in result.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("play bsae", "Did you mean 'base'?"),
        ("play base --players 9", "not 9"),
        ("play base --bot randon", "Did you mean 'random'?"),
        ("play base --bot random,random,random,random", "3 seats"),
        ("play base --record .", "This is a folder"),
        ("export base --output table.json/out.json", "table.json"),
        ("new table.json/mine", "table.json"),
        ("test harbour.csv", "A pack is"),
        ("schema table.json", "table.json:1"),
        ("score harbour.wonder", "not valid JSON"),
        ("moves absent.json", "no such file"),
        ("replay table.json", "moves"),
        ("explain table.json --seat 3", "no seat 3"),
        ("format table.json", "Only .wonder"),
        ("format absent", "no such file"),
        ("play " + "x" * 300, "x" * 20),
    ],
)
def test_bad_input_is_status_1_with_its_cause(run, line, cause):
    result = run(line)
    assert (result.status, result.out) == (1, "")
    assert cause in result.err


def test_a_fault_of_our_own_is_admitted_without_a_traceback(run, monkeypatch):
    monkeypatch.delenv("WONDERSMITH_DEBUG")
    monkeypatch.setattr("wondersmith.editor.playing.words.score_sheet", lambda game: {}["oops"])
    result = run("score table.json")
    assert result.status == 1
    assert "Wondersmith itself is at fault: KeyError" in result.err


def test_progress_shows_only_once_a_run_is_long(monkeypatch, capsys):
    clock = iter([0, 0.5, 2, 3])
    with monkeypatch.context() as patch:
        patch.setattr(console.time, "monotonic", lambda: next(clock))
        with console.progress("Games", 10) as advance:
            for _ in range(3):
                advance(1)
    assert capsys.readouterr() == ("", "Games: 2 of 10, about 8 s left\n")


@pytest.fixture
def start(write):
    pack = write("bid.wonder", BIDDING.replace('"One"', '"Żółw"'))
    return lambda *flags, **variables: subprocess.Popen(
        [*COMMAND, "play", pack, "--seed", "1", *flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | variables,
        # Under `nohup` or a CI runner, an ignored SIGINT would be inherited.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def _complaints(error):
    return [line for line in error.splitlines() if not line.startswith(b"Games:")]


def test_a_reader_that_goes_away_ends_the_command_quietly(start):
    with start("--games", "10000000") as process:
        process.stdout.readline()
        process.stdout.close()
        assert _complaints(process.stderr.read()) == []
    assert process.returncode == 1


def test_ctrl_c_ends_the_command_quietly(start):
    with start("--games", "10000000") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert _complaints(process.communicate()[1]) == []
    assert process.returncode == 130


def test_a_console_without_a_letter_gets_its_code(start):
    out, error = start(PYTHONIOENCODING="cp1252").communicate()
    assert error == b""
    assert rb"\u017b" + "ó".encode("cp1252") + rb"\u0142w" in out


def test_check_loads_no_heavy_library():
    script = """
import sys
from wondersmith.editor.cli import main
assert "lark" not in sys.modules  # Ctrl-C is caught only inside main.
assert main(["check", "base"]) == 0
heavy = {"streamlit", "numpy", "jsonschema", "openpyxl", "typst", "joblib", "altair", "PIL"}
heavy |= {"wasmtime"}
assert not heavy & set(sys.modules), heavy & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr == ""


def test_the_manual_names_every_command_and_its_examples_run(run, write):
    manual = Path(__file__).parents[2] / "docs/commands.md"
    text = manual.read_text(encoding="utf-8")
    assert [c.name for c in commands.app.registered_commands if f"`{c.name}" not in text] == []
    failed, attempted = doctest.testfile(str(manual), module_relative=False)
    assert (failed, attempted > 0) == (0, True)
    table, *_ = re.findall(r"```json\n(.*?)```", text, re.DOTALL)
    write("t.json", table)
    assert len(run("moves t.json --json").value["moves"]) == 3
    shown = re.search(r"--seat 2\n(.*?)\.\.\.", text, re.DOTALL)[1]
    assert run("explain table.json --seat 2").out.startswith(shown)
