"""Writes one SVG or PNG file for each piece."""

from collections.abc import Iterator

from wondersmith.editor.printing.canvas import BLEED
from wondersmith.editor.printing.face import roman
from wondersmith.editor.printing.formats import booklet_pages
from wondersmith.editor.printing.formats.job import Job
from wondersmith.editor.printing.formats.render import to_png
from wondersmith.editor.printing.layouts import back


def write_svg(job: Job) -> None:
    for name, svg in _drawn(job):
        job.files[job.file_name(name, ".svg")] = svg.encode()
    _write_booklet(job)


def write_png(job: Job) -> None:
    for name, svg in _drawn(job):
        job.files[job.file_name(name, ".png")] = to_png(svg, job.options.dpi)
    _write_booklet(job)


def _write_booklet(job: Job) -> None:
    if job.booklet:
        job.files[job.file_name("booklet", ".pdf")] = booklet_pages.as_one_pdf(job, job.booklet)


def _drawn(job: Job) -> Iterator[tuple[str, str]]:
    bleed = BLEED if job.options.bleed else 0
    for face in (*job.faces, *job.extras):
        tier = roman(face.tier) if face.tier else ""
        value = face.emblem[0].text if face.layout == "token" else ""
        yield f"{face.kind} {tier} {face.title} {value}", job.front(face).svg(bleed)
    if job.options.backs:
        for label, face in {back.label(face): face for face in job.faces}.items():
            yield f"back {label}", job.back(face).svg(bleed)
