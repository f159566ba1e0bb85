"""How many of a piece there are: by a row for each, a count, or a column for each table size."""

from itertools import pairwise

from wondersmith.dsl.program.pieces import fold
from wondersmith.editor.sheets.answers import COUNTS, Question, Questions
from wondersmith.editor.sheets.columns import COPIES, PLAYERS
from wondersmith.editor.sheets.entries import ROW_ID, Entry
from wondersmith.editor.sheets.grid import Cell
from wondersmith.editor.sheets.notes import Notes
from wondersmith.editor.sheets.values import UnclearError, count_in, is_blank

_TOTAL, _ADDED = "in all", "added"
_MOST = 99


def merged(rows: list[Entry], notes: Notes) -> list[Entry]:
    """Rows that agree about one piece are its copies, or each give one of its parts."""
    firsts: dict[tuple[str, ...], Entry] = {}
    kept = []
    for row in rows:
        first = row if row.kind.nested or row.verb else firsts.setdefault(row.identity, row)
        if first is row or not _agree(first, row):
            kept.append(row)
            continue
        values = row.values | first.values
        if PLAYERS in row.values:
            values[PLAYERS] = sorted(_each_copy(first) + _each_copy(row))
            values.pop(COPIES, None)
        elif not row.parts and not first.parts and not _table_sizes(row):
            values[COPIES] = first.values.get(COPIES, 1) + row.values.get(COPIES, 1)
            cause = f"This repeats row {first.row.row}, so it is another copy of '{row.title}'."
            notes.warn(row.row, "copy", cause)
        first.values, first.parts = values, first.parts + row.parts
        first.cells = row.cells | {k: c for k, c in first.cells.items() if not is_blank(c.text)}
    return kept


def _agree(first: Entry, row: Entry) -> bool:
    if not row.parts and not first.parts:
        if (PLAYERS in row.values) != (PLAYERS in first.values):
            return False
        if PLAYERS not in row.values and COPIES not in row.kind.fields:
            return False
    elif not all(part.position for part in row.parts):
        return False

    def said(entry: Entry, key: str) -> object:
        return entry.values.get(key, fold(entry.cells[key].text))

    shared = (first.cells.keys() & row.cells.keys()) - {PLAYERS, COPIES, ROW_ID, "name", "kind"}
    return all(
        said(first, key) == said(row, key) or not (first.cells[key].text and row.cells[key].text)
        for key in shared
    )


def _each_copy(row: Entry) -> list[int]:
    players: list[int] = row.values[PLAYERS]
    return players * min(int(row.values.get(COPIES, 1)), _MOST)


def count(rows: list[Entry], questions: Questions, notes: Notes) -> None:
    """Give `players` from the columns for table sizes, and settle a count beside them."""
    numbers = {row: _numbers(row, notes) for row in rows if _table_sizes(row)}
    for tab in {row.row.sheet for row in numbers}:
        alike = {row: each for row, each in numbers.items() if row.row.sheet == tab}
        if reading := _reading(alike, questions, notes):
            for row, each in alike.items():
                with notes.about(row.row):
                    _set_players(row, each, added=reading == _ADDED)
    for row in rows:
        if COPIES in row.values and COPIES in row.cells:
            with notes.about(row.cells[COPIES]):
                _settle_count(row, notes)


def _table_sizes(row: Entry) -> dict[int, Cell]:
    labels = (label.partition(" ") for label in row.cells if PLAYERS in row.kind.fields)
    sizes = sorted(int(unit) for key, _, unit in labels if key == PLAYERS and unit)
    return {size: row.cells[f"{PLAYERS} {size}"] for size in sizes}


def _numbers(row: Entry, notes: Notes) -> dict[int, int]:
    numbers = {}
    for size, cell in _table_sizes(row).items():
        with notes.about(cell):
            numbers[size] = count_in(cell.text)
            if numbers[size] > _MOST:
                numbers[size] = 0
                raise UnclearError(f"This is more than the limit of {_MOST} copies.")
    return numbers


def _falls(numbers: list[int]) -> int:
    return sum(after < before for before, after in pairwise(numbers))


def _reading(rows: dict[Entry, dict[int, int]], questions: Questions, notes: Notes) -> str:
    """Whether the numbers are the copies in all at each size, or those that it adds."""
    telling = {row: list(each.values()) for row, each in rows.items() if any([*each.values()][:-1])}
    falling = [row for row, numbers in telling.items() if _falls(numbers)]
    if not falling:
        return _TOTAL
    cells = list(_table_sizes(falling[0]).values())
    sample = f"{falling[0].name}: {', '.join(cell.text or '0' for cell in cells)}"
    wording = "Is each number the copies in all for that many players, or those added?"
    question = Question(COUNTS, "numbers", wording, [_TOTAL, _ADDED])
    clear = len(falling) > 1 or "+" in cells[0].heading or _falls(telling[falling[0]][::-1])
    if not questions.given(COUNTS, "numbers") and clear and 3 * len(falling) >= 2 * len(telling):
        cause = "The numbers go down as well as up, so each is read as copies that are added."
        notes.warn(cells[0], "copy", cause)
        return _ADDED
    return questions.ask(question, cells[0], [sample])


def _set_players(row: Entry, numbers: dict[int, int], *, added: bool) -> None:
    old: list[int] = row.was.values.get(PLAYERS, []) if row.was else []
    if not added and _falls(list(numbers.values())):
        raise UnclearError("A larger table cannot have fewer copies than a smaller one.")
    if not any(numbers.values()):
        return
    if added:
        players = [size for size in old if size not in numbers]
        players += [size for size, count in numbers.items() for _ in range(count)]
    else:
        players = []
        for size in sorted({*numbers, *old}):
            later = (count for other, count in numbers.items() if other >= size)
            count = min([sum(each <= size for each in old), *later])
            players += [size] * (numbers.get(size, count) - len(players))
    row.values[PLAYERS] = sorted(players)
    row.cells[PLAYERS] = next(iter(_table_sizes(row).values()))


def _settle_count(row: Entry, notes: Notes) -> None:
    """`copies` counts for each of the `players`, where a sheet's own count is of them all."""
    count, cell = row.values[COPIES], row.cells[COPIES]
    players = row.values.get(PLAYERS, [])
    if PLAYERS not in row.cells and row.was:
        players = row.was.values.get(PLAYERS, [])
    if (cell.heading == COPIES and "kind" in row.cells) or row.verb:
        return
    if count == max(len(players), 1):
        del row.values[COPIES]
    elif len(players) > 1 and fold(cell.heading) != COPIES:
        raise UnclearError(
            f"The piece has {len(players)} copies by its player counts, and {count} by this."
        )
    elif len(players) > 1:
        notes.warn(cell, "copy", f"This is read as {count} copies for each of the player counts.")
