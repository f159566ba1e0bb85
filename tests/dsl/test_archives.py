"""A pack as a zip."""

import io
import struct
import zipfile

import pytest
from PIL import Image

from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.loader import inspect, load
from wondersmith.dsl.storage import archives
from wondersmith.editor import printing
from wondersmith.editor.workspace.packs import prepare

HEADER = 'pack "Mine"\n  uses: base\n'
WELL = 'card "Well"\n  age: 1\n  colour: blue\n  picture: "art/wéll.png"\n'


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def zipped(*references):
    program = load(*references)
    return archives.zipped(program, program.targets[-1])


@pytest.fixture
def mine(tmp_path):
    folder = tmp_path / "my pack"
    (folder / "art").mkdir(parents=True)
    (folder / "pack.wonder").write_text(f"# Mine.\n{HEADER}\n{WELL}", "utf-8")
    (folder / "LICENSE.txt").write_text("Free to all.")
    (folder / "diary.txt").write_text("Private.")
    Image.new("RGB", (8, 8), "red").save(folder / "art" / "wéll.png")
    return folder


def test_a_zip_holds_the_pack_its_pictures_and_its_licence(mine, tmp_path):
    (path := tmp_path / "sent.zip").write_bytes(zipped(mine))
    names = ["Mine/pack.wonder", "Mine/art/wéll.png", "Mine/LICENSE.txt"]
    assert zipfile.ZipFile(path).namelist() == names
    here, there = load(mine), load(path)
    face = printing.draw(there, there.piece("Well"))
    assert "data:image/jpeg" in face.svg
    assert face == printing.draw(here, here.piece("Well"))
    assert zipfile.ZipFile(io.BytesIO(zipped(path))).namelist() == names


def test_the_packs_that_it_uses_travel_with_it(mine, tmp_path):
    (extra := tmp_path / "extra.wonder").write_text('pack "Extra"\n  uses: "Mine"\n')
    (path := tmp_path / "sent.zip").write_bytes(zipped(mine, extra))
    assert [pack.name for pack in load(path).targets] == ["Mine", "Extra"]


def test_a_built_in_pack_travels_whole(tmp_path):
    (path := tmp_path / "sent.zip").write_bytes(zipped("armada"))
    assert load(path).fingerprints() == load("armada").fingerprints()


@pytest.mark.parametrize("picture", ["../secret.png", "link.png", "missing.png"])
def test_no_picture_travels_from_outside_the_folder(mine, picture):
    (mine.parent / "secret.png").write_text("Secret.")
    (mine / "link.png").symlink_to(mine.parent / "secret.png")
    (mine / "pack.wonder").write_text(HEADER + WELL.replace("art/wéll.png", picture))
    with pytest.raises(WondersmithError, match=r"pack.wonder:6.*cannot travel"):
        zipped(mine)


def test_a_fault_names_the_file_inside_the_zip(tmp_path):
    files = {"mine\\a.wonder": HEADER + "crad", "__MACOSX/mine/._a.wonder": b"\0\5\0"}
    (path := tmp_path / "sent.ZIP").write_bytes(zip_of(files))
    [error] = inspect([path]).errors
    assert error.place[:2] == (str(path / "a.wonder"), 3)


def test_the_editor_unpacks_a_zip_and_never_over_other_work(tmp_path):
    (path := tmp_path / "sent.zip").write_bytes(zip_of({"pack.wonder": HEADER}))
    assert prepare(str(path)) == prepare(str(path)) == str(tmp_path / "sent")
    (tmp_path / "sent" / "pack.wonder").write_text("# My work.")
    assert prepare(str(path)) == str(tmp_path / "sent-2")
    assert (tmp_path / "sent" / "pack.wonder").read_text() == "# My work."


def test_a_newer_zip_that_only_lacks_a_file_gets_a_folder_of_its_own(tmp_path):
    path = tmp_path / "sent.zip"
    path.write_bytes(zip_of({"pack.wonder": HEADER, "old.wonder": "# Dropped later."}))
    prepare(str(path))
    path.write_bytes(zip_of({"pack.wonder": HEADER}))
    assert prepare(str(path)) == str(tmp_path / "sent-2")
    assert not (tmp_path / "sent-2/old.wonder").exists()


def link():
    entry = zipfile.ZipInfo("art")
    entry.external_attr = 0o120777 << 16
    return entry


def understated():
    """A large entry that claims to be small."""
    size = struct.pack("<I", 5_000_000)
    return zip_of({"pack.wonder": " " * 5_000_000}).replace(size, struct.pack("<I", 10))


def with_pack(files):
    return zip_of({"pack.wonder": HEADER, **files})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: with_pack({"../out.wonder": ""}), "leads out"),
        (lambda: with_pack({"a\\..\\..\\out.wonder": ""}), "leads out"),
        (lambda: with_pack({"/out.wonder": ""}), "leads out"),
        (lambda: with_pack({"C:out.wonder": ""}), "leads out"),
        (lambda: with_pack({link(): ".."}), "is a link"),
        (lambda: with_pack({"a.png:stream": ""}), "not a safe name"),
        (lambda: with_pack({"PACK.wonder": ""}), "Two files"),
        (lambda: with_pack({"art": "", "art/a.png": ""}), "cannot be unpacked"),
        (lambda: with_pack({"a.png": bytes(archives.MOST_BYTES)}), "unpacks to more"),
        (lambda: with_pack({f"{n}": "" for n in range(archives.MOST_ENTRIES)}), "5,000 files"),
        (lambda: with_pack({"a.wonder": " " * 2_000_001}), "past the limit"),
        (lambda: with_pack({f"{n}.wonder": " " * 1_900_000 for n in range(3)}), "4,000,000 bytes"),
        (lambda: with_pack({})[:-30], "damaged"),
        (understated, "damaged"),
        (lambda: zip_of({"pack.wonder": HEADER}, zipfile.ZIP_BZIP2), "unusual way"),
        (lambda: zip_of({"notes.txt": ""}), "no .wonder file"),
        (lambda: zip_of({}), "no .wonder file"),
    ],
)
def test_a_bad_zip_is_refused_and_leaves_nothing(tmp_path, make, cause):
    (folder := tmp_path / "downloads").mkdir()
    (path := folder / "sent.zip").write_bytes(make())
    [error] = inspect([path]).errors
    assert cause in error.message
    with pytest.raises(WondersmithError, match=cause):
        prepare(str(path))
    assert sorted(tmp_path.rglob("*")) == [folder, path]


def test_a_newer_zip_that_only_lacks_a_file_gets_a_new_folder(tmp_path):
    older = archives.Archive.read(zip_of({"pack.wonder": HEADER, "well.wonder": WELL}), "a.zip")
    newer = archives.Archive.read(zip_of({"pack.wonder": HEADER}), "a.zip")
    assert [each.unpack(tmp_path).name for each in (older, older, newer)] == ["a", "a", "a-2"]


def test_a_zip_for_tabletop_simulator_is_not_a_pack():
    with pytest.raises(WondersmithError, match="not a pack"):
        archives.Archive.read(zip_of({"Mine.json": '{"SaveName": "My pack"}'}), "tts.zip")
