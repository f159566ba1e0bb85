"""Paints a landscape for a piece that has no picture. The same name always gives the same view."""

import math
import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from wondersmith.editor.printing.artwork import Art, buildings
from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.palette import mix


class Light(NamedTuple):
    sky: tuple[str, str, str]
    sun: str
    hills: str
    land: str
    sea: str
    stars: bool = False


MORNING = Light(("#8fc6dd", "#d9e9dc", "#fdeec2"), "#fffbe3", "#6f9db0", "#a9bd68", "#4ba3c3")
NOON = Light(("#4f9fd6", "#9bd0ea", "#e6f3ee"), "#ffffff", "#5c8bab", "#bdb965", "#2d8cbb")
EVENING = Light(("#6a5a9c", "#e58f7c", "#fcd590"), "#fff0c0", "#75587f", "#a39a55", "#4f7fa8")
NIGHT = Light(("#141c40", "#2d3f75", "#6f77a5"), "#f6f1d8", "#232c55", "#4d6658", "#233f6e", True)

#: The day wears on from Age to Age.
LIGHTS = {0: NOON, 1: MORNING, 2: NOON, 3: EVENING}

_TREES = ("a-cypress", "a-cypress", "a-tree", "a-palm")
_DESERT = {"a-pyramids", "a-caravan", "a-obelisk", "a-reeds", "a-gardens"}
_DESERT |= {"a-colossi", "a-facade", "a-ziggurat"}
# Buildings are drawn about this tall and wide, in their own units.
_TALL, _WIDE = 84, 116


def building_for(name: str, hints: Sequence[str]) -> Art:
    """The building that a word of the name calls for, or else one that suits the first hint."""
    # "Sea" only says where: a Sea Wall is a wall.
    words = sorted(re.findall(r"\w+", name.casefold()), key="sea".__eq__)
    first = ["island"] if "island" in hints else []
    for word in (*first, *words, *hints, "blue"):
        if suited := [building for building in buildings() if word in building.also]:
            return suited[int(_seeded_random(name).random() * len(suited))]
    raise AssertionError("the art has no building for 'blue'")


def _seeded_random(name: str) -> random.Random:
    return random.Random(name.encode(errors="replace"))


def paint(
    canvas: Canvas,
    box: Box,
    stage: Box,
    name: str,
    hints: Sequence[str],
    light: Light,
    accent: str,
) -> None:
    """Fill `box` with a landscape whose building stands in `stage`, a part left uncovered."""
    chance = _seeded_random(name)
    building = building_for(name, hints)
    afloat = not {"sea", "island"}.isdisjoint(building.also)
    scale = min(stage.height * 0.84 / _TALL, stage.width / _WIDE)
    x, ground = stage.centre[0], stage.bottom - stage.height * 0.13
    horizon = ground - 19 * scale
    # Half of the views are mirrored, about the middle of the stage, for variety.
    mirror = f"matrix(-1 0 0 1 {2 * x:g} 0)" if len(name) % 2 else "scale(1)"
    shown, reach = box, max(x - box.x, box.right - x)
    box = Box(x - reach, box.y, 2 * reach, box.height)
    with canvas.clipped(shown), canvas.group(color=accent, transform=mirror):
        _sky(canvas, box, horizon, stage, scale, light, chance)
        for depth, height in ((0.62, 30), (0.3, 17)):
            tone = mix(light.hills, light.sky[2], depth)
            _ridge(canvas, box, horizon, height * scale * (0.6 if afloat else 1), tone, chance)
        _sea(canvas, box, horizon, scale, light, chance)
        if afloat:
            canvas.stamp(building.name, x, ground, scale)
        else:
            _land(canvas, box, (x, ground), scale, building.name, light, chance)


def _sky(
    canvas: Canvas,
    box: Box,
    horizon: float,
    stage: Box,
    scale: float,
    light: Light,
    chance: random.Random,
) -> None:
    canvas.rect(box._replace(height=horizon - box.y + 0.2), canvas.gradient(*light.sky))
    if light.stars:
        for _ in range(int(box.width / 3)):
            spot = chance.uniform(box.x, box.right), chance.uniform(box.y, horizon)
            canvas.circle(*spot, chance.uniform(0.12, 0.34), light.sun)
    side = -1 if chance.random() < 0.4 else 1
    x = stage.centre[0] + side * chance.uniform(30, 48) * scale
    y = horizon - chance.uniform(30, 46) * scale
    for radius, opacity in ((24, 0.12), (15, 0.2), (8, 1)):
        canvas.circle(x, y, radius * scale, light.sun, fill_opacity=opacity)
    for strip in box.columns(max(2, round(box.width / scale / 60))):
        spot = chance.uniform(strip.x, strip.right), horizon - chance.uniform(26, 56) * scale
        opacity = 0.14 if light.stars else chance.uniform(0.4, 0.75)
        canvas.stamp("a-cloud", *spot, scale * chance.uniform(0.6, 1.1), fill_opacity=opacity)


