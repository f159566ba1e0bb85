"""Paints a person, for a card that stands for one. The same name always gives the same person."""

import random
import re
from collections.abc import Collection

from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.palette import GOLD, mix

_DECKS_OF_PEOPLE = re.compile(
    r"leader|advis[eo]r|hero|\bgod|ruler|\bking|queen|general|noble|people|character|patron", re.I
)
_SKINS = ("#f0cfa8", "#e2b487", "#cc9768", "#a9734a", "#875737")
_HAIRS = ("#2b2118", "#4a3020", "#6b4a2c", "#8f5226")
_GREY = "#c9c4bb"
_CLOTHS = ("#b23a30", "#2f6ea8", "#6d4596", "#2f7d55", "#c07a1e", "#1f7f86")
# A guess from how ancient names end. A designer who minds gives the card a `picture`.
_WOMANS_NAME = re.compile(r"(a|e|is|ti|ut|pho|rgo|queen|ess)$")
_WARLIKE = {"shield", "victory", "defeat", "sword", "pass-defeat", "pair"}
_LEARNED = {"science", "compass", "gear", "tablet", "set", "majority", "change-symbol"}
# The figure is about this tall in its own units.
_TALL = 92


def is_person(deck: str) -> bool:
    return bool(_DECKS_OF_PEOPLE.search(deck))


def paint(canvas: Canvas, box: Box, stage: Box, name: str, icons: Collection[str]) -> None:
    """Fill `box` with an alcove, and stand in `stage` somebody dressed to suit these icons."""
    chance = random.Random(name.encode(errors="replace"))
    skin, hair, cloth = (chance.choice(each) for each in (_SKINS, _HAIRS, _CLOTHS))
    woman = bool(_WOMANS_NAME.search(name.casefold()))
    warlike, learned = (not each.isdisjoint(icons) for each in (_WARLIKE, _LEARNED))
    hair = _GREY if learned and not woman else hair
    headwear = chance.choice(("diadem", "band", "crown") if woman else ("crown", "wreath", "band"))
    layers = [
        ("tresses" if woman else "", hair),
        ("armour" if warlike else "robe", cloth),
        ("head", skin),
        ("beard" if not woman and (learned or chance.random() < 0.45) else "", hair),
        ("parting" if woman else "curls", hair),
        ("helmet" if warlike else "wreath" if learned else headwear, cloth),
    ]
    x, scale = stage.centre[0], stage.height / _TALL
    with canvas.clipped(box):
        _alcove(canvas, box, stage, chance.choice([each for each in _CLOTHS if each != cloth]))
        for part, colour in layers:
            if part:
                canvas.stamp(f"p-{part}", x, stage.bottom, scale, color=colour)


def _alcove(canvas: Canvas, box: Box, stage: Box, tint: str) -> None:
    canvas.rect(box, canvas.gradient("#e9dcc0", "#cdb991"))
    x, radius = stage.centre[0], stage.height * 0.47
    for side in (-1, 1):
        column = Box(x + side * (radius + 5.5) - 2.4, box.y, 4.8, box.height)
        canvas.rect(column, "#fbf3e0")
        for flute in column.inset(0.6, 0).columns(3, 0.9):
            canvas.rect(flute, "#e2d0ae")
    arch = ("M", x - radius, box.bottom, "V", stage.y + radius, "a", radius, radius, 0, 0, 1)
    depth = canvas.gradient(mix(tint, "#1a1010", 0.35), mix(tint, "#fdeec2", 0.55))
    canvas.path(*arch, 2 * radius, 0, "V", box.bottom, fill=depth, stroke=GOLD, stroke_width=0.7)
