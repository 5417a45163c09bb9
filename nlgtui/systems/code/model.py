"""CODE-NN (Iyer et al., 2016): an LSTM that writes a summary while it attends to a bag of the code's words."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from statistics import fmean

import torch

from nlgtui.core.source import Source
from nlgtui.core.system import carry_on
from nlgtui.neural import batches, store
from nlgtui.neural.consensus import grams
from nlgtui.neural.guards import no_repeats
from nlgtui.neural.layers import shifted
from nlgtui.neural.recurrent import Recurrent
from nlgtui.neural.search import Draw, Rules
from nlgtui.neural.t5 import END, pad
from nlgtui.neural.trainer import Example
from nlgtui.neural.vocabulary import UNKNOWN
from nlgtui.neural.words import Words
from nlgtui.systems.base import Run
from nlgtui.systems.code.bags import alias_word, anonymised, bag_of, title_words
from nlgtui.wording.english import FUNCTION_WORDS

Summary = tuple[str, ...]

_WIDTH, _DRAWS, _KEPT = 24, 48, 10
_SHORTEST, _USUAL_LENGTH, _LONGEST = 5, 9, 22
_MOST_TITLE_WORDS, _MOST_CODE_WORDS, _LARGEST_BAG = 2500, 5000, 120
_COMMON = 15
_SPELLINGS = {
    "i": "I",
    "sql": "SQL",
    "mysql": "MySQL",
    "sqlite": "SQLite",
    "oracle": "Oracle",
    "postgresql": "PostgreSQL",
}


class CodeModel:
    def __init__(self, folder: Path, device: torch.device) -> None:
        self.network, tables = store.load_small(folder, Recurrent, device)
        self.words, self.spellings = Words(tables["words"]), tables["spellings"] | _SPELLINGS
        written = self.words.decode(range(self.network.config.written or 0))
        self._prose = [token for token, word in enumerate(written) if word and not word.startswith("<")]
        self._aliases = {word: token for token, word in enumerate(written) if word.startswith("<")}
        self._repeatable = set(self.words.encode(FUNCTION_WORDS))
        self._no_repeats = no_repeats(2)

    def _bag(self, source: Source) -> list[int]:
        return [token for token in self.words.encode(bag_of(source)) if token != UNKNOWN] or [UNKNOWN]

    def _guard(self, written: Sequence[int]) -> Iterable[int]:
        again = (token for token in written if token not in self._repeatable)
        return *self._no_repeats(written), *again, *[END] * (len(written) < _SHORTEST)

    def _expected(self, source: Source) -> Counter[tuple[Hashable, ...]]:
        """In how many of the summaries that the model draws each n-gram stands."""
        rules = Rules.uncounted(self._prose, [_LONGEST] * _DRAWS)._replace(draws=[Draw(n, 1.0) for n in range(_DRAWS)])
        drawn = batches.write(self.network, [self._bag(source)] * _DRAWS, rules, 1, carry_on)
        return Counter(
            gram for found in drawn if found for gram in set().union(*grams(self.words.decode(found[0].tokens)))
        )

    def scores(self, source: Source, summaries: Sequence[Summary]) -> list[float]:
        """The log of the BLEU that each may expect. The likeliest summary is long and particular, and mostly wrong."""
        expected = self._expected(source)
        return [
            fmean(
                math.log((sum(expected[g] for g in own) / _DRAWS + 0.01) / max(1, len(own))) for own in grams(summary)
            )
            + min(0, 1 - _USUAL_LENGTH / len(summary))
            for summary in summaries
        ]

    def summaries(self, source: Source) -> list[tuple[Summary, float]]:
        """The best of a beam's, with their scores."""
        own = [
            self._aliases[f"<{alias}>"]
            for alias in source.entities
            if alias_word(alias) == f"<{alias}>" in self._aliases
        ]
        rules = Rules.uncounted(self._prose, [_LONGEST])._replace(own=[own], guards=[self._guard])
        [found] = batches.write(self.network, [self._bag(source)], rules, _WIDTH, carry_on)
        summaries = [tuple(self.words.decode(tokens)) for tokens, _ in found]
        return sorted(zip(summaries, self.scores(source, summaries), strict=True), key=lambda pair: -pair[1])[:_KEPT]

    @torch.inference_mode()
    def attention(self, source: Source, summary: Summary) -> dict[str, float]:
        """For each known word of the code, the most attention that it got, against the word that got most."""
        network, bag = self.network, self._bag(source)
        targets = pad([[*self.words.encode(summary), END]], network.device)
        peaks = network.decode(shifted(targets), network.encode(pad([bag], network.device)), ())[1][0].amax(0)
        return dict(zip(self.words.decode(bag), (peaks / peaks.max()).tolist(), strict=True))


def learn(sources: Sequence[Source], run: Run) -> None:
    titles = [(source, title) for source in sources for title in source.references]
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for word in (word for _, title in titles for word in title_words(title)[1:]):
        spellings[word.lower()][word] += 1
    common = {word for word, counts in spellings.items() if counts.total() >= _COMMON}
    pairs = [(bag_of(source), anonymised(title, source, common)) for source, title in titles]
    least = 1 if len(pairs) < 1000 else 4
    written = Words.learn((word for _, title in pairs for word in title), least, _MOST_TITLE_WORDS)
    words = Words.learn((word for bag, _ in pairs for word in bag), least, _MOST_CODE_WORDS, written.listed)
    examples: list[Example] = [
        ([t for t in words.encode(bag) if t != UNKNOWN][:_LARGEST_BAG] or [UNKNOWN], [*written.encode(title), END])
        for bag, title in pairs
    ]
    network = Recurrent(vocabulary=len(words), written=len(written), width=160, ordered=False, dropout=0.3)
    run.fit(network, examples)
    usual = {word: spellings[word].most_common(1)[0][0] for word in written.listed if spellings[word]}
    store.save_small(run.out, network, words=words.listed, spellings={w: s for w, s in usual.items() if w != s})
