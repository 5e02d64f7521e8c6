"""The rows of a workbook, or of a NumPy array. Messages leave it to the caller to name the file."""

import io
import re
import zipfile
from contextlib import suppress
from typing import IO
from xml.parsers import expat

import numpy as np

from pgrl_core.errors import InputError

MAX_CELLS, MAX_UNPACKED_BYTES = 4_000_000, 256_000_000
_LARGEST_CLAIM = 5 * MAX_CELLS  # a sheet's claim to its size counts cells that are only formatted
_TOO_MANY = f"has more than the limit of {MAX_CELLS:,} cells"
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def array_rows(content: bytes) -> list[list[object]]:
    try:
        array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except Exception as cause:  # the header is parsed as Python, so damage can raise anything
        raise InputError(f"cannot be read as an array of numbers ({cause})") from None
    if array.size > MAX_CELLS:
        raise InputError(_TOO_MANY)
    if array.ndim < 2 or not array.size or array.dtype.kind not in "fiu":
        raise InputError(
            f"holds {array.dtype} of shape {array.shape}, but a table is numbers, by states and then actions"
        )
    states = [index[0] if len(index) == 1 else index for index in np.ndindex(array.shape[:-1])]
    values = array.reshape(len(states), -1).astype(float).tolist()
    return [["state", *range(array.shape[-1])], *([state, *row] for state, row in zip(states, values, strict=True))]


def workbook_rows(content: bytes) -> list[list[object]]:
    from python_calamine import CalamineError, CalamineWorkbook, CellError

    _require_small(content)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            sheet
            for sheet in (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
            if sheet.start
        ]
    except (CalamineError, OSError) as cause:
        raise InputError(f"cannot be read as a workbook ({cause})") from None
    if len(sheets) != 1:
        raise InputError(f"has {len(sheets)} sheets with something in them. Keep the table alone in one")
    if sheets[0].total_height * sheets[0].total_width > MAX_CELLS:
        raise InputError(_TOO_MANY)
    rows = sheets[0].to_python(skip_empty_area=False, preserve_errors=True)

    def shown(cell: object) -> object:
        return f"{cell:.15g}" if isinstance(cell, float) else cell.value if isinstance(cell, CellError) else cell

    return [[*map(shown, row)] for row in rows]


def _require_small(content: bytes) -> None:
    """The reader takes memory for every cell up to the last, and ends the whole process if there is too little."""
    claims = []
    # Whatever is not a sound archive is for the reader to judge.
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as packed:
        claims.append(sum(each.file_size for each in packed.infolist()) / MAX_UNPACKED_BYTES)
        for name in packed.namelist()[: 1_000 * (claims[0] <= 1)]:
            with packed.open(name) as part:
                if name == "content.xml":
                    claims.append(_open_document_cells(part) / MAX_CELLS)
                for letters, row in _LAST_CELL.findall(part.read(2_000)):
                    column = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
                    claims.append(column * int(row) / _LARGEST_CLAIM)
    if max(claims, default=0) > 1:
        raise InputError(f"{_TOO_MANY}, or of {MAX_UNPACKED_BYTES // 10**6} MB when it is unpacked")


def _open_document_cells(content: IO[bytes]) -> int:
    """Up to the last one with a value. This format states no size, and one tag can stand for a million empty rows."""
    row = column = height = width = 0

    def count(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, height, width
        if tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                height, width = max(height, row), max(width, column)
        elif tag == "table:table":
            row = 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = count
    parser.ParseFile(content)
    return height * width
