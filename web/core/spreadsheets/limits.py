"""How large a sheet may be."""

from web.core.errors import UserError

MAX_SHEET_BYTES = 10 << 20
MAX_UNPACKED_BYTES = 32 << 20
MAX_ROWS = 50_000
MAX_COLUMNS = 2000
MAX_CELLS = 1_000_000


def check_extent(row_count: int, cell_count: int, width: int = 0) -> None:
    if row_count > MAX_ROWS or width > MAX_COLUMNS or cell_count > MAX_CELLS:
        raise UserError(
            f"The table is too large: the limits are {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns "
            f"and {MAX_CELLS:,} cells. Copy the rows and columns that matter into a new file."
        )
