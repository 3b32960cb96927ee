"""Turning a file's bytes into text, or refusing where that would be a guess."""

import re

from catalog.importing.report import Refused, Report

WESTERN = "cp1252"

# Letters of two bytes may end in any byte from "@" on.
_WORD = re.compile(rb"[^\0-/:-?]+")
_MARK_AT_LINE_START = re.compile("^\ufeff", re.MULTILINE)


def text_of(data: bytes, named: str, report: Report) -> str:
    encoding = named or _detected(data, report)
    try:
        return _MARK_AT_LINE_START.sub("", data.decode(encoding))
    except LookupError as error:
        raise Refused(f"There is no encoding called {encoding!r}.") from error
    except UnicodeError as error:
        line = len((data[: getattr(error, "start", 0)] + b".").splitlines())
        doubt = "" if named else ", and the file's encoding cannot be told with confidence"
        raise Refused(
            f"Line {line} is not in {encoding}{doubt}. Name the encoding or, if only a few lines "
            "differ from the rest, type their accents and symbols again.",
            flags=f"That is --encoding NAME; Excel's Western CSV is {WESTERN}.",
        ) from error


def _detected(data: bytes, report: Report) -> str:
    """What chardet says, or UTF-8 where it is unsure, which fails rather than garbles."""
    # Slow to load, which no other process of the site should have to do.
    import chardet

    sample = data if b"\0" in data else _words_beyond_ascii(data)
    guess = chardet.detect(sample, max_bytes=len(sample) + 1, compat_names=False)
    encoding = guess["encoding"] or "utf-8"
    if guess["confidence"] <= chardet.MINIMUM_THRESHOLD and not _is_western(sample, encoding):
        return "utf-8"
    if not encoding.startswith(("utf", "ascii")):
        glimpse = sample.decode(encoding, "replace")[:30]
        report.warnings.append(
            f"The file is not UTF-8, and is read as {encoding}, which gives {glimpse!r}. "
            "If that looks wrong, name the file's encoding."
        )
    return encoding


def _words_beyond_ascii(data: bytes) -> bytes:
    """Thousands of plain rows would drown the few words that tell encodings apart."""
    lines = b" ".join(line for line in data.splitlines() if not line.isascii())
    return b" ".join(word for word in _WORD.findall(lines) if not word.isascii())


def _is_western(sample: bytes, encoding: str) -> bool:
    """A few accents never make chardet sure, so it is believed when it finds Excel's usual ones."""
    has_utf8 = not sample.decode(errors="ignore").isascii()
    return not has_utf8 and sample.decode(encoding, "replace") == sample.decode(WESTERN, "replace")
