"""What the reports of studies and tournaments share: the page, its tables, and results.csv."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from game import __version__
from game.figures.style import file_of, inline
from game.storage import files

REPORT_FILE, TABLE_FILE, FIGURES = "report.html", "results.csv", "figures"
_CSS = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; max-width: 64rem; margin: 2rem auto;
  padding: 0 1rem }
h1, h2 { font-family: Georgia, serif; font-weight: normal } h2 { margin-top: 2.5rem }
.wide { overflow-x: auto } table { border-collapse: collapse; width: 100%; font-size: 0.9rem }
th, td { text-align: left; vertical-align: top; padding: 0.35rem 0.6rem;
  border-bottom: 1px solid #ddd }
th { vertical-align: bottom } td.figure { white-space: nowrap; font-variant-numeric: tabular-nums }
td.word { white-space: nowrap } td.words { min-width: 14rem } small, figcaption { color: #666 }
figure { margin: 1rem 0 } svg, img { max-width: 100%; height: auto }
.games { display: grid; grid-template-columns: repeat(auto-fill, minmax(14rem, 1fr)); gap: 0 1rem;
  overflow-wrap: anywhere }
"""
_FIGURE = re.compile(r"[-+−\d][\d\s.,%×±()e−+-]*(to [-+−\d.,]+\)?|of \d+)?")
_LONG = 30  # letters, from which a cell may take several lines


class Html(str):
    """Markup of our own. All other text is escaped."""


class Page:
    def __init__(self, out: Path, title: str, introduction: str) -> None:
        self._out, self._title = out, escape(title)
        self._parts = [f"<h1>{self._title}</h1>"]
        self.say(f"Legion Lab {__version__}. {introduction}")

    def head(self, text: str) -> None:
        self._parts.append(f"<h2>{escape(text)}</h2>")

    def say(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>")

    def add(self, markup: Html) -> None:
        self._parts.append(markup)

    def table(self, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """A column with nothing in it is left out."""
        columns = [each for each in zip(heads, *rows, strict=True) if any(map(str, each[1:]))]
        top, *others = zip(*columns, strict=True)
        lines = ["".join(f"<th>{escape(str(head))}</th>" for head in top)]
        lines += ["".join(map(_cell, row)) for row in others]
        rows_of = "".join(f"<tr>{line}</tr>" for line in lines)
        self._parts.append(f'<div class="wide"><table>{rows_of}</table></div>')

    def figure(self, name: str, figure: Figure) -> None:
        """It is also written as two files, whose name is made of this one's letters."""
        stem = f"{FIGURES}/{re.sub('[^a-z0-9]+', '-', name.lower()).strip('-')}"
        made = {kind: file_of(figure, kind) for kind in ("svg", "pdf")}
        for kind, data in made.items():
            self.write_file(f"{stem}.{kind}", data)
        links = " or ".join(f'<a href="{stem}.{kind}">{kind.upper()}</a>' for kind in made)
        caption = f"<figcaption><small>This figure as {links}</small></figcaption>"
        self._parts.append(f"<figure>{inline(made['svg'])}{caption}</figure>")

    def write(self) -> None:
        head = (
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{self._title}</title>'
            f'<meta name="viewport" content="width=device-width"><style>{_CSS}</style>'
        )
        self.write_file(REPORT_FILE, f"{head}{''.join(self._parts)}</html>".encode())

    def write_results(self, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """It begins with a byte order mark, by which Excel knows UTF-8."""
        table = io.StringIO()
        writer = csv.writer(table, lineterminator="\n")
        writer.writerow(heads)
        writer.writerows(map(_as_text, row) for row in rows)
        self.write_file(TABLE_FILE, table.getvalue().encode("utf-8-sig"))

    def write_file(self, name: str, data: bytes) -> None:
        with files.replacing(self._out / name) as file:
            file.write(data)


def _cell(content: object) -> str:
    text = re.sub("<.*?>", "", content) if isinstance(content, Html) else str(content)
    kind = "figure" if _FIGURE.fullmatch(text) else "words" if len(text) > _LONG else "word"
    return f'<td class="{kind}">{content if isinstance(content, Html) else escape(text)}</td>'


def _as_text(cell: object) -> object:
    """A spreadsheet would take a text that starts with one of these signs as a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r"))
    return f"'{cell}" if is_formula else cell
