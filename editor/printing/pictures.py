"""Loads a designer's picture, from inside the pack's folder and nowhere else."""

import io
import warnings
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from PIL import Image, ImageOps, UnidentifiedImageError

from wondersmith.dsl.errors import Place, WondersmithError, did_you_mean, fault
from wondersmith.dsl.storage.files import read_bytes

MOST_BYTES = 20_000_000
MOST_PIXELS = 50_000_000
# SVG is left out: it could refer to other files.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


class _UnusableError(Exception):
    """What is wrong with a picture, as the end of a sentence."""


def load_picture(folder: Path | None, name: str, place: Place, pixels: int) -> bytes:
    """The picture `name` as JPEG, with at most `pixels` on its longer side."""
    try:
        path = _locate(folder, name)
        status = path.stat()
        return _prepare(path, (status.st_mtime_ns, status.st_size), pixels)
    except _UnusableError as error:
        raise fault("picture", f"The picture '{name}' {error}", place) from None
    except (OSError, ValueError, RuntimeError, WondersmithError):
        raise fault("picture", f"The picture '{name}' cannot be opened.", place) from None


def _locate(folder: Path | None, name: str) -> Path:
    written = PureWindowsPath(name.strip())
    outside = _UnusableError("is not inside the pack's folder. Copy it there and give its name.")
    if folder is None or written.anchor or "://" in name:
        raise outside
    path = folder.joinpath(*written.parts).resolve()
    if not path.is_relative_to(folder.resolve()):
        raise outside
    if not path.is_file():
        listed = path.parent.is_dir() and path != folder.resolve()
        nearby = [each.name for each in path.parent.iterdir() if each.is_file()] if listed else []
        raise _UnusableError(f"is not in the pack's folder.{did_you_mean(path.name, nearby)}")
    return path


@lru_cache(maxsize=256)
def _prepare(path: Path, version: tuple[int, int], pixels: int) -> bytes:
    """`version` is the file's time and size, so that a changed file is read again."""
    if version[1] > MOST_BYTES:
        raise _UnusableError(f"is larger than the limit of {MOST_BYTES // 1_000_000} MB.")
    data = read_bytes(path, MOST_BYTES)
    too_many = _UnusableError(f"has more than the limit of {MOST_PIXELS:,} pixels. Scale it down.")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if image.width * image.height > MOST_PIXELS:
                raise too_many
            return _flattened(image, pixels)
    except Image.DecompressionBombError:
        raise too_many from None
    except UnidentifiedImageError:
        raise _UnusableError("is not a PNG, JPEG, WebP or GIF file.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise _UnusableError("is damaged. Save it again from a picture editor.") from None


def _flattened(image: Image.Image, pixels: int) -> bytes:
    """Written afresh, which also drops a photograph's date and location."""
    if image.mode.startswith("I"):
        image = image.point(lambda level: level / 257).convert("L")
    if image.mode in ("1", "P"):
        image = image.convert("RGBA")
    image.thumbnail((pixels, pixels))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    encoded = io.BytesIO()
    flat.save(encoded, "JPEG", quality=90, subsampling=0)
    return encoded.getvalue()
