"""Guards that any search can use."""

from collections.abc import Sequence

from nlgtui.neural.search import Guard


def no_repeats(size: int) -> Guard:
    """No run of `size` tokens twice, and no token twice in a row.

    >>> no_repeats(2)([7, 8, 9, 7])
    [7, 8]
    """

    def guard(written: Sequence[int]) -> list[int]:
        tail = written[1 - size :]
        return [
            *written[-1:],
            *(written[n + size - 1] for n in range(len(written) - size + 1) if written[n : n + size - 1] == tail),
        ]

    return guard
