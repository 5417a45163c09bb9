"""Exact tests on counts."""

from scipy.stats import binomtest, fisher_exact


def fisher(errors: int, total: int, other_errors: int, other_total: int) -> float:
    """Two-sided p that two systems err at the same rate.

    >>> round(fisher(1, 10, 11, 14), 4)
    0.0028
    """
    return float(fisher_exact([[errors, total - errors], [other_errors, other_total - other_errors]]).pvalue)


def sign_test(wins: int, losses: int) -> float:
    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
