"""Pieces in and out of spreadsheets.

>>> from pathlib import Path
>>> from wondersmith.editor import sheets
>>> table = b"Name;Age;Color;Cost;Effects\\nWell;I;Blue;Free;3 points"
>>> plan = sheets.plan(table, "cards.csv", sheets.Destination.at(Path("springs.wonder")))
>>> [str(change) for change in plan.changes], plan.errors
(["Added card 'Well'"], [])
>>> sheets.export(plan.program, ".csv").data.decode().splitlines()[1][:16]
'card,Well,1,blue'

Nothing is written until `plan.write()`.
"""

from wondersmith.editor.sheets.answers import Answer, Question
from wondersmith.editor.sheets.destinations import Destination
from wondersmith.editor.sheets.exporting import MEDIA_TYPES, Export, export
from wondersmith.editor.sheets.grid import MOST_BYTES, Cell, Finding, Sheet
from wondersmith.editor.sheets.importing import LOSSES, Options, Plan, plan
from wondersmith.editor.sheets.merging import Change

__all__ = [
    "LOSSES",
    "MEDIA_TYPES",
    "MOST_BYTES",
    "Answer",
    "Cell",
    "Change",
    "Destination",
    "Export",
    "Finding",
    "Options",
    "Plan",
    "Question",
    "Sheet",
    "export",
    "plan",
]
