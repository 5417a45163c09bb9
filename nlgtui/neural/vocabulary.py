"""Text <-> token ids, with marks that no text can spell."""

import unicodedata
from collections.abc import Iterable, Sequence

from tokenizers import Tokenizer, models

FIXED_PIECES = ("<pad>", "</s>", "<unk>")
UNKNOWN = 2


class Vocabulary:
    """Ids run: padding, end, unknown, the marks, the pieces. Only the last are known to the tokenizer.

    >>> vocabulary = Vocabulary(["<0>"], [("▁", -2.0), ("▁a", -1.0), ("0", -2.0)])
    >>> vocabulary.mark("<0>"), vocabulary.encode(" a <0>")
    (3, [5, 4, 2, 6, 2])
    """

    def __init__(self, marks: Sequence[str], pieces: Iterable[tuple[str, float]]) -> None:
        self.marks = tuple(marks)
        self.pieces = [(piece, score) for piece, score in pieces]
        self._first_piece = len(FIXED_PIECES) + len(self.marks)
        self.spellings = [""] * self._first_piece + [piece.replace("▁", " ") for piece, _ in self.pieces]
        self._tokenizer = Tokenizer(models.Unigram([*self.pieces, ("\0", -100.0)], unk_id=len(self.pieces)))

    def __len__(self) -> int:
        return len(self.spellings)

    def mark(self, name: str) -> int:
        return len(FIXED_PIECES) + self.marks.index(name)

    def encode(self, text: str) -> list[int]:
        """A word's leading space is part of its first piece, so `text` usually starts with one."""
        ids = self._tokenizer.encode(unicodedata.normalize("NFKC", text).replace(" ", "▁")).ids
        return [UNKNOWN if piece == len(self.pieces) else piece + self._first_piece for piece in ids]

    def decode(self, tokens: Iterable[int]) -> str:
        return "".join(self.spellings[token] for token in tokens)

    def lower_case_words(self) -> set[str]:
        """The whole words that are commoner in lower case than with a capital."""
        scores = {piece[1:]: score for piece, score in self.pieces if piece[0] == "▁" and len(piece) > 3}
        return {word for word, score in scores.items() if word.islower() and score > scores.get(word.title(), -99)}
