"""A text, with its links back to the source. Offsets count characters (code points), not cells."""

from dataclasses import dataclass
from typing import NamedTuple


class Mention(NamedTuple):
    entity: str
    start: int
    end: int


class Fault(NamedTuple):
    """What a check found, and the stretch of text where."""

    kind: str
    detail: str
    start: int = 0
    end: int = 0


@dataclass(frozen=True)
class Realization:
    text: str
    mentions: tuple[Mention, ...] = ()
    faults: tuple[Fault, ...] = ()
    spans: tuple[tuple[int, int], ...] = ()
    """Where each sentence of the plan is said."""
    attention: tuple[float, ...] = ()
    """From 0 to 1, how closely the model looked at each token of the source, where a system shows that."""


class Alternative(NamedTuple):
    """Another wording of one sentence of a plan."""

    sentence: int
    realization: Realization
    scores: dict[str, float]


class Audit(NamedTuple):
    """What can be counted in a plain text, whoever wrote it."""

    entities: int
    named: int
    omissions: int
    repetitions: int
    hallucinations: int
    classes: tuple[tuple[str, bool], ...] = ()
    """A system's further kinds of text, and whether this text is of each."""
