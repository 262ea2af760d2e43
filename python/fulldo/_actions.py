"""The arguments that say which plans `decide` and `report` may choose from."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

from ._arguments import FilePath
from .errors import FileError, InputError

Assumption: TypeAlias = Literal["monotone", "independent"]
Costs: TypeAlias = Mapping[str, float | Mapping[Any, float]]


class ActionFile:
    """A CSV file, which the native module splits at each delimiter that it tries."""

    def __init__(self, path: FilePath) -> None:
        self.name = os.fspath(path)
        try:
            self._text = Path(path).read_text(encoding="utf-8-sig")
        except OSError as error:
            raise FileError(f"cannot read '{self.name}': {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"'{self.name}' is not UTF-8 text; save it as CSV UTF-8") from error

    def split(self, delimiter: str) -> tuple[list[tuple[int, list[str]]], str | None]:
        """The rows with their lines, and why they end early, if they do."""
        reader = csv.reader(io.StringIO(self._text), delimiter=delimiter, skipinitialspace=True)
        rows = []
        try:
            for cells in reader:
                rows.append((reader.line_num, cells))
        except csv.Error as error:
            return rows, f"{reader.line_num}: {error}; look for a quote that is not closed"
        return rows, None