def _ridge(
    canvas: Canvas, box: Box, base: float, height: float, tone: str, chance: random.Random
) -> None:
    steps: list[str | float] = ["M", box.x, base + 0.2]
    phase, x = chance.uniform(0, math.tau), box.x
    while x < box.right + height:
        swell = 0.55 + 0.35 * math.sin(phase + x / height * 1.3)
        steps += ["L", x, base - height * (swell + chance.uniform(-0.14, 0.14))]
        x += height * chance.uniform(0.25, 0.6)
    canvas.path(*steps, "V", base + 0.2, "Z", fill=tone)


def _sea(
    canvas: Canvas, box: Box, horizon: float, scale: float, light: Light, chance: random.Random
) -> None:
    shallows = mix(light.sea, light.sky[2], 0.45)
    water = box.split(horizon - box.y)[1]
    canvas.rect(water, canvas.gradient(shallows, light.sea, mix(light.sea, "#0c2140", 0.35)))
    ripples: list[str | float] = []
    for _ in range(int(box.width / scale / 7)):
        spot = chance.uniform(box.x, box.right), chance.uniform(horizon + scale, box.bottom)
        ripples += ["M", *spot, "h", chance.uniform(3, 9) * scale]
    canvas.path(*ripples, stroke=light.sun, stroke_width=0.6 * scale, stroke_opacity=0.45)
    for strip in box.columns(max(2, round(box.width / scale / 90))):
        x = chance.uniform(strip.x, strip.right)
        canvas.stamp("a-sail", x, horizon + 4 * scale, scale * chance.uniform(0.3, 0.5))


def _land(
    canvas: Canvas,
    box: Box,
    spot: tuple[float, float],
    scale: float,
    building: str,
    light: Light,
    chance: random.Random,
) -> None:
    x, ground = spot
    desert = building in _DESERT
    soil = mix(light.land, "#8a7d78" if light.stars else "#ecc583", 0.8 if desert else 0)
    left, right = (ground - scale * rise for rise in chance.choice(((24, 4), (4, 24))))
    middle = ground - 13 * scale
    slope = ("C", x - box.width / 4, left, x - 30 * scale, middle, x, middle)
    onward = ("S", x + box.width / 4, right, box.right, right)
    close = ("V", box.bottom, "H", box.x, "Z")
    far = mix(soil, light.hills, 0.3)
    canvas.path("M", box.x, left, *slope, *onward, *close, fill=far)
    near = box.split(ground - 3 * scale - box.y)[1]
    canvas.rect(near, canvas.gradient(soil, mix(soil, "#3d4a26", 0.35)))

    # Trees and houses thin out away from the building, as far as the box reaches.
    tree = "a-palm" if desert else chance.choice(_TREES)
    for side in (-1, 1):
        away = chance.uniform(52, 60)
        while box.x - 5 < (at := x + side * away * scale) < box.right + 5:
            prop = chance.choice((tree, tree, tree, "a-house", "a-bush"))
            canvas.stamp(prop, at, ground - 2 * scale, scale * chance.uniform(0.6, 1.05))
            away += chance.uniform(7, 8 + away / 7)
    road = mix(soil, "#f7e6bb", 0.25 if light.stars else 0.6)
    bend, depth = chance.uniform(-25, 25) * scale, box.bottom - ground
    canvas.path(
        *("M", x - 7 * scale, ground, "h", 14 * scale),
        *("l", bend + depth, depth, "h", -14 * scale - 2 * depth, "Z"),
        fill=road,
    )
    shadow = {"cx": x + 4 * scale, "cy": ground, "rx": 54 * scale, "ry": 2.6 * scale}
    canvas.shape("ellipse", **shadow, fill="#2b2118", fill_opacity=0.18)
    canvas.stamp(building, x, ground, scale)
    for side in (-1, 1):
        at = x + side * chance.uniform(8, 34) * scale
        canvas.stamp("a-walker", at, ground + chance.uniform(3, 7) * scale, scale)
        at = x + side * chance.uniform(44, 62) * scale
        canvas.stamp("a-bush", at, ground + chance.uniform(8, 12) * scale, scale * 1.1)
