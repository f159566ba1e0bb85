"""Reads the drawings in `art/`: the icons, and the buildings that scenery is made of.

Each file holds one `<g>` per drawing. One with a `<title>` is public; the rest are its parts.
"""

import base64
import hashlib
import re
import xml.etree.ElementTree as ET
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).with_name("art")
_REFERENCE = re.compile(r'href="#([\w-]+)"')
_STYLE = re.compile(r"\.([\w-]+) \{ fill: (\S+?);? \}")


class Slot(NamedTuple):
    """Where an icon holds a number, and what stands there when it has none."""

    x: float
    y: float
    size: float
    fill: str
    blank: str = ""


@dataclass(frozen=True)
class Art:
    name: str
    markup: str
    #: The other drawings that this one is made from.
    parts: tuple[str, ...]
    meaning: str
    group: str
    #: Other names: an icon's synonyms, or the words in a piece's name that call for a building.
    also: tuple[str, ...]
    slot: Slot | None
    #: For an icon that takes a colour, the one it has when given none.
    tint: str
    #: As a share of its height.
    width: float


@cache
def _read(folder: str) -> dict[str, Art]:
    found = {}
    for path in sorted((_FOLDER / folder).glob("*.svg")):
        # Without the namespace, elements are written back as they were read.
        root = ET.fromstring(re.sub(r' xmlns="[^"]*"', "", path.read_text("utf-8")))
        fills = dict(_STYLE.findall(root.findtext("style", "")))
        for group in root.findall("g"):
            found[group.attrib["id"]] = _art(group, root.findtext("title", ""), fills)
    return found


def _art(element: ET.Element, group: str, fills: dict[str, str]) -> Art:
    body = "".join(ET.tostring(part, "unicode") for part in element if part.tag != "title")
    # Classes become attributes, so that no style sheet leaks into a page that holds a face.
    body = re.sub(r'class="([\w-]+)"', lambda match: f'fill="{fills[match[1]]}"', body)
    name, slot = element.attrib["id"], element.get("data-number", "").split()
    return Art(
        name=name,
        markup=re.sub(r">\s+", ">", f'<g id="{name}">{body}</g>'),
        parts=tuple(dict.fromkeys(_REFERENCE.findall(body))),
        meaning=element.findtext("title", ""),
        group=group,
        also=tuple(element.get("data-also", "").split()),
        slot=Slot(float(slot[0]), float(slot[1]), float(slot[2]), *slot[3:]) if slot else None,
        tint=element.get("data-tint", ""),
        width=float(element.get("data-width", 100)) / 100,
    )


#: Designers' own icons. Each is named by its content, so no two packs can disagree about a name.
_IMAGES: dict[str, Art] = {}


def add_image(png: bytes, width: float) -> Art:
    """Make a square picture an icon, of which the middle `width` is not blank."""
    name = "image-" + hashlib.sha256(png).hexdigest()[:16]
    address = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    markup = f'<image id="{name}" x="4" y="4" width="92" height="92" href="{address}"/>'
    return _IMAGES.setdefault(name, Art(name, markup, (), "", "", (), None, "", width))


def art(name: str) -> Art:
    return _read("icons").get(name) or _IMAGES.get(name) or _read("scenery")[name]


def icons() -> list[Art]:
    """The icons that a pack may name."""
    return [icon for icon in _read("icons").values() if icon.meaning]


def buildings() -> list[Art]:
    return [building for building in _read("scenery").values() if building.meaning]


@cache
def _spellings() -> dict[str, Art]:
    return {name: icon for icon in icons() for name in (*icon.also, icon.name)}


def find_icon(name: str) -> Art | None:
    """The icon of that name, forgiving letter case, separators and a plural."""
    key = re.sub(r"[\s_]+", "-", name.strip().casefold())
    known = _spellings()
    return known.get(key) or known.get(key.removesuffix("s")) or known.get(key + "s")
