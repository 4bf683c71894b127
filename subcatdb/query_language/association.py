"""SQL for the association measures of a 2×2 contingency table."""

from typing import NamedTuple


class ContingencyTable(NamedTuple):
    """SQL expressions of type DOUBLE for one cell of a 2×2 table and for its margins."""

    observed: str
    row_total: str
    column_total: str
    total: str

    @property
    def direction(self) -> str:
        """1 if the cell exceeds its expected value, -1 if it falls short, and otherwise 0."""
        return f"sign({self.observed} * {self.total} - {self.row_total} * {self.column_total})"

    @property
    def log_likelihood(self) -> str:
        """The log-likelihood ratio G²."""
        count, row, column, total = self
        other_row, other_column = f"({total} - {row})", f"({total} - {column})"
        cells = [
            (count, row, column),
            (f"({row} - {count})", row, other_column),
            (f"({column} - {count})", other_row, column),
            (f"({other_row} - {column} + {count})", other_row, other_column),
        ]
        terms = "\n                + ".join(
            f"CASE WHEN least({cell}, {margin_1}, {margin_2}) > 0 "
            f"THEN {cell} * ln({cell} * {total} / ({margin_1} * {margin_2})) ELSE 0 END"
            for cell, margin_1, margin_2 in cells
        )
        return f"greatest(0, 2 * ({terms}))"

    @property
    def signed_log_likelihood(self) -> str:
        """G², negated if the cell falls short of its expected value."""
        return f"{self.direction} * {self.log_likelihood}"

    @property
    def log_dice(self) -> str:
        """The logDice score, whose maximum is 14."""
        return f"14 + log2(2 * {self.observed} / ({self.row_total} + {self.column_total}))"

    @property
    def pmi(self) -> str:
        """The pointwise mutual information, in bits."""
        return f"log2({self.observed} * {self.total} / ({self.row_total} * {self.column_total}))"
