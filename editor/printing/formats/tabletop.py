"""Writes deck sheets and a saved object for Tabletop Simulator."""

import io
import json
import math
import zlib
from collections.abc import Sequence
from typing import Any

from PIL import Image, ImageColor

from wondersmith.dsl.text.messages import say, say_name
from wondersmith.editor.printing.booklet.document import Booklet
from wondersmith.editor.printing.canvas import Box, Drawing
from wondersmith.editor.printing.face import Face
from wondersmith.editor.printing.formats import booklet_pages, tabletop_setup
from wondersmith.editor.printing.formats.job import Job
from wondersmith.editor.printing.formats.render import to_png
from wondersmith.editor.printing.layouts import CARD, back, die, size_of, two_sided
from wondersmith.editor.printing.text_layout import printable

# The game allows 10 x 7 in 4096 pixels, but fewer to a sheet are sharper and take less memory.
_COLUMNS, _ROWS = 7, 3
_PIXELS_PER_MM = 9
# A card of scale 1 is about this many of the table's units tall, and a tile 2.
_CARD_UNITS = 3.06

GameObject = dict[str, Any]


def write(job: Job) -> None:
    saved_object = job.file_name(job.title, ".json")
    saved = job.files.path(saved_object)
    builder = _ObjectBuilder(job, tabletop_setup.base_address(job.options.base_url, job.title))
    if not job.options.base_url.strip():
        job.warn("base-url", tabletop_setup.advice(builder.base))
    decks: dict[str, list[Face]] = {}
    small, tiles = [], []
    supplies = [face for face in job.extras if face.layout != "aid"]
    for face, other in two_sided(face for face in job.copies() if face not in supplies):
        if face.layout == "die" and len(face.parts) == 6:
            small.append(builder.die(face))
        elif size_of(face, job.look()) == CARD:
            decks.setdefault(back.label(face), []).extend(filter(None, (face, other)))
        else:
            tiles.append(builder.tile(face, other))
    small += [builder.supply(face) for face in supplies if face.layout == "token"]
    tiles += [builder.tile(face, None) for face in supplies if face.layout == "pad"]
    tiles += [builder.booklet(job.booklet)] if job.booklet else []
    objects = [
        *_in_rows([builder.deck(label, faces) for label, faces in decks.items()], 3, 0, len(decks)),
        *_in_rows(small, 2.5, 4, 8),
        *_in_rows(tiles, 8.5, -5.5, 5),
    ]
    with saved.open("w", encoding="utf-8") as file:
        json.dump({"SaveName": _without_markup(job.stamp), "ObjectStates": objects}, file, indent=2)
    note = tabletop_setup.note(printable(job.stamp), saved_object, builder.base)
    job.files[tabletop_setup.NOTE] = note.encode()


def _in_rows(objects: list[GameObject], step: float, depth: float, across: int) -> list[GameObject]:
    """Set objects out in rows, so that none lands on another."""
    for index, each in enumerate(objects):
        row, column = divmod(index, across)
        away = math.copysign(row * min(step * 1.3, 6.5), depth or 1)
        sideways = (column - (across - 1) / 2) * step
        each["Transform"].update(posX=sideways, posY=1 + row, posZ=depth + away)
    return objects


def _without_markup(text: str) -> str:
    """The game reads square brackets as markup."""
    return printable(text).replace("[", "(").replace("]", ")")


