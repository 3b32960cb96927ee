"""The sentence model's files. A site keeps its own copy, in a folder named by their digest."""

import hashlib
import shutil
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from crosshoc_site.foundation.files.storage import site_bucket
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
        for name, path in ON_THE_HUB.items():
            if not (found := next(filter(Path.is_file, [source / path, source / name]), None)):
                raise BadInput(f"{source} has no {name}. {BY_HAND}")
            shutil.copyfile(found, draft / name)
        check(draft)
        _keep(draft, model := _name_of(draft))
    return model


def share(model: str) -> None:
    """Give the bucket this machine's copy, or else take the bucket's."""
    if not (model and (bucket := site_bucket())):
        return
    fetch(model)
    for name in ON_THE_HUB if is_here(model) else []:
        with (path := folder_of(model) / name).open("rb") as file:
            bucket.put(f"models/{model}/{name}", file, path.stat().st_size)


def fetch(model: str) -> None:
    """Take a model that another machine has put into the bucket, if one has."""
    if not (model and (bucket := site_bucket())) or is_here(model):
        return
    folder_of("").mkdir(exist_ok=True)
    with TemporaryDirectory(dir=folder_of("")) as scratch, suppress(FileNotFoundError):
        (draft := Path(scratch, "model")).mkdir()
        for name in ON_THE_HUB:
            (draft / name).write_bytes(bucket.read(f"models/{model}/{name}"))
        if _name_of(draft) != model:
            raise OSError("The bucket's search model is damaged. Run `crosshoc index_games`")
        _keep(draft, model)


def _name_of(folder: Path) -> str:
    contents = b"".join((folder / name).read_bytes() for name in ON_THE_HUB)
    return hashlib.sha256(contents).hexdigest()[:16]


def _keep(draft: Path, model: str) -> None:
    try:
        draft.rename(folder_of(model))
    except OSError:
        # Another process may have been first.
        if not is_here(model):
            raise
