"""A table of numbers and words, from a DataFrame or from a text file as programs and spreadsheets save it."""

import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.formats.captions import meanings_of
from jointmc.formats.text import read_text

_SPACES = r"\s+"
_SEPARATORS = (",", ";", "|", "\t", _SPACES)
_BLANK = ' \t,;|"\xa0\x1a'
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_WITH_POINT = re.compile(r"(?<![\w.:])\d+\.\d+(?![\w.])")
_MAYBE_GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)")
"""A spreadsheet's error value, such as #DIV/0!, begins no comment."""
_FEWEST_COLUMNS = 4
_LARGEST = 2**31 - 2
_UNUSED = -1
"""What MOTChallenge writes into a column that holds nothing."""


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    """Empty where the table has none."""
    columns: list[Array]
    """Each holds numbers, or objects of any kind. An empty cell is NaN or None."""
    row_error: Callable[[int, str], UserError]
    """Words a problem with a row so that the user can find the row."""

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def filled(self, column: int) -> Array:
        import pandas as pd

        return ~pd.isna(self.columns[column]) if column < len(self.columns) else np.zeros(len(self), bool)

    def cells(self, column: int) -> Array:
        """NaN where a cell holds no number."""
        import pandas as pd

        if column >= len(self.columns):
            return np.full(len(self), np.nan)
        cells = self.columns[column]
        if cells.dtype.kind not in "biuf":
            cells = pd.to_numeric([str(cell).replace("\N{MINUS SIGN}", "-").strip() for cell in cells], errors="coerce")
        return np.asarray(cells, np.float64)

    def numbers(self, column: int, name: str) -> Array:
        what, values = f"the {name} (column {column + 1})", self.cells(column)
        self.reject(~self.filled(column), f"{what} is empty, or the row is cut off before it")
        self.reject(~np.isfinite(values), f"{what} is not a finite number")
        self.reject(np.abs(values) > _LARGEST, f"{what} is too large")
        return values

    def integers(self, column: int, name: str) -> Array:
        values = self.numbers(column, name)
        self.reject(values != np.rint(values), f"the {name} (column {column + 1}) is not a whole number")
        return values.astype(np.int32)

    def words(self, column: int) -> Array:
        """The cells as text. A whole number is written without a point, and an empty cell as ''."""
        import pandas as pd

        codes, distinct = pd.factorize(self.columns[column].astype(object))
        texts = (unicodedata.normalize("NFKC", str(cell)).strip() for cell in distinct)
        words = [re.sub(r"^(-?\d+)\.0*$", r"\1", text) for text in texts]
        # An empty cell has the code -1.
        return np.array([*words, ""])[codes]

    def reject(self, bad_rows: Array, problem: str) -> None:
        """Raises for the first of the rows that are marked, if any."""
        if bad_rows.any():
            raise self.row_error(int(bad_rows.argmax()), problem)


def table_of(data_frame: Any) -> Table:
    """From a DataFrame of pandas or Polars. A named index counts as a column."""
    import pandas as pd

    if not isinstance(data_frame, pd.DataFrame):
        data_frame = pd.DataFrame({caption: list(data_frame[caption]) for caption in data_frame.columns})
    levels = [name for name in data_frame.index.names if name is not None and name not in data_frame.columns]
    columns = [*data_frame.items(), *((name, data_frame.index.get_level_values(name)) for name in levels)]

    def row_error(row: int, problem: str) -> UserError:
        return UserError(f"Row {row} of the DataFrame, counted from 0: {problem}. Correct or drop the row.")

    header = [str(caption) for caption, _ in columns]
    return Table("The DataFrame", header, [cells.to_numpy() for _, cells in columns], row_error)


def read_table(path: Path) -> Table:
    """Skips empty rows, `#` comments, a title, and repetitions of the header."""
    lines = read_text(path).splitlines()
    filled = [index for index, line in enumerate(lines) if line.strip(_BLANK)]
    rows = [index for index in filled if "#" not in lines[index] or not _COMMENT.match(lines[index])]
    first = next((index for index in rows if _holds_data(lines[index])), len(lines))
    above = [lines[index] for index in filled if index < first]
    headings = set(above)
    rows = [index for index in rows if index >= first and lines[index] not in headings]
    body = [lines[index] for index in rows]

    def row_error(row: int, problem: str) -> UserError:
        return UserError(
            f"{path}, line {rows[row] + 1}: {problem}: {body[row][:80]!r}. "
            "Correct or delete the line; docs/inputs.md describes the format."
        )

    if not body:
        header = _header_among(above[-1:], ",", 0)
        if not header and any(not _COMMENT.match(line) for line in above):
            raise UserError(f"{path} has no rows of numbers. docs/inputs.md describes the format.")
        return Table(str(path), header, [], row_error)
    separator = _separator_of(body[0])
    bare = _without_quoted_cells(body, separator)
    widths = np.array([len(line.split()) if separator == _SPACES else line.count(separator) + 1 for line in bare])
    usual_width = int(np.median(widths))
    table = Table(str(path), _header_among(above, separator, usual_width), [], row_error)
    table.reject(np.array(['"' in line for line in bare]), "a quotation mark is not closed, or stands inside a cell")
    table.reject(np.array(["\0" in line for line in body]), "the line holds bytes that are no text")
    if len(body) > 1 and widths[-1] < widths[:-1].min():
        raise row_error(len(body) - 1, "the last row is cut off")
    table = _with_decimal_points(replace(table, columns=_parse(path, body, separator, widths.max())), body)
    if separator == ";":
        _reject_grouping_points(table, body)
    _reject_surplus_cells(table, usual_width)
    return table


