"""A pack as one file to hand on: a spreadsheet, JSON or a zip."""

import json
from typing import NamedTuple

from wondersmith.dsl.documents import json_packs
from wondersmith.dsl.errors import Diagnostic
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage import archives
from wondersmith.editor.sheets import delimited, workbooks, writing

MEDIA_TYPES = {
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".json": "application/json",
    ".zip": "application/zip",
}


class Export(NamedTuple):
    data: bytes
    #: What the format cannot hold.
    warnings: list[Diagnostic]


def export(program: Program, suffix: str) -> Export:
    """The last pack, in the format of one of the suffixes in `MEDIA_TYPES`."""
    program.require_sound()
    pack = program.targets[-1]
    if suffix == archives.SUFFIX:
        return Export(archives.zipped(program, pack), [])
    if suffix == ".json":
        text = json.dumps(json_packs.export(program, pack), indent=2, ensure_ascii=False)
        return Export(f"{text}\n".encode(), [])
    tables, warnings = writing.tables(program, pack, one=suffix != ".xlsx")
    if suffix == ".xlsx":
        return Export(workbooks.write(tables), warnings)
    return Export(delimited.write(tables[0], {".csv": ",", ".tsv": "\t"}[suffix]), warnings)
