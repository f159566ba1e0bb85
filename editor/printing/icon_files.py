"""Makes an icon of a designer's SVG or PNG file.

Only its pixels are kept. No markup of a stranger's reaches a page, so none can run or fetch.
"""

import io
import re
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps

from wondersmith.dsl.errors import Place
from wondersmith.dsl.storage.files import read_bytes
from wondersmith.editor.printing import artwork, pictures
from wondersmith.editor.printing.pictures import UnusableError
from wondersmith.editor.printing.text_layout import FONTS

SUFFIXES = (".svg", ".png")
MOST_SVG_BYTES = 1_000_000
MOST_SECONDS = 20
# 400 dpi at the largest size that an icon is printed.
_PIXELS = 400
_INSIDE_THE_FILE = re.compile(r"#[^/\\]*|data:image/(png|jpe?g|gif|webp);base64,[\w\s+/=%]*")
# A few lines of SVG can ask for endless work, so it is drawn by a process that can be stopped.
_RENDERER = f"""
import sys, typst
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
page = b"#set page(width: {_PIXELS}pt, height: {_PIXELS}pt, margin: 0pt, fill: none);"
image = b'#image("icon.svg", width: 100%, height: 100%, fit: "contain")'
files = {{"main.typ": page + image, "icon.svg": sys.stdin.buffer.read()}}
fonts = {{"font_paths": sys.argv[1:], "ignore_system_fonts": True}}
sys.stdout.buffer.write(typst.compile(files, format="png", ppi=72, **fonts))
"""


def is_file_name(name: str) -> bool:
    return name.strip().lower().endswith(SUFFIXES)


def load_icon(folder: Path | None, name: str, place: Place) -> artwork.Art:
    """The icon in the pack's file `name`. Raises WondersmithError."""
    with pictures.reported_at("icon", name, place):
        icon = _load(*pictures.locate(folder, name))
        if isinstance(icon, str):
            raise UnusableError(icon)
        return icon


def icon_from(name: str, data: bytes) -> artwork.Art:
    """The icon in a file that is not yet saved. Raises WondersmithError."""
    with pictures.reported_at("icon", name, Place("")):
        return _icon(name, data)


@lru_cache(maxsize=1024)
def _load(path: Path, version: pictures.Version) -> artwork.Art | str:
    """The icon, or what is wrong with it: a slow refusal too is worth remembering."""
    try:
        return _icon(path.name, read_bytes(path, pictures.MOST_BYTES))
    except UnusableError as error:
        return str(error)


def _icon(name: str, data: bytes) -> artwork.Art:
    drawn = _render(_self_contained(data)) if name.lower().endswith(".svg") else data
    image = pictures.decode(drawn, _PIXELS)
    inked = image.getchannel("A").getbbox()
    if inked is None:
        raise UnusableError("is blank. Pictures that it only links to are left out: embed them.")
    image = image.crop(inked)
    side = max(image.size)
    square = ImageOps.pad(image, (side, side), Image.Resampling.LANCZOS, (0, 0, 0, 0))
    square.info.clear()
    encoded = io.BytesIO()
    square.save(encoded, "PNG")
    return artwork.add_image(encoded.getvalue(), image.width / side)


def _self_contained(data: bytes) -> bytes:
    """The SVG without its links to other files."""
    if len(data) > MOST_SVG_BYTES:
        raise UnusableError(f"is larger than the limit of {MOST_SVG_BYTES // 1_000_000} MB.")
    try:
        root = ET.fromstring(data.lstrip())
        for element in root.iter():
            element.attrib = {
                name: value
                for name, value in element.attrib.items()
                if not name.endswith("href") or _INSIDE_THE_FILE.fullmatch(value)
            }
        if root.tag == "svg":
            root.set("xmlns", "http://www.w3.org/2000/svg")
        return bytes(ET.tostring(root, "utf-8"))
    except (ET.ParseError, LookupError, RecursionError):
        raise UnusableError("is not a sound SVG file. Save it again as plain SVG.") from None


def _render(svg: bytes) -> bytes:
    command = [sys.executable, "-P", "-c", _RENDERER, str(FONTS)]
    try:
        # Typst reads only inside its working folder, so no link can find a file.
        with tempfile.TemporaryDirectory() as empty:
            done = subprocess.run(
                command, input=svg, capture_output=True, timeout=MOST_SECONDS, cwd=empty
            )
    except subprocess.TimeoutExpired:
        raise UnusableError(f"takes over {MOST_SECONDS} seconds to draw. Simplify it.") from None
    if done.returncode:
        raise UnusableError("cannot be drawn. Save it again as plain SVG, or as PNG.")
    return done.stdout
