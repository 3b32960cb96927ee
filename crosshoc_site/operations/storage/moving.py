"""Copies a site's uploads between the data folder and the bucket.

Only files that the database names are copied, so a second run brings back none that was deleted.
"""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from hashlib import file_digest

from crosshoc_site.foundation.files.storage import Files
from crosshoc_site.operations.storage.named import named_files

FILES_AT_ONCE = 4


class Outcome(StrEnum):
    COPIED = "Copied and verified"
    THERE = "There already"
    UNUSED = "Left behind, as unused or unfinished"
    MISSING = "In neither place"
    SPOILT = "Different after copying"


def move(source: Files, target: Files, *, delete: bool) -> dict[Outcome, list[str]]:
    named, here, there = dict(named_files()), dict(source.sizes()), dict(target.sizes())

    def bring(name: str) -> Outcome:
        # What is left of an upload that stopped must never replace the finished file.
        if name in here and named[name] in (None, here[name]):
            return _copy(name, here[name], source, target, may_be_there=name in there)
        is_there = name in there and named[name] in (None, there[name])
        return Outcome.THERE if is_there else Outcome.MISSING

    outcomes = defaultdict(list, {Outcome.UNUSED: sorted(here.keys() - named.keys())})
    with ThreadPoolExecutor(FILES_AT_ONCE) as threads:
        for name, outcome in zip(named, threads.map(bring, named), strict=True):
            outcomes[outcome].append(name)
    if delete and not outcomes[Outcome.SPOILT]:
        for name in here.keys() & {*outcomes[Outcome.COPIED], *outcomes[Outcome.THERE]}:
            source.delete(name)
    return outcomes


def _copy(name: str, size: int, source: Files, target: Files, *, may_be_there: bool) -> Outcome:
    try:
        digest = _digest(source, name)
        if may_be_there and _digest(target, name) == digest:
            return Outcome.THERE
        with source.stream(name) as content:
            target.put(name, content, size)
    except FileNotFoundError:
        # The site may be running, and its owner has replaced it just now.
        return Outcome.MISSING
    return Outcome.COPIED if _digest(target, name) == digest else Outcome.SPOILT


def _digest(files: Files, name: str) -> bytes:
    with files.stream(name) as content:
        return file_digest(content, "sha256").digest()  # type: ignore[arg-type]
