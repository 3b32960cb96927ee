"""Runs the sentence model. Its libraries are loaded by the first text, and only if there is one."""

import os
from functools import lru_cache
from pathlib import Path

import numpy as np

from catalog.meaning.model_files import BY_HAND, TOKENIZER, WEIGHTS, folder_of
from catalog.meaning.vectors import DIMENSIONS, Vector, unit
from crosshoc_site.foundation.web.refusals import BadInput

# The length that the model was trained on: about 90 words.
MOST_TOKENS = 128
LETTERS_A_PIECE = 3.3


class Encoder:
    """Threads can share one."""

    def __init__(self, folder: Path) -> None:
        # It reports to its makers unless this is set before it is loaded.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(folder / TOKENIZER)
        tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        # One core, so that pages and games keep the others.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / WEIGHTS, options, providers=["CPUExecutionProvider"]
        )

    def encode(self, text: str) -> Vector:
        """Singly, since the model rounds by the batch, and a text would depend on the others."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        ones = np.ones_like(ids)
        given = {"input_ids": ids, "attention_mask": ones, "token_type_ids": 0 * ones}
        return unit(self._session.run(None, given)[0][0].mean(axis=0))

    def knows(self, word: str) -> bool:
        """It has a vector for gibberish too, but has to spell that out of many short pieces."""
        return self._pieces(word) <= max(len(word) // LETTERS_A_PIECE, 1)

    def is_common(self, word: str) -> bool:
        """Whether its vocabulary has the word whole."""
        return self._pieces(word) == 1

    def _pieces(self, word: str) -> int:
        return len(self._tokenizer.encode(word, add_special_tokens=False).ids)


@lru_cache(1)
def encoder_of(model: str) -> Encoder:
    return Encoder(folder_of(model))


def check(folder: Path) -> None:
    try:
        shape = Encoder(folder).encode("a game").shape
    # ONNX Runtime's errors have no base class of their own.
    except Exception as error:
        raise BadInput(f"Those files are not a model that can be run. {BY_HAND}") from error
    if shape != (DIMENSIONS,):
        raise BadInput(f"That model does not give vectors of {DIMENSIONS} numbers. {BY_HAND}")
