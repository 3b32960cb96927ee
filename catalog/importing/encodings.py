"""Turning a file's bytes into text, or refusing where that would be a guess."""

import re

from catalog.importing.report import ImportReport, Refused

# Wrong guesses reach 0.25, which is over chardet's own threshold.
CONFIDENT = 0.3

_MARK_AT_LINE_START = re.compile("^\ufeff", re.MULTILINE)


def text_of(data: bytes, named: str, report: ImportReport) -> str:
    encoding = named or _detected(data)
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise Refused(f"There is no encoding called {encoding!r}.") from error
    except UnicodeError as error:
        line = len((data[: getattr(error, "start", 0)] + b".").splitlines())
        doubt = "" if named else ", and the file's encoding cannot be told with confidence"
        raise Refused(
            f"Line {line} is not in {encoding}{doubt}. If only a few lines differ from the rest, "
            "type their accents and symbols again. Otherwise set Encoding to the file's own. "
            "Excel's usual CSV is Windows Western.",
            flags="Here that is --encoding NAME, such as --encoding cp1252.",
        ) from error
    if not named and not encoding.startswith(("utf", "ascii")):
        report.warnings.append(f"The file is not UTF-8, and is read as {encoding}.")
    return _MARK_AT_LINE_START.sub("", text)


def _detected(data: bytes) -> str:
    """Where chardet is unsure this is UTF-8, which fails at a line and never garbles."""
    # Slow to load, which no other process of the site should have to do.
    import chardet

    # Among DOS's and the rarer encodings, one always reads a broken UTF-8 file as some language.
    usual = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    guess = chardet.detect(data, encoding_era=usual, max_bytes=len(data) + 1, compat_names=False)
    return (guess["confidence"] >= CONFIDENT and guess["encoding"]) or "utf-8"
