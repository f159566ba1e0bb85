"""Tables as lines of plain text, for the terminal."""

import io
from collections.abc import Sequence

#: Only the rules under the headings and above the totals are drawn.
_RULES = "    \n    \n -- \n    \n    \n -- \n    \n    \n"
_NEVER_WRAP = 100_000


def grid(rows: Sequence[Sequence[str]], alignment: str, *, totals: bool = False) -> list[str]:
    """The first row is the headings. `alignment` has a < or > for each column.

    With `totals`, the last row is ruled off.
    """
    # Imported here, since most commands print no table.
    from rich.box import Box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    head, *body = [[Text(cell) for cell in row] for row in rows]
    foot = body.pop() if totals else head
    table = Table(
        box=Box(_RULES), show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), show_footer=totals
    )
    for heading, total, side in zip(head, foot, alignment, strict=True):
        table.add_column(heading, total, justify="left" if side == "<" else "right")
    for row in body:
        table.add_row(*row)
    text = io.StringIO()
    Console(file=text, width=_NEVER_WRAP, color_system=None, legacy_windows=False).print(table)
    return [line.rstrip() for line in text.getvalue().splitlines()]
