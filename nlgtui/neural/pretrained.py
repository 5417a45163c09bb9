"""Starts a model from a published T5 checkpoint, with its vocabulary cut to what is needed."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from nlgtui.core.errors import ModelError
from nlgtui.neural.t5 import T5, T5Config
from nlgtui.neural.vocabulary import FIXED_PIECES, Vocabulary

BASE = "google-t5/t5-small"
BASE_REVISION = "df1b051c49625cf57a3d0d8d3863ed4d13564fe4"
VOCABULARY_SIZE = 12_000

Piece = tuple[str, float]


def renamed_weights(published: Mapping[str, Tensor], config: T5Config) -> dict[str, Tensor]:
    """transformers' names -> ours, with the projections that share an input joined."""

    def joined(prefix: str, parts: Iterable[str]) -> Tensor:
        return torch.cat([published[f"{prefix}.{part}.weight"] for part in parts])

    weights = {"embedding": published["shared.weight"]}
    for side, count in (("encoder", config.encoder_layers), ("decoder", config.decoder_layers)):
        weights[f"{side}_bias"] = joined(f"{side}.block.0.layer.0", ["SelfAttention.relative_attention_bias"])
        weights[f"{side}_norm"] = joined(side, ["final_layer_norm"])
        sublayers: list[tuple[str, str, dict[str, Sequence[str]]]] = [
            ("attention", "SelfAttention", {"qkv": "qkv", "out": "o"}),
            ("cross", "EncDecAttention", {"query": "q", "kv": "kv", "out": "o"}),
            ("feed", "DenseReluDense", {"up": ["wi"], "down": ["wo"]}),
        ]
        if side == "encoder":
            del sublayers[1]
        for number in range(count):
            for place, (ours, theirs, projections) in enumerate(sublayers):
                prefix = f"{side}.block.{number}.layer.{place}"
                weights[f"{side}.{number}.{ours}.norm"] = joined(prefix, ["layer_norm"])
                for name, parts in projections.items():
                    weights[f"{side}.{number}.{ours}.{name}"] = joined(f"{prefix}.{theirs}", parts)
    return {f"{name}.weight": weight for name, weight in weights.items()}


def _fetched(name: str) -> Path:
    """From the hub the first time, with a progress bar. The revision is fixed, so the cache serves it after."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(BASE, name, revision=BASE_REVISION))
    except OSError as error:
        raise ModelError(f"could not fetch {BASE} from the Hugging Face hub: {error}") from error


def _published() -> tuple[dict[str, Tensor], list[Piece]]:
    listed = json.loads(_fetched("tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
    return load_file(_fetched("model.safetensors")), [(piece, score) for piece, score in listed]


def _by_usefulness(pieces: list[Piece], embeddings: Tensor, texts: Iterable[str]) -> list[Piece]:
    """Single characters, so that every word can be spelt; pieces in use; then common English ones.

    T5 also knows German, French and Romanian. A line fitted between the embeddings of accented pieces and of
    those in use tells their pieces from English ones.
    """
    full = Vocabulary((), pieces)
    uses = Counter(token - len(FIXED_PIECES) for text in set(texts) for token in full.encode(text))
    words = [number for number, (piece, _) in enumerate(pieces) if len(piece) > 4 and piece.islower()]
    known = [number for number in words if uses[number] > 1 or not pieces[number][0].lstrip("▁").isascii()]
    labels = torch.tensor([[-1.0 if uses[number] > 1 else 1.0] for number in known])
    features = torch.nn.functional.pad(torch.nn.functional.normalize(embeddings), (0, 1), value=1.0)
    foreign = (features @ torch.linalg.lstsq(features[known], labels, driver="gelsd").solution > -0.3)[:, 0].tolist()

    def rank(number: int) -> tuple[bool, bool, bool, bool, float]:
        piece, score = pieces[number]
        return len(piece.lstrip("▁")) > 1, uses[number] < 2, foreign[number], not piece.islower(), -score

    return [pieces[number] for number in sorted(range(len(pieces)), key=rank)]


def vocabulary_for(texts: Iterable[str], marks: Sequence[str]) -> Vocabulary:
    """T5-small's pieces that are most useful for `texts`."""
    published, listed = _published()
    rows = [row for row, (piece, _) in enumerate(listed) if piece not in FIXED_PIECES and "<extra_id" not in piece]
    ranked = _by_usefulness([listed[row] for row in rows], published["shared.weight"][rows], texts)
    return Vocabulary(marks, ranked[: VOCABULARY_SIZE - len(FIXED_PIECES) - len(marks)])


def base_weights(vocabulary: Vocabulary) -> dict[str, Tensor]:
    """A mark starts as one of T5's sentinels, blended with the word it is named after if there is one."""
    published, listed = _published()
    rows, table = {piece: row for row, (piece, _) in enumerate(listed)}, published["shared.weight"]
    mark_rows = []
    for number, mark in enumerate(vocabulary.marks):
        sentinel = table[rows[f"<extra_id_{number}>"]]
        mark_rows.append(0.6 * sentinel + 0.7 * table[rows[f"▁{mark}"]] if mark.isalpha() else sentinel)
    pieces = table[[rows[piece] for piece, _ in vocabulary.pieces]]
    embedding = torch.cat([table[: len(FIXED_PIECES)], torch.stack(mark_rows), pieces])
    return renamed_weights(published, T5Config(len(vocabulary))) | {"embedding.weight": embedding}


def pretrained(texts: Iterable[str], marks: Sequence[str]) -> tuple[T5, Vocabulary]:
    vocabulary = vocabulary_for(texts, marks)
    return T5.from_weights(T5Config(len(vocabulary)), base_weights(vocabulary)), vocabulary
