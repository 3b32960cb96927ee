"""The sentence model's files. A site keeps its own copy, in a folder named by their digest."""

import hashlib
import shutil
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from crosshoc_site.foundation.web.refusals import BadInput

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# The thresholds of search were set for these very weights.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WEIGHTS, TOKENIZER = "model_quantized.onnx", "tokenizer.json"
ON_THE_HUB = {WEIGHTS: f"onnx/{WEIGHTS}", TOKENIZER: TOKENIZER}
BY_HAND = (
    f"Put {' and '.join(ON_THE_HUB.values())} from https://huggingface.co/{REPOSITORY} "
    "into a folder, and name that with --model."
)
NO_RUNTIME = (
    "Search by meaning needs Crosshoc's extra `meaning`, which is not installed. In a checkout, "
    "run `.tools/bin/uv sync --frozen --no-dev --inexact --extra meaning`, and elsewhere "
    "`pip install 'PATH[meaning]'`. Its ONNX Runtime is made for 64-bit Windows, 64-bit Linux "
    "other than Alpine, and macOS 14 or later on Apple silicon. Search goes by titles and words "
    "without it."
)


def folder_of(model: str) -> Path:
    return Path(settings.DATA_DIR, "models", model)


def is_here(model: str) -> bool:
    """A backup has the vectors but not the model, so a restored site is without it at first."""
    return bool(model) and folder_of(model).is_dir()


@cache
def has_runtime() -> bool:
    return all(map(find_spec, ["huggingface_hub", "onnxruntime", "tokenizers"]))


def can_run(model: str) -> bool:
    """A data folder may have been moved to a computer that has no runtime for its model."""
    return is_here(model) and has_runtime()


def from_hub() -> str:
    from huggingface_hub import hf_hub_download

    with TemporaryDirectory() as scratch:
        try:
            for path in ON_THE_HUB.values():
                hf_hub_download(REPOSITORY, path, revision=REVISION, local_dir=scratch)
        # The hub's client lets its HTTP library's errors through, beside its own.
        except Exception as error:
            reason = str(error).partition("\n")[0].rstrip(".")
            raise BadInput(f"The model could not be fetched: {reason}. {BY_HAND}") from error
        return from_folder(Path(scratch))


def from_folder(source: Path) -> str:
    """Copy a model into the data folder, if it works, and return its name there."""
    from catalog.meaning.encoder import check

    folder_of("").mkdir(exist_ok=True)
    with TemporaryDirectory(dir=folder_of("")) as scratch:
        (draft := Path(scratch, "model")).mkdir()
        digest = hashlib.sha256()
        for name, path in ON_THE_HUB.items():
            if not (found := next(filter(Path.is_file, [source / path, source / name]), None)):
                raise BadInput(f"{source} has no {name}. {BY_HAND}")
            digest.update(shutil.copyfile(found, draft / name).read_bytes())
        check(draft)
        if not is_here(model := digest.hexdigest()[:16]):
            draft.rename(folder_of(model))
    return model
