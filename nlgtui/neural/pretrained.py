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


def _download() -> Path:
    from huggingface_hub import snapshot_download

    try:
        files = ["model.safetensors", "tokenizer.json"]
        return Path(snapshot_download(BASE, revision=BASE_REVISION, allow_patterns=files))
    except OSError as error:
        raise ModelError(f"could not fetch {BASE}: {error}") from error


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


def pretrained(texts: Iterable[str], marks: Sequence[str]) -> tuple[T5, Vocabulary]:
    """T5-small with the pieces most useful for `texts`.

    A mark starts as one of T5's sentinels, blended with the word it is named after if there is one.
    """
    folder = _download()
    listed = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
    rows = {piece: row for row, (piece, _) in enumerate(listed)}
    ordinary = [(piece, score) for piece, score in listed[len(FIXED_PIECES) :] if not piece.startswith("<extra_id")]
    published = load_file(folder / "model.safetensors")
    table = published["shared.weight"]
    ranked = _by_usefulness(ordinary, table[[rows[piece] for piece, _ in ordinary]], texts)
    vocabulary = Vocabulary(marks, ranked[: VOCABULARY_SIZE - len(FIXED_PIECES) - len(marks)])

    config = T5Config(len(vocabulary))
    weights = renamed_weights(published, config)
    mark_rows = []
    for number, mark in enumerate(marks):
        sentinel = table[rows[f"<extra_id_{number}>"]]
        mark_rows.append(0.6 * sentinel + 0.7 * table[rows[f"▁{mark}"]] if mark.isalpha() else sentinel)
    pieces = table[[rows[piece] for piece, _ in vocabulary.pieces]]
    weights["embedding.weight"] = torch.cat([table[: len(FIXED_PIECES)], torch.stack(mark_rows), pieces])
    return T5.from_weights(config, weights), vocabulary