class _ObjectBuilder:
    """Makes the game's objects, and keeps the pictures that they refer to."""

    def __init__(self, job: Job, base: str) -> None:
        self.job, self.base = job, base
        self._sheets = self._objects = 0
        self._first_id = zlib.crc32(_without_markup(job.title).encode())

    def deck(self, label: str, faces: Sequence[Face]) -> GameObject:
        back_url = self._picture(f"back {label}", self.job.back(faces[0]))
        sheets: GameObject = {}
        cards = []
        for start in range(0, len(faces), _COLUMNS * _ROWS):
            batch = faces[start : start + _COLUMNS * _ROWS]
            self._sheets += 1
            sheet = {str(self._sheets): self._sheet(label, batch) | {"BackURL": back_url}}
            sheets |= sheet
            for slot, face in enumerate(batch):
                card = self._object("Card", face.title, face.text)
                cards.append(card | {"CardID": self._sheets * 100 + slot, "CustomDeck": sheet})
        # The game has no deck of one.
        if len(cards) == 1:
            return cards[0]
        deck = self._object("DeckCustom", label)
        deck["Transform"]["rotZ"] = 180
        ids = [card["CardID"] for card in cards]
        return deck | {"DeckIDs": ids, "CustomDeck": sheets, "ContainedObjects": cards}

    def _sheet(self, label: str, faces: Sequence[Face]) -> GameObject:
        columns = max(2, min(_COLUMNS, len(faces)))
        rows = max(2, math.ceil(len(faces) / columns))
        width, height = (round(side * _PIXELS_PER_MM) for side in CARD)
        # Cards are drawn one by one: a whole sheet at once takes several times the memory.
        sheet = Image.new("RGB", (columns * width, rows * height), "white")
        for slot, face in enumerate(faces):
            card = Image.open(io.BytesIO(_png(self.job.front(face))))
            sheet.paste(card, (slot % columns * width, slot // columns * height))
        encoded = io.BytesIO()
        sheet.save(encoded, "PNG", compress_level=3)
        return {
            "FaceURL": self._add_file(f"sheet {label}", ".png", encoded.getvalue()),
            "NumWidth": columns,
            "NumHeight": rows,
            "BackIsHidden": True,
            "UniqueBack": False,
        }

    def tile(self, face: Face, other: Face | None) -> GameObject:
        front = self.job.front(face)
        behind = self.job.front(other) if other else self.job.back(face)
        address = reverse = self._picture(f"{face.kind} {front.title}", front)
        if behind.body != front.body:
            reverse = self._picture(f"{face.kind} {behind.title}", behind)
        image = {
            "ImageURL": address,
            "ImageSecondaryURL": reverse,
            # Stretched, a tile takes its picture's shape; otherwise it is square.
            "CustomTile": {"Type": 0, "Thickness": 0.1, "Stackable": False, "Stretch": True},
        }
        scale = round(front.height / CARD[1] * _CARD_UNITS / 2, 3)
        return self._object("Custom_Tile", say_name(face.name), scale=scale) | {
            "CustomImage": image
        }

    def supply(self, token: Face) -> GameObject:
        """A bag that never runs out of a token."""
        bag = self._object("Infinite_Bag", f"{token.title} {token.emblem[0].text}".strip())
        red, green, blue = ImageColor.getrgb(token.hue.main)[:3]
        bag["ColorDiffuse"] = {"r": red / 255, "g": green / 255, "b": blue / 255}
        bag["Transform"] |= dict.fromkeys(("scaleX", "scaleY", "scaleZ"), 0.7)
        return bag | {"ContainedObjects": [self.tile(token, None)]}

    def booklet(self, booklet: Booklet) -> GameObject:
        address = self._add_file("booklet", ".pdf", booklet_pages.as_one_pdf(self.job, booklet))
        pdf = {"PDFUrl": address, "PDFPassword": "", "PDFPage": 0, "PDFPageOffset": 0}
        return self._object("Custom_PDF", say("Rules"), scale=1.5) | {"CustomPDF": pdf}

    def die(self, face: Face) -> GameObject:
        """The game reads a die's faces from the lower two rows of a square of nine."""
        canvas = self.job.look().canvas((54, 54), face.palette)
        canvas.rect(canvas.box, face.hue.main)
        squares = (square for row in Box(0, 18, 54, 36).rows(2) for square in row.columns(3))
        for side, square in zip(face.parts, squares, strict=True):
            die.draw_side(canvas, side, square, face.hue)
        address = self._picture(f"die {face.title}", canvas.finish(face.title), sharpness=2)
        image = {"ImageURL": address, "CustomDice": {"Type": 1}}
        return self._object("Custom_Dice", face.title) | {"CustomImage": image}

    def _object(self, sort: str, name: str, text: str = "", scale: float = 1) -> GameObject:
        self._objects += 1
        place = dict.fromkeys(("posX", "posY", "posZ", "rotX", "rotZ"), 0.0) | {"rotY": 180}
        return {
            "GUID": f"{(self._first_id + self._objects) % 2**24:06x}",
            "Name": sort,
            "Nickname": _without_markup(name),
            "Description": _without_markup(text),
            "Transform": place | {"scaleX": scale, "scaleY": 1, "scaleZ": scale},
            "ColorDiffuse": {"r": 1, "g": 1, "b": 1},
            "Hands": sort == "Card",
        }

    def _picture(self, words: str, drawing: Drawing, sharpness: int = 1) -> str:
        return self._add_file(words, ".png", _png(drawing, sharpness))

    def _add_file(self, words: str, suffix: str, data: bytes) -> str:
        # The game never fetches an address twice, so a changed file needs a new one.
        name = self.job.file_name(words, f"-{zlib.crc32(data):08x}{suffix}")
        self.job.files[name] = data
        return tabletop_setup.address(self.base, name)


def _png(drawing: Drawing, sharpness: int = 1) -> bytes:
    return to_png(drawing.svg(), _PIXELS_PER_MM * 25.4 * sharpness)
