"""What the estimators' costs have in common."""

from abuse_acoustics.common.cost import Cost, table_mb

_OVERHEAD_SECONDS = 0.05


def fit_cost(seconds: float, rows: int, width: int, extra_bytes: int = 0) -> Cost:
    """A fit that computes for `seconds`, and holds `extra_bytes` beside its table."""
    return Cost(_OVERHEAD_SECONDS + seconds, table_mb(rows, width) + extra_bytes // 2**20)


def rows_held(train_rows: int, test_rows: int) -> int:
    """Test rows are copied half as often as training rows."""
    return train_rows + test_rows // 2
