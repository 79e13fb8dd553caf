"""Shares points between tests."""

from decimal import ROUND_DOWN, Decimal


def share_evenly(points: Decimal, count: int) -> list[Decimal]:
    """Shares that add up to exactly `points`, so that thirds of 100 still make a full score."""
    if not count:
        return []
    share = points / count
    step = Decimal(1).scaleb(points.adjusted() - 20)
    if share != share.quantize(step):
        share = share.quantize(step, ROUND_DOWN)
    return [share] * (count - 1) + [points - share * (count - 1)]
