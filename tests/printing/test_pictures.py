"""Pictures come from inside the pack's folder, and a faulty one is named with its cause."""

import io

import pytest
from PIL import Image

from wondersmith.dsl.errors import Place, WondersmithError
from wondersmith.editor.printing import pictures

PLACE = Place("pack.wonder", 7)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pack" / "my art").mkdir(parents=True)
    Image.new("RGB", (40, 20), "red").save(tmp_path / "pack" / "my art" / "żagiel.png")
    Image.new("RGB", (40, 20), "red").save(tmp_path / "outside.png")
    return tmp_path / "pack"


def load(folder, name, pixels=1000):
    return Image.open(io.BytesIO(pictures.find_picture(folder, name, PLACE, pixels).jpeg()))


def refusal(folder, name):
    with pytest.raises(WondersmithError) as caught:
        load(folder, name)
    [diagnostic] = caught.value.diagnostics
    assert diagnostic.place == PLACE
    assert name in diagnostic.message
    return diagnostic.message


@pytest.mark.parametrize("name", ["my art/żagiel.png", "my art\\żagiel.png", "./my art/żagiel.png"])
def test_a_path_is_read_as_either_system_writes_it(folder, name):
    assert load(folder, name).size == (40, 20)


@pytest.mark.parametrize(
    "name", ["../outside.png", "..\\outside.png", "C:\\outside.png", "link.png"]
)
def test_nothing_outside_the_folder_is_read(folder, name):
    (folder / "link.png").symlink_to(folder.parent / "outside.png")
    assert "not inside the pack's folder" in refusal(folder, name)


def test_an_absolute_path_is_refused(folder):
    assert "not inside the pack's folder" in refusal(folder, str(folder.parent / "outside.png"))


def test_a_misspelt_name_gets_the_nearest(folder):
    assert "Did you mean 'żagiel.png'?" in refusal(folder, "my art/zagiel.png")


@pytest.mark.parametrize("content", [b"", b"words", b'<svg xmlns="http://www.w3.org/2000/svg"/>'])
def test_other_files_are_not_pictures(folder, content):
    (folder / "a.png").write_bytes(content)
    assert "not a PNG, JPEG, WebP or GIF" in refusal(folder, "a.png")


def test_half_a_file_is_damaged(folder):
    Image.effect_noise((80, 80), 50).save(folder / "a.png")
    (folder / "a.png").write_bytes((folder / "a.png").read_bytes()[:900])
    assert "damaged" in refusal(folder, "a.png")


def test_limits_are_stated(folder):
    Image.new("1", (8000, 7000)).save(folder / "wide.png")
    assert "50,000,000 pixels" in refusal(folder, "wide.png")
    with (folder / "heavy.png").open("wb") as file:
        file.truncate(20_000_001)
    assert "20 MB" in refusal(folder, "heavy.png")


def test_a_photograph_is_set_upright_reduced_and_stripped(folder):
    exif = Image.Exif()
    exif[0x0112] = 6  # Held on its side.
    Image.new("RGB", (400, 200)).save(folder / "a.jpg", exif=exif)
    picture = load(folder, "a.jpg", 100)
    assert (picture.size, dict(picture.getexif())) == ((50, 100), {})


@pytest.mark.parametrize(
    ("mode", "fill", "file", "level"),
    [
        ("RGBA", (0, 0, 0, 0), "a.png", 255),
        ("I;16", 32896, "a.png", 128),
        ("CMYK", (0, 0, 0, 0), "a.jpg", 255),
        ("L", 90, "a.gif", 90),
        ("RGB", (40, 40, 40), "a.webp", 40),
    ],
)
def test_every_kind_of_pixel_keeps_its_shade(folder, mode, fill, file, level):
    Image.new(mode, (8, 8), fill).save(folder / file)
    assert load(folder, file).getpixel((4, 4)) == pytest.approx((level,) * 3, abs=3)


def test_a_changed_file_is_read_again(folder):
    for side in (10, 300):
        Image.new("RGB", (side, side)).save(folder / "a.png")
        assert load(folder, "a.png").width == side
