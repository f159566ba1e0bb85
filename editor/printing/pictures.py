"""Loads a designer's picture, from inside the pack's folder and nowhere else."""

import hashlib
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from PIL import Image, ImageOps, UnidentifiedImageError

from wondersmith.dsl.errors import Place, WondersmithError, did_you_mean, fault
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import read_bytes

MOST_BYTES = 20_000_000
MOST_PIXELS = 50_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")

#: A file's time and size, so that a changed file is read again.
Version = tuple[int, int]


class UnusableError(Exception):
    """What is wrong with a picture, as the end of a sentence."""


@dataclass(frozen=True)
class Picture:
    """A picture that has been found sound. It is held by name, so that thousands fit in memory."""

    digest: str
    path: Path = field(compare=False)
    version: Version = field(compare=False)
    pixels: int = field(compare=False)

    def jpeg(self) -> bytes:
        with reported_at("picture", self.path.name, Place(str(self.path))):
            return _prepare(self.path, self.version, self.pixels)


def find_picture(folder: Path | None, name: str, place: Place, pixels: int) -> Picture:
    """The picture `name`, to be drawn with at most `pixels` on its longer side."""
    with reported_at("picture", name, place):
        return _checked(*locate(folder, name), pixels)


def origin(program: Program, piece: Piece, name: str) -> tuple[Path | None, Place]:
    """The folder and the line that a field's file comes from: a `change` brings its own."""
    place = piece.given.get(name, piece.place)
    owner = next((pack for pack in program.packs if place.file in pack.files), piece.pack)
    return owner.folder, place


@contextmanager
def reported_at(what: str, name: str, place: Place) -> Iterator[None]:
    """Report whatever goes wrong with a file as a fault of the line that names it."""
    try:
        yield
    except UnusableError as error:
        raise fault("picture", f"The {what} '{name}' {error}", place) from None
    except (OSError, ValueError, RuntimeError, WondersmithError):
        raise fault("picture", f"The {what} '{name}' cannot be opened.", place) from None


def locate(folder: Path | None, name: str) -> tuple[Path, Version]:
    written = PureWindowsPath(name.strip())
    outside = UnusableError("is not inside the pack's folder. Copy it there and give its name.")
    if folder is None or written.anchor or "://" in name:
        raise outside
    path = folder.joinpath(*written.parts).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise outside
    if not path.is_file():
        listed = path.parent.is_dir() and path != folder.resolve()
        nearby = [each.name for each in path.parent.iterdir() if each.is_file()] if listed else []
        raise UnusableError(f"is not in the pack's folder.{did_you_mean(path.name, nearby)}")
    status = path.stat()
    if status.st_size > MOST_BYTES:
        raise UnusableError(f"is larger than the limit of {MOST_BYTES // 1_000_000} MB.")
    return path, (status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=8192)
def _checked(path: Path, version: Version, pixels: int) -> Picture:
    digest = hashlib.sha256(_prepare(path, version, pixels)).hexdigest()
    return Picture(digest, path, version, pixels)


@lru_cache(maxsize=48)
def _prepare(path: Path, version: Version, pixels: int) -> bytes:
    """Written afresh, which also drops a photograph's date and location."""
    image = decode(read_bytes(path, MOST_BYTES), pixels)
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    encoded = io.BytesIO()
    flat.save(encoded, "JPEG", quality=90, subsampling=0)
    return encoded.getvalue()


def decode(data: bytes, pixels: int) -> Image.Image:
    """An upright RGBA image with at most `pixels` on its longer side."""
    too_many = UnusableError(f"has more than the limit of {MOST_PIXELS:,} pixels. Scale it down.")
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise too_many
            if image.mode.startswith("I"):
                image = image.point(lambda level: level / 257).convert("L")
            if image.mode in ("1", "P"):
                image = image.convert("RGBA")
            image.thumbnail((pixels, pixels))
            return ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_many from None
    except UnidentifiedImageError:
        raise UnusableError("is not a PNG, JPEG, WebP or GIF file.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise UnusableError("is damaged. Save it again from a picture editor.") from None
