"""The colours of faces, each with a shape that tells it apart without colour vision."""

import colorsys
import math
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import chain, count, product

from PIL import ImageColor

from wondersmith.editor.printing.pictures import Picture

INK = "#2b2118"
FAINT = "#75664f"
PAPER = "#fbf4e2"
SAND = "#ecdfc0"
GOLD = "#e0b654"
WHITE = "#ffffff"


def mix(colour: str, other: str, share: float) -> str:
    """`colour`, moved `share` of the way to `other`."""
    pairs = zip(ImageColor.getrgb(colour)[:3], ImageColor.getrgb(other)[:3], strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


@dataclass(frozen=True)
class Hue:
    main: str
    #: The name of a drawing, or a number once the shapes have run out.
    mark: str = ""
    #: What the designer chose for the backs of its cards: a picture, or another paint.
    back: Picture | str = ""

    @property
    def dark(self) -> str:
        """A shade that white text reads on."""
        return mix(self.main, "#1a1010", 0.62 if self.is_light else 0.42)

    @property
    def light(self) -> str:
        return mix(self.main, WHITE, 0.3)

    @property
    def pale(self) -> str:
        return mix(self.main, "#fffaf0", 0.82)

    @property
    def is_light(self) -> bool:
        red, green, blue = ImageColor.getrgb(self.main)[:3]
        return 0.299 * red + 0.587 * green + 0.114 * blue > 150

    @property
    def text(self) -> str:
        """What reads on the main colour."""
        return INK if self.is_light else WHITE


NEUTRAL = Hue("#8a7a66")
SEA = Hue("#1f8494")
BRONZE = Hue("#a8763e")

_KNOWN = {
    "brown": Hue("#8a5630", "mark-square"),
    "grey": Hue("#9ba1a6", "mark-diamond"),
    "blue": Hue("#2b78be", "mark-bar"),
    "yellow": Hue("#eeb72c", "mark-circle"),
    "red": Hue("#c2362c", "mark-saltire"),
    "green": Hue("#37904a", "mark-triangle"),
    "purple": Hue("#744a9e", "mark-star"),
    "white": Hue("#eee9dd", "mark-bust"),
    "black": Hue("#39353b", "mark-crescent"),
    "orange": Hue("#e57a22", "mark-hexagon"),
    "pink": Hue("#e583ad", "mark-heart"),
    "teal": Hue("#1d8f8a", "mark-drop"),
}
#: The shapes that `symbol:` may name. Those of the published colours come last.
MARKS = (
    *("ring", "chevron", "bowtie", "arch", "plus", "bolt", "shield", "sun", "waves", "trefoil"),
    *("leaf", "crown", "drop", "heart", "hexagon", "crescent", "bust"),
    *("square", "diamond", "bar", "circle", "saltire", "triangle", "star"),
)
#: Paints that are nearer than this, by `distance`, are taken for one another on paper.
ALIKE = 0.07


def _key(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").replace("gray", "grey").split())


def is_colour(name: str) -> bool:
    return _key(name) in _KNOWN


def paint_of(written: str) -> str | None:
    """`#rrggbb` for a colour's name or its figures, or None if it is neither."""
    key = _key(written)
    for spelling in (key, f"#{key}"):
        try:
            return _KNOWN[key].main if key in _KNOWN else mix(spelling, spelling, 0)
        except ValueError:
            continue
    return None


def distance(paint: str, other: str) -> float:
    """How different two paints look: about 1 from black to white."""
    return math.dist(_oklab(paint), _oklab(other))


@lru_cache(maxsize=1024)
def _oklab(paint: str) -> tuple[float, ...]:
    """Björn Ottosson's colour space, in which equal distances look about equally large."""

    def times(matrix: tuple[tuple[float, ...], ...], vector: list[float]) -> Iterator[float]:
        return (sum(a * b for a, b in zip(row, vector, strict=True)) for row in matrix)

    to_cones = ((0.4122, 0.5363, 0.0514), (0.2119, 0.6807, 0.1074), (0.0883, 0.2817, 0.63))
    to_lab = ((0.2105, 0.7936, -0.0041), (1.978, -2.4286, 0.4506), (0.0259, 0.7828, -0.8087))
    light = [(level / 255) ** 2.2 for level in ImageColor.getrgb(paint)[:3]]
    return tuple(times(to_lab, [math.cbrt(cone) for cone in times(to_cones, light)]))


@cache
def _spare_paints() -> list[str]:
    """Round the colour wheel in three tones, none of them garish."""
    tones = ((0.33, 0.6), (0.5, 0.5), (0.68, 0.55))
    colours = (colorsys.hls_to_rgb(step / 30, *tone) for tone in tones for step in range(30))
    return ["#" + "".join(f"{round(level * 255):02x}" for level in rgb) for rgb in colours]


@cache
def _all_paints() -> list[str]:
    levels = [f"{level:02x}" for level in range(0, 256, 32)] + ["ff"]
    return ["#" + "".join(rgb) for rgb in product(levels, repeat=3)]


class _PaintPicker:
    """Picks the paint that is least like those taken. A garish one is the last resort."""

    def __init__(self, taken: list[str]) -> None:
        self._taken = taken
        #: Each candidate's distance from the nearest paint that is taken.
        self._room = {each: _room(each, taken) for each in _spare_paints()}

    def pick(self, name: str) -> str:
        if max(self._room.values()) < ALIKE and len(self._room) == len(_spare_paints()):
            self._room |= {each: _room(each, self._taken) for each in _all_paints()}
        paint = _named_paint(name, self._taken) or max(self._room, key=self._room.__getitem__)
        self._taken.append(paint)
        self._room = {each: min(room, distance(each, paint)) for each, room in self._room.items()}
        return paint


@dataclass(frozen=True, eq=False)
class Palette:
    """The hues of one game's colours and decks, by name."""

    hues: Mapping[str, Hue] = field(default_factory=dict)

    @classmethod
    @lru_cache(maxsize=8)
    def completing(cls, *chosen: tuple[str, Hue]) -> "Palette":
        """Fill in the paints and marks that are left empty, each unlike all the others."""
        hues = {_key(name): _as_published(_key(name), hue) for name, hue in chosen}
        paints = [hue.main for hue in hues.values() if hue.main]
        marks = {hue.mark for hue in hues.values()}
        shapes = (f"mark-{name}" for name in MARKS)
        spare = (mark for mark in chain(shapes, map(str, count(1))) if mark not in marks)
        picker = _PaintPicker(paints)
        for key, hue in hues.items():
            hues[key] = replace(
                hue, main=hue.main or picker.pick(key), mark=hue.mark or next(spare)
            )
        return cls(hues)

    def hue(self, name: str, otherwise: Hue = NEUTRAL) -> Hue:
        """A name that the game does not declare is painted as it says, if it says a colour."""
        key = _key(name)
        if found := self.hues.get(key) or _KNOWN.get(key):
            return found
        paint = _named_paint(key, [])
        return Hue(paint) if paint else otherwise


def _as_published(key: str, chosen: Hue) -> Hue:
    known = _KNOWN.get(key, chosen)
    return replace(chosen, main=chosen.main or known.main, mark=chosen.mark or known.mark)


def _room(paint: str, taken: list[str]) -> float:
    return min((distance(paint, each) for each in taken), default=1)


def _named_paint(key: str, taken: list[str]) -> str:
    """The web colour of that name, toned down, unless a paint like it is taken."""
    paint = mix(key, "#808080", 0.15) if key in ImageColor.colormap else ""
    return paint if paint and _room(paint, taken) >= ALIKE else ""


#: For what is drawn with no game at hand.
STANDARD = Palette()


def hue(name: str) -> Hue:
    """With no game at hand, a colour that we do not know gets a steady paint from its name."""
    spare = _spare_paints()[zlib.crc32(_key(name).encode(errors="replace")) % 30]
    return STANDARD.hue(name, Hue(spare) if name else NEUTRAL)
