"""Delimited text that can be edited a cell at a time and saved with every other byte as it was."""

import codecs
import re
from dataclasses import dataclass
from functools import cached_property

SEPARATORS = ",;\t|"
BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NUMBER = re.compile(r"[-+]?\d+(?:([.,])\d+)?")
FOOTERS = {"total", "totals", "grand total", "average", "overall average"}
QUOTED = r' *"((?:[^"]|"")*)" *'


def decode(data: bytes) -> tuple[str, str, bytes]:
    """The text of a file, its encoding and its byte order mark. Raises ValueError if not text."""
    if data.startswith(WORKBOOKS):
        raise ValueError("it is a workbook or a zip, not a text sheet")
    bom = next((mark for mark in BOMS if data.startswith(mark)), b"")
    if bom:
        encodings = [BOMS[bom]]
    elif data[:40].count(0) > len(data[:40]) // 4:
        little = data[1:40:2].count(0) > data[:40:2].count(0)
        encodings = ["utf-16-le" if little else "utf-16-be"]
    else:
        encodings = ["utf-8", "cp1252"]
    for encoding in encodings:
        try:
            return data[len(bom) :].decode(encoding), encoding, bom
        except UnicodeDecodeError:
            continue
    raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252")


def number(text: str) -> float | None:
    """The number in a cell, with a decimal point or a decimal comma."""
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def mark_text(value: float) -> str:
    """A mark with at most two decimals and no trailing zeros."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def unquote(raw: str) -> str:
    quoted = re.fullmatch(QUOTED, raw)
    return (quoted[1].replace('""', '"') if quoted else raw).strip()


@dataclass
class Table:
    """Cells as they were written, quotes included, which the csv module would not keep."""

    raw: list[list[str]]
    endings: list[str]
    separator: str
    encoding: str
    bom: bytes

    @classmethod
    def parse(cls, data: bytes, separator: str) -> "Table":
        text, encoding, bom = decode(data)
        stop = re.escape(separator)
        cell = re.compile(rf"(?P<raw>{QUOTED}|[^{stop}\r\n]*)(?P<end>{stop}|\r\n|\n|\r|\Z)")
        table = cls([], [], separator, encoding, bom)
        row: list[str] = []
        for match in cell.finditer(text):
            row.append(match["raw"])
            if match["end"] != separator:
                table.raw.append(row)
                table.endings.append(match["end"])
                row = []
        return table

    @cached_property
    def values(self) -> list[list[str]]:
        """The cells as read, without quotes or outer spaces, in rows of equal length."""
        width = max(map(len, self.raw))
        return [[unquote(raw) for raw in row] + [""] * (width - len(row)) for row in self.raw]

    def below(self, header: int) -> list[tuple[int, list[str]]]:
        """The numbered rows under a header, without empty rows, totals and repeats of it."""
        return [
            (line, row)
            for line, row in list(enumerate(self.values))[header + 1 :]
            if (first := next((cell for cell in row if re.search(r"\w", cell)), ""))
            and first.casefold().rstrip(":") not in FOOTERS
            and row != self.values[header]
        ]

    @cached_property
    def decimal(self) -> str:
        """The sheet's own decimal mark. Without an example, semicolons imply a comma."""
        numbers = (NUMBER.fullmatch(value) for row in self.values for value in row)
        marks = [match[1] for match in numbers if match and match[1]]
        return max(".,", key=marks.count) if marks else "," if self.separator == ";" else "."

    def put(self, line: int, column: int, value: float | str) -> None:
        """Replace one cell, quoted if the whole row is."""
        text = value if isinstance(value, str) else mark_text(value).replace(".", self.decimal)
        row = self.raw[line]
        quote = self.separator in text or all(raw.startswith('"') for raw in row if raw)
        row += [""] * (column + 1 - len(row))
        row[column] = f'"{text}"' if quote else text

    def to_bytes(self) -> bytes:
        lines = zip(self.raw, self.endings, strict=True)
        text = "".join(self.separator.join(row) + ending for row, ending in lines)
        return self.bom + text.encode(self.encoding)
