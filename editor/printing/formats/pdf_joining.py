"""Joins PDF files into one, holding only one of them in memory at a time.

pypdf's own writer keeps every page until the end, which for illustrated cards is gigabytes.
"""

import io
from collections.abc import Iterable
from typing import Any, BinaryIO

from pypdf import PdfReader
from pypdf.generic import IndirectObject, NameObject, PdfObject, TextStringObject

_CATALOGUE, _PAGES, _INFORMATION = 1, 2, 3


def page_count(pdf: bytes) -> int:
    return len(PdfReader(io.BytesIO(pdf)).pages)


def join(parts: Iterable[bytes], title: str, file: BinaryIO) -> None:
    file.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
    offsets = dict.fromkeys((_CATALOGUE, _PAGES, _INFORMATION), 0)

    def write(number: int, *content: PdfObject | str) -> None:
        offsets[number] = file.tell()
        file.write(b"%d 0 obj\n" % number)
        for each in content:
            if isinstance(each, PdfObject):
                each.write_to_stream(file)
            else:
                file.write(each.encode())
        file.write(b"\nendobj\n")

    pages = []
    for part in parts:
        copier = _Copier(len(offsets))
        # A reader and its objects refer to each other, so unless closed they keep their pictures.
        with io.BytesIO(part) as stream, PdfReader(stream) as reader:
            pages += [copier.page(page.indirect_reference) for page in reader.pages]
            # The list grows as the objects in it are found to refer to others.
            for number, content in copier.waiting:
                write(number, copier.renumbered(content))
    kids = " ".join(f"{number} 0 R" for number in pages)
    write(_CATALOGUE, f"<</Type/Catalog/Pages {_PAGES} 0 R>>")
    write(_PAGES, f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>")
    write(_INFORMATION, "<</Title ", TextStringObject(title), ">>")
    start, size = file.tell(), len(offsets) + 1
    entries = "".join(f"{offsets[number]:010} 00000 n \n" for number in range(1, size))
    trailer = f"<</Size {size}/Root {_CATALOGUE} 0 R/Info {_INFORMATION} 0 R>>"
    file.write(f"xref\n0 {size}\n0000000000 65535 f \n{entries}".encode())
    file.write(f"trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n".encode())


class _Copier:
    """Gives the objects of one file the numbers that follow `last`."""

    def __init__(self, last: int) -> None:
        self._last = last
        self._numbers: dict[int, int] = {}
        self.waiting: list[tuple[int, PdfObject]] = []

    def page(self, reference: Any) -> int:
        parent = reference.get_object().raw_get(NameObject("/Parent"))
        self._numbers[parent.idnum] = _PAGES
        return self._number(reference)

    def _number(self, reference: Any) -> int:
        if reference.idnum not in self._numbers:
            self._numbers[reference.idnum] = number = self._last + len(self.waiting) + 1
            self.waiting.append((number, reference.get_object()))
        return self._numbers[reference.idnum]

    def renumbered(self, value: Any) -> Any:
        if isinstance(value, IndirectObject):
            return IndirectObject(self._number(value), 0, None)
        if isinstance(value, dict):
            value.update({key: self.renumbered(each) for key, each in value.items()})
        elif isinstance(value, list):
            value[:] = map(self.renumbered, value)
        return value
