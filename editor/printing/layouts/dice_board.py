"""The layout of a Dice board: a panel of spaces to cross for each building, and a key."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wondersmith.editor.printing import scenery
from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import FINE_PRINT, Effect, Face, Sign
from wondersmith.editor.printing.layouts import decoration
from wondersmith.editor.printing.layouts.signs import draw_effects, draw_signs
from wondersmith.editor.printing.palette import BRONZE, FAINT, GOLD, INK, PAPER, WHITE, Hue
from wondersmith.editor.printing.text_layout import Paragraph

_MARGIN, _GAP = 5.0, 2.0
_HEADING = 5.6
_EMBLEM, _LEAST_SPACE, _LEAST_ROW = 9.5, 16.0, 7.0
_COINS_ACROSS = 12
_KEY_COLUMNS, _KEY_ROW = 4, 7.0
_SIDES = {"west": 0, "left": 0, "east": 2, "right": 2}


class _Panel(NamedTuple):
    """A building with its tracks set in rows; or, with no building, the treasury."""

    building: Face | None
    rows: list[list[Face]]


def draw(canvas: Canvas, face: Face) -> None:
    whole = canvas.box
    decoration.background(canvas, whole)
    scene, rest = whole.split(27)
    stage = Box(whole.width * 0.3, -1, whole.width * 0.4, scene.height + 3)
    decoration.illustration(canvas, face, scene, stage, scenery.NOON, "#c2362c", ["blue"])
    decoration.top_line(canvas, rest, GOLD, 0.6)
    decoration.heading(canvas, face, Box(_MARGIN, _MARGIN, 84, 17))

    key = decoration.at_most(canvas, _key(face), _KEY_COLUMNS * 5, "explanations of icons")
    key_height = -(-len(key) // _KEY_COLUMNS) * _KEY_ROW
    rest = Box(_MARGIN, rest.y + 2.5, whole.width - 2 * _MARGIN, rest.height - 9)
    city, below = rest.split(rest.height - key_height - 1.5)
    columns = city.columns(3, _GAP)
    panels = [_Panel(b, _rows(b.parts, columns[0].width - 3)) for b in face.parts]
    for column, stacked in zip(columns, _stack([*panels, _Panel(None, [[], []])]), strict=True):
        _column(canvas, face, stacked, column)
    below = below.split(1.5)[1]
    rows = below.rows(round(key_height / _KEY_ROW))
    cells = (cell for row in rows for cell in row.columns(_KEY_COLUMNS, _GAP))
    for effect, cell in zip(key, cells, strict=False):
        draw_signs(canvas, [effect.signs], cell._replace(width=15), 5.6)
        words = Box(cell.x + 16, cell.y, cell.width - 16, cell.height)
        canvas.write([Paragraph(effect.sentence)], words, 2.4, "The key", align="left")
    decoration.small_print(canvas, face, Box(_MARGIN, rest.bottom, rest.width, 3))


def _key(face: Face) -> list[Effect]:
    """An example of each effect word, and every effect with a condition of its own."""
    examples: dict[str, Effect] = {}
    effects = (effect for part in face.walk() for effect in part.effects if effect.signs)
    for effect in sorted(effects, key=lambda effect: len(effect.signs)):
        examples.setdefault(effect.sentence if FINE_PRINT in effect.signs else effect.word, effect)
    return list(examples.values())


def _width(track: Face) -> float:
    return _EMBLEM + _LEAST_SPACE * len(track.parts)


def _rows(tracks: Sequence[Face], room: float) -> list[list[Face]]:
    """Short tracks share a row, and a long one runs over several."""
    most = int((room - _EMBLEM) / _LEAST_SPACE)
    rows: list[list[Face]] = []
    for track in tracks:
        for start in range(0, len(track.parts), most):
            emblem = () if start else track.emblem
            stretch = replace(track, emblem=emblem, parts=track.parts[start : start + most])
            if rows and sum(map(_width, [*rows[-1], stretch])) <= room:
                rows[-1].append(stretch)
            else:
                rows.append([stretch])
    return rows


def _stack(panels: list[_Panel]) -> list[list[_Panel]]:
    """Three columns of about one height. A building that faces a neighbour is on that side."""

    def side(panel: _Panel) -> int | None:
        words = panel.building.name.lower().split() if panel.building else []
        return next((_SIDES[word] for word in words if word in _SIDES), None)

    columns: list[list[_Panel]] = [[], [], []]
    for panel in sorted(panels, key=lambda panel: (side(panel) is None, -len(panel.rows))):
        heights = [sum(len(each.rows) + 0.6 for each in column) for column in columns]
        at = side(panel)
        columns[heights.index(min(heights)) if at is None else at].append(panel)
    return [
        sorted(c, key=lambda panel: (side(panel) is None, panels.index(panel))) for c in columns
    ]


def _column(canvas: Canvas, board: Face, panels: list[_Panel], column: Box) -> None:
    spare = column.height + _GAP - len(panels) * (_HEADING + 2 + _GAP)
    height = spare / max(1, sum(len(panel.rows) for panel in panels))
    if height < _LEAST_ROW:
        canvas.warn("There are more spaces than fit on the board, so some are left out.")
    height = min(max(height, _LEAST_ROW), 18)
    for building, rows in panels:
        box, column = column.split(_HEADING + 2 + height * len(rows))
        if column.height < -0.01:
            return
        column = column.split(_GAP)[1]
        if building is None:
            _treasury(
                canvas,
                board,
                _frame(canvas, Face("", "treasury", emblem=(Sign("bank"),)), box, Hue("#b58a22")),
            )
            continue
        colour = canvas.hue(building.colour, BRONZE)
        for tracks, row in zip(
            rows, _frame(canvas, building, box, colour).rows(len(rows)), strict=True
        ):
            _row(canvas, tracks, row.inset(0, 0.5), colour)


def _frame(canvas: Canvas, building: Face, box: Box, colour: Hue) -> Box:
    """A panel with its heading. Gives the room inside it."""
    head, body = box.split(_HEADING)
    ink = colour.dark if canvas.low_ink else colour.text
    if not canvas.low_ink:
        canvas.rect(box, colour.main, 1.8)
        canvas.rect(body.inset(0.3, 0)._replace(height=body.height - 0.3), colour.pale, 1.5)
    canvas.rect(box, "none", 1.8, stroke=colour.dark, stroke_width=0.25)
    draw_signs(canvas, [tuple(s for s in building.emblem if s.icon)], head._replace(width=8), 4.8)
    name = Box(head.x + 8, head.y, head.width * (0.4 if building.notes else 0.8), head.height)
    title = building.title
    canvas.write([Paragraph(title, "Bold")], name, 3.5, f"The name '{title}'", ink, "left")
    if colour.mark:
        canvas.mark(colour.mark, head.right - 3.4, head.centre[1], 3, ink)
    for note in building.notes[:1]:
        tick = Box(head.right - 10.4, head.y + 1, 3.6, 3.6)
        canvas.rect(tick, WHITE, 0.6, stroke=INK, stroke_width=0.2)
        canvas.text(note, tick.x - 1, head.centre[1], 2.6, ink, align="right")
    return body.inset(1.5, 1)


def _row(canvas: Canvas, tracks: list[Face], row: Box, colour: Hue) -> None:
    emblems = sum(_EMBLEM for track in tracks if track.emblem)
    width = min(36, (row.width - emblems) / sum(len(track.parts) for track in tracks))
    x = row.x
    for track in tracks:
        if track.emblem:
            draw_signs(canvas, [track.emblem], Box(x + 0.4, row.y, _EMBLEM - 1, row.height), 8)
            x += _EMBLEM
        for index, space in enumerate(track.parts):
            if not track.any_order or not index:
                arrow = ("M", x - 0.1, row.centre[1] - 1.3, "l", 1.5, 1.3, "l", -1.5, 1.3, "Z")
                canvas.path(*arrow, fill=colour.dark if track.emblem or index else "none")
            else:
                canvas.circle(x + 0.75, row.centre[1], 0.45, colour.dark)
            _space(canvas, space, Box(x + 1.7, row.y, width - 2, row.height))
            x += width


def _space(canvas: Canvas, space: Face, box: Box) -> None:
    canvas.regions[space.place] = box
    canvas.rect(box, WHITE, 1.2, stroke=FAINT, stroke_width=0.25)
    toll = Box(box.x + 0.5, box.y + 0.5, 4.8 if space.cost else 0, box.height - 1)
    above, below = toll.split(min(4.8, toll.height / 2 if space.emblem else toll.height))
    draw_signs(canvas, [space.cost], above, 4.8)
    draw_signs(canvas, [space.emblem], below, 4.8)
    body = Box(toll.right, box.y, box.right - toll.right, box.height).inset(0.5)
    draw_effects(canvas, space.effects or [Effect(space.wording)], body, 9)


def _treasury(canvas: Canvas, board: Face, box: Box) -> None:
    """Coins to ring when gained and to fill in when spent; the first are ringed already."""
    start = int(board.emblem[0].text) if board.emblem else 0
    rows = box.rows(max(1, int(box.height / 6)))
    for index, cell in enumerate(cell for row in rows for cell in row.columns(_COINS_ACROSS)):
        canvas.circle(
            *cell.centre,
            1.9,
            PAPER if canvas.low_ink else "#fbdc7e",
            stroke="#c98f22",
            stroke_width=0.3,
        )
        if index < start:
            canvas.circle(*cell.centre, 2.6, "none", stroke=INK, stroke_width=0.4)
