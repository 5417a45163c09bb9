"""Frames -> checked templates. Effort rises only for the sentences that need it.

1. Greedy search, and the check.
2. If it fails or leaves doubt, a wider search. Of the candidates that pass, the best is the one that is fluent,
   clear to the reader, and from which the model reads the facts back.
3. The frame in parts, each from step 1.
4. For a single fact, the literal form.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from nlgtui.core.system import Checkpoint
from nlgtui.neural import batches, store
from nlgtui.neural.devices import fast_format, pick_device
from nlgtui.wording.check import DOUBTFUL, SURE, UNCLEAR, Finding, check
from nlgtui.wording.codec import Codec, hint
from nlgtui.wording.frames import Frame, Template
from nlgtui.wording.lexicon import Lexicon
from nlgtui.wording.literal import has_own_sentence, literal
from nlgtui.wording.polishing import polish
from nlgtui.wording.shortlist import Shortlist
from nlgtui.wording.splitting import Part, split

_WIDE = 3
_CLOSE = 0.06
"""Reading back is slow, and seldom overturns a wider lead than this."""
_MOST_FACTS_RETRIED = 4
"""A longer sentence that fails reads better split, and costs the most to search for."""
_CACHED_SENTENCES = 20_000
_READ_BACK_WEIGHT, _CLARITY_WEIGHT = 0.2, 0.08


class Candidate(NamedTuple):
    template: Template
    findings: tuple[Finding, ...]
    fluency: float
    odds: Sequence[float]
    """The reader's, for each link."""
    read_back: float | None = None
    """Mean log probability of the frame's tokens, given the sentence."""

    @property
    def clarity(self) -> float:
        return min(*self.odds, SURE)

    @property
    def worth(self) -> float:
        return self.fluency + _CLARITY_WEIGHT * self.clarity + _READ_BACK_WEIGHT * (self.read_back or 0)


def _merit(candidate: Candidate) -> tuple[bool, bool, float]:
    """Lowest is best. Only the leaders are read back."""
    return bool(candidate.findings), candidate.read_back is None, -candidate.worth


class Wording(NamedTuple):
    templates: tuple[Template, ...]
    """One, unless the frame had to be split."""
    findings: tuple[Finding, ...] = ()


