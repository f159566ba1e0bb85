"""Files as other programs and systems leave them, and disks that refuse."""

import errno
import io
import json
import os
import sys
import zipfile
from pathlib import Path

import pytest

from wondersmith.dsl.loader import inspect, load
from wondersmith.dsl.storage import archives, files
from wondersmith.editor.cli import console

CARD = 'card "{}"\n  age: 1\n  colour: blue\n  points 2\n'


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Świątynia", "cp1250"),
        ("Fundição", "cp1252"),
        ("Лесопилка", "cp1251"),
        *[("Świątynia", each) for each in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")],
    ],
)
def test_a_pack_reads_and_formats_in_any_encoding(run, name, encoding):
    (path := Path("mine.wonder")).write_bytes(CARD.format(name).encode(encoding))
    assert run("format mine.wonder").status == 0
    assert path.read_text("utf-8") == CARD.format(name)


def test_a_letter_far_down_a_file_decides_its_encoding():
    text = "# A comment.\n" * 30_000 + CARD.format("Świątynia")
    assert files.decode(text.encode(), "") == text


def test_format_keeps_windows_line_ends(run):
    tidy = CARD.format("Well").replace("\n", "\r\n").encode()
    (path := Path("mine.wonder")).write_bytes(tidy.replace(b": ", b":   "))
    assert (run("format mine.wonder").status, path.read_bytes()) == (0, tidy)
    assert run("format mine.wonder --check").status == 0


def test_format_leaves_a_read_only_file_and_goes_on(run, write):
    untidy = CARD.format("Well").replace(": ", ":   ")
    locked, other = write("a/one.wonder", untidy), write("b/two.wonder", untidy)
    locked.chmod(0o444)
    done = run("format a b")
    assert (done.status, locked.read_text(), other.read_text()) == (1, untidy, CARD.format("Well"))
    assert done.err.startswith("a/one.wonder: error: The file is read-only.")


@pytest.mark.parametrize(
    ("step", "code", "cause"),
    [("fsync", errno.ENOSPC, "No space"), ("replace", errno.EACCES, "open in another program")],
)
def test_two_files_are_written_together_or_not_at_all(tmp_path, monkeypatch, step, code, cause):
    first, second = tmp_path / "first", tmp_path / "second"
    files.write_together({first: "old", second: "old"})
    real, failing_call = getattr(os, step), iter(range(3 if step == "fsync" else 2, -9, -1))

    def failing(*arguments):
        if next(failing_call) == 1:
            raise OSError(code, os.strerror(code))
        return real(*arguments)

    monkeypatch.setattr(os, step, failing)
    with pytest.raises(OSError, match=cause) as caught:
        files.write_together({first: "new", second: "new"})
    assert caught.value.filename == str(second)
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {"first": "old", "second": "old"}


def test_other_json_and_hidden_files_are_no_part_of_a_pack(run, write):
    write("mine/cards.wonder", CARD.format("Well"))
    write("mine/schema.json", run("schema base").out)
    write("mine/exported.json", {"pack": "Mine", "output": "mine.zip"})
    write("mine/tts.json", {"SaveName": "My pack", "ObjectStates": ["x" * 3_000_000]})
    for hidden in ("._cards.wonder", "__MACOSX/cards.wonder", "~$cards.wonder"):
        write(f"mine/{hidden}", "\0(")
    assert list(load("mine").targets[-1].files) == ["mine/cards.wonder"]


@pytest.mark.parametrize(
    "text", ['{"pack": "Mine", "piecse": []}', '{"pack": "Mine",', '{"pack": 3}']
)
def test_a_faulty_json_pack_in_a_folder_is_still_reported(write, text):
    path = write("mine/pack.json", text)
    write("mine/cards.wonder", CARD.format("Well"))
    assert [error.place.file for error in inspect([path.parent]).errors] == [str(path)]


def test_a_whole_number_may_have_a_decimal_point(write):
    path = write("pack.json", json.dumps({"pack": "Mine", "uses": ["base"], "players": [3.0]}))
    assert list(load(path).playable_counts) == [3]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("portão.png", "cp850"), ("Świątynia.png", "cp852"), ("portão.png", "utf-8")],
)
def test_names_in_a_zip_that_does_not_say_their_encoding(name, encoding):
    packed, stand_in = io.BytesIO(), "x" * len(name.encode(encoding))
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(f"My pack/art/{stand_in}", "")
        archive.writestr("My pack/pack.wonder", "")
    data = packed.getvalue().replace(stand_in.encode(), name.encode(encoding))
    assert f"My pack/art/{name}" in archives.members(data, "mine.zip")


def test_no_folder_is_named_after_a_windows_device(write, tmp_path):
    program = load(write("mine.wonder", 'pack "Aux"\n  uses: base\n'))
    archive = archives.Archive.read(archives.zipped(program, program.targets[-1]), "aux.zip")
    assert archive.unpack(tmp_path).name == "Aux_"


def test_redirected_output_is_utf_8(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    console.prepare()
    console.say("Świątynia")
    assert sys.stdout.buffer.getvalue() == "Świątynia\n".encode()


def test_a_command_to_paste_into_cmd_has_double_quotation_marks(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert console.shell_word("my pack") == '"my pack"'