def _parse(path: Path, lines: list[str], separator: str, width: int) -> list[Array]:
    import pandas as pd

    try:
        cells = pd.read_csv(
            io.StringIO("\n".join(lines)),
            sep=separator,
            names=range(width),
            index_col=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
    except (pd.errors.ParserError, OverflowError) as error:
        raise UserError(f"{path} is not a table: {str(error).strip()}. docs/inputs.md describes the format.") from error
    return [column.to_numpy() for _, column in cells.items()]


def _with_decimal_points(table: Table, lines: list[str]) -> Table:
    """Turns decimal commas into points, unless they may as well group thousands."""
    columns, with_comma, surely_decimal = list(table.columns), np.zeros(len(table), bool), False
    for index, column in enumerate(columns):
        if column.dtype != object:
            continue
        rows = [row for row, cell in enumerate(column) if "," in str(cell) and _NUMBER.fullmatch(cell.strip())]
        surely_decimal |= any(not _MAYBE_GROUPED.fullmatch(cell.strip()) for cell in column[rows])
        with_comma[rows] = True
        columns[index] = column.copy()
        columns[index][rows] = [cell.replace(",", ".") for cell in column[rows]]
    if not surely_decimal:
        table.reject(with_comma, "a comma may mark decimals or group thousands (save numbers without grouping)")
    elif any(map(_WITH_POINT.search, lines)):
        table.reject(with_comma, "the file has numbers with a point and with a comma, so either may group digits")
    return replace(table, columns=columns)


def _reject_grouping_points(table: Table, lines: list[str]) -> None:
    """Spreadsheets that separate cells by semicolons write 1234 as 1.234, if told to group digits."""
    if all(_MAYBE_GROUPED.fullmatch(number) for line in lines for number in _WITH_POINT.findall(line)):
        with_point = np.array([bool(_WITH_POINT.search(line)) for line in lines])
        table.reject(with_point, "a point may mark decimals or group thousands (save numbers without grouping)")


def _reject_surplus_cells(table: Table, usual_width: int) -> None:
    """A stray separator, or a caption too few, moves values under the wrong caption."""
    width = len(table.header) or usual_width
    norm = f"the header's {width} captions" if table.header else f"the {width} of most rows"
    for column in range(width, len(table.columns)):
        table.reject(table.filled(column) & (table.cells(column) != _UNUSED), f"the row has more cells than {norm}")


def _header_among(lines: list[str], separator: str, width: int) -> list[str]:
    """The line that has known captions, or else one that has about a cell for each column. The rest are titles."""
    lines = [re.sub(r"^\s*#+ *(?=[^,;|\t])", "", line) for line in reversed(lines)]
    own = [cells for cells in (_split(line, separator) for line in lines) if len(cells) >= _FEWEST_COLUMNS]
    # A header in a comment, as NumPy writes it, need not have the separator of the rows.
    any_split = own + [_split(line, other) for other in _SEPARATORS for line in lines]
    least_filled = width if separator == _SPACES else _FEWEST_COLUMNS
    headers = (
        [cells for cells in any_split if _count_known(cells) >= _FEWEST_COLUMNS]
        or [cells for cells in own if _count_known(cells) >= 2]
        or [cells for cells in own if least_filled <= sum(map(bool, cells)) <= width]
    )
    return headers[0] if headers else []


def _count_known(captions: list[str]) -> int:
    return sum(meaning is not None for meaning in meanings_of(captions))


def _split(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == _SPACES else line
    between = separator if separator == _SPACES else re.escape(separator)
    outside_quotes = r'(?=[^"]*(?:"[^"]*"[^"]*)*$)' if '"' in line and line.count('"') % 2 == 0 else ""
    return [cell.strip(' \t"') for cell in re.split(between + outside_quotes, line)]


def _without_quoted_cells(lines: list[str], separator: str) -> list[str]:
    before = r"[ \t]" if separator == _SPACES else re.escape(separator)
    quoted = re.compile(rf'(?:^|(?<={before})) *(?:"[^"]*")+')
    return [quoted.sub("_", line) if '"' in line else line for line in lines]


def _count_numbers(line: str, separator: str) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in _split(line, separator))


def _separator_of(line: str) -> str:
    return max(_SEPARATORS, key=lambda separator: _count_numbers(line, separator))


def _holds_data(line: str) -> bool:
    """A damaged first row must count as data, so that it is reported and not taken for a title."""
    separator = _separator_of(line)
    cells, count = _split(line, separator), _count_numbers(line, separator)
    if separator == _SPACES:
        return count >= _FEWEST_COLUMNS or 2 * count > len(cells) > 1
    return count >= 2