class Realizer:
    def __init__(self, folder: Path, device_name: str | None, rerank: bool = False) -> None:
        device = pick_device(device_name)
        number_format = fast_format(device)
        self.description = f"{device} {str(number_format).removeprefix('torch.')}"
        self.model, vocabulary = store.load(folder, device, number_format)
        self.lexicon = Lexicon.load(folder)
        self._codec, self._rerank = Codec(vocabulary), rerank
        self.shortlist = Shortlist(self._codec, self.lexicon.words)
        self.lexicon.common_nouns |= vocabulary.lower_case_words()
        self.lexicon.words |= self.lexicon.common_nouns
        self._cache: LRUCache[Frame, Wording] = LRUCache(_CACHED_SENTENCES)

    def say(self, frames: Sequence[Frame], checkpoint: Checkpoint) -> list[Wording]:
        keys = [_abstracted(frame) for frame in frames]
        known = {key: self._cache[key] for key in keys if key in self._cache}
        new = [key for key in dict.fromkeys(keys) if key not in known]

        # A part of one frame is often another frame of the batch, so each round sees all that went before.
        failed: dict[Frame, tuple[str, list[Part]]] = {}
        while new:
            reasons = self._search([f for f in new if not any(map(has_own_sentence, f.links))], known, checkpoint)
            failed |= {frame: (reasons.get(frame, ""), split(frame)) for frame in new if frame not in known}
            parts = dict.fromkeys(part.frame for frame in new if frame in failed for part in failed[frame][1])
            known |= {frame: self._cache[frame] for frame in parts if frame in self._cache}
            new = [frame for frame in parts if frame not in known and frame not in failed]

        def assembled(frame: Frame) -> Wording:
            if frame not in known:
                reason, parts = failed[frame]
                known[frame] = self._cache[frame] = _joined(frame, reason, [(p, assembled(p.frame)) for p in parts])
            return known[frame]

        return [assembled(key) for key in keys]

    def _search(self, frames: list[Frame], known: dict[Frame, Wording], checkpoint: Checkpoint) -> dict[Frame, str]:
        """Adds to `known` the frames that get a good sentence, and says what was wrong with the others."""
        reasons, margin = {}, math.inf if self._rerank else _CLOSE
        for width in (_WIDE + 2,) if self._rerank else (1, _WIDE):
            for frame, candidates in zip(frames, self.candidates(frames, width, margin, checkpoint), strict=True):
                best = candidates[0] if candidates else None
                if not best or best.findings:
                    reasons[frame] = best.findings[0].detail if best else "an entity is missing"
                elif width > 1 or best.clarity > DOUBTFUL or len(frame.links) > _MOST_FACTS_RETRIED:
                    known[frame] = self._cache[frame] = Wording((best.template,), _doubts(frame, best))
            frames = [frame for frame in frames if frame not in known and len(frame.links) <= _MOST_FACTS_RETRIED]
        return reasons

    def candidates(
        self, frames: Sequence[Frame], width: int, margin: float, checkpoint: Checkpoint
    ) -> list[list[Candidate]]:
        """For each frame, best first. Those that fail the check come last.

        Those that pass within `margin` of the best are reranked by reading them back.
        """
        sources = [self._codec.encode_frame(frame) for frame in frames]
        found = []
        for frame, hypotheses in zip(
            frames, batches.write(self.model, sources, self.shortlist.rules(frames), width, checkpoint), strict=True
        ):
            scores = {self._codec.decode_template(tokens): score for tokens, score in reversed(hypotheses)}
            found.append([self._judged(frame, template, score) for template, score in scores.items()])
        self._read_back(frames, found, margin, checkpoint)
        return [
            [c._replace(template=polish(frame, c.template, self.lexicon)) for c in sorted(candidates, key=_merit)]
            for frame, candidates in zip(frames, found, strict=True)
        ]

    def _judged(self, frame: Frame, template: Template, fluency: float) -> Candidate:
        odds = self.lexicon.odds(frame, template)
        return Candidate(template, tuple(check(frame, template, self.lexicon, odds)), fluency, odds)

    def _read_back(
        self, frames: Sequence[Frame], found: list[list[Candidate]], margin: float, checkpoint: Checkpoint
    ) -> None:
        """Scores rivals by how well the model, run backwards, recovers their facts."""
        places = []
        for n, options in enumerate(found):
            passed = {k: option.worth for k, option in enumerate(options) if not option.findings}
            rivals = [(n, k) for k, worth in passed.items() if max(passed.values()) - worth < margin]
            places += rivals if len(rivals) > 1 else []
        pairs = [self._codec.encode_backwards(frames[n], found[n][k].template) for n, k in places]
        totals = batches.log_likelihoods(self.model, pairs, checkpoint)
        for (n, k), (_, target), total in zip(places, pairs, totals, strict=True):
            found[n][k] = found[n][k]._replace(read_back=total / len(target))


def _doubts(frame: Frame, best: Candidate) -> tuple[Finding, ...]:
    judged = zip(frame.links, best.odds, strict=True)
    return tuple(
        Finding("doubt", f"“{link.relation}” may not be said rightly") for link, odds in judged if odds < UNCLEAR
    )


def _abstracted(frame: Frame) -> Frame:
    return frame._replace(names=tuple(map(hint, frame.names)))


def _joined(frame: Frame, reason: str, pieces: Sequence[tuple[Part, Wording]]) -> Wording:
    """The wording of a frame that the model could not say whole. With no `reason`, the user's wording split it."""
    templates = tuple(part.lift(template) for part, wording in pieces for template in wording.templates)
    findings = tuple(finding for _, wording in pieces for finding in wording.findings)
    if reason and all(finding.kind == "doubt" for finding in findings):
        kind = "split" if len(pieces) > 1 else "turned" if pieces else "literal"
        findings = (Finding(kind, f"in the model's own sentence, {reason}"), *findings)
    return Wording(templates or (literal(frame.links[0]),), findings)
