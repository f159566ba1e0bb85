"""Writes a pack as one web page, with no scripts and nothing to fetch."""

from collections.abc import Iterator
from pathlib import Path

from wondersmith.dsl.text.messages import language_code, say, say_list, say_name, say_text
from wondersmith.editor.printing.booklet.document import Chapter
from wondersmith.editor.printing.canvas import Drawing, as_text
from wondersmith.editor.printing.face import Face
from wondersmith.editor.printing.formats import booklet_pages
from wondersmith.editor.printing.formats.job import Job
from wondersmith.editor.printing.layouts import back, decoration

_STYLE = Path(__file__).with_name("gallery.css")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def write(job: Job) -> None:
    with job.files.create(job.file_name(job.title, ".html")) as file:
        file.writelines(markup.encode() for markup in _Page(job).markup())


class _Page:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._defined: set[str] = set()

    def markup(self) -> Iterator[str]:
        job = self.job
        decks: dict[str, list[Face]] = {}
        for face in job.faces:
            decks.setdefault(back.label(face), []).append(face)
        sections = [(label, self._pieces(faces)) for label, faces in decks.items()]
        if job.booklet:
            sections.insert(0, (say("Rules"), self._rules(job.booklet.rules)))
        else:
            sections += [(each.title, self._rules([each], titled=False)) for each in job.notes]
        links = (f'<a href="#part-{i}">{as_text(each[0])}</a>' for i, each in enumerate(sections))
        yield f"""<!doctype html>
<html lang="{as_text(language_code().replace("_", "-"))}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{as_text(job.stamp)}</title>
<style>{_STYLE.read_text("utf-8")}</style>
</head>
<body>
<header><h1>{as_text(job.title)}</h1>{_about(job)}</header>
<nav{" hidden" * (len(sections) == 1)}>{"".join(links)}</nav>
<main>"""
        for index, (label, content) in enumerate(sections):
            yield f'<section id="part-{index}"><h2>{as_text(label)}</h2>'
            yield from content
            yield "</section>\n"
        made = as_text(say("An unofficial fan work, made with Wondersmith."))
        yield f"</main>\n<footer>{made}</footer>\n</body>\n</html>\n"

    def _rules(self, chapters: list[Chapter], titled: bool = True) -> Iterator[str]:
        yield '<div class="rules">'
        for chapter in chapters:
            yield f"<h3>{as_text(chapter.title)}</h3>" if titled and chapter.title else ""
            yield booklet_pages.as_html(self.job, chapter, self._inline)
        yield "</div>"

    def _pieces(self, faces: list[Face]) -> Iterator[str]:
        yield '<div class="pieces">'
        yield from map(self._figure, faces)
        yield "</div>"

    def _inline(self, drawing: Drawing) -> str:
        """Letters, icons and buildings are defined once for the whole page, where first used."""
        new = "".join(v for name, v in drawing.definitions.items() if name not in self._defined)
        self._defined.update(drawing.definitions)
        size = f'viewBox="0 0 {drawing.width:g} {drawing.height:g}"'
        role = f'role="img" aria-label="{as_text(drawing.title)}"'
        role = role if drawing.title else 'aria-hidden="true"'
        return f"<svg {size} {role}><defs>{new}</defs>{drawing.body}</svg>"

    def _figure(self, face: Face) -> str:
        """A face, with its words again as text that can be searched and read on a small screen."""
        drawing = self.job.front(face)
        chain = say_list((link.name for link in face.chains_from), "or")
        lines = [
            face.text,
            face.price and say("Costs {cost}.", cost=face.price),
            chain and say("Free with {cards}.", cards=chain),
            *face.notes,
            decoration.caveat(face),
        ]
        caption = "".join(f"<p>{as_text(line)}</p>" for line in lines if line) + _parts(face)
        wide = ' class="wide"' if drawing.width > drawing.height else ""
        return (
            f"<figure{wide}>{self._inline(drawing)}"
            f"<figcaption><h3>{as_text(face.title)}</h3>{caption}</figcaption></figure>\n"
        )


def _about(job: Job) -> str:
    """The booklet opens with the blurb, where there is one."""
    about = "" if job.booklet else say_text(job.about.get("about", ""))
    facts = {
        say("Author"): job.about.get("author"),
        say("Version"): job.about.get("version"),
        say("Licence"): job.about.get("licence"),
        say("Credits"): say_text(job.about.get("credits", "")),
    }
    rows = (f"<dt>{as_text(k)}</dt><dd>{as_text(v)}</dd>" for k, v in facts.items() if v)
    return (f"<p>{as_text(about)}</p>" if about else "") + f"<dl>{''.join(rows)}</dl>"


def _parts(face: Face, folded: bool = False) -> str:
    """The nested parts as a list; a long one is folded away."""
    if not any(part.text for part in face.walk() if part is not face):
        return ""
    long = not folded and len(list(face.walk())) > 8
    items = ""
    for part in face.parts:
        label = part.title if part.name else say_name(part.colour).capitalize()
        words = ": ".join(filter(None, (label or part.price.capitalize(), part.text))) or (
            "" if part.parts else "–"
        )
        items += f"<li>{as_text(words)}{_parts(part, folded or long)}</li>"
    listed = f"<ol>{items}</ol>"
    summary = as_text(say("In words"))
    return f"<details><summary>{summary}</summary>{listed}</details>" if long else listed
