"""Turning a file's bytes into text, or refusing where that would be a guess."""

import re

import chardet

from catalog.importing.report import Refused, Report

WESTERN = "cp1252"
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "utf-16-le": "Unicode (UTF-16 LE)",
    "utf-16-be": "Unicode (UTF-16 BE)",
    WESTERN: "Windows Western",
    "cp1250": "Windows Central European",
    "cp1251": "Windows Cyrillic",
    "cp1253": "Windows Greek",
    "cp1254": "Windows Turkish",
    "cp1255": "Windows Hebrew",
    "cp1256": "Windows Arabic",
    "cp1257": "Windows Baltic",
    "cp874": "Windows Thai",
    "koi8-r": "KOI8 Cyrillic",
    "mac-roman": "Macintosh",
    "cp850": "MS-DOS Western",
    "cp866": "MS-DOS Cyrillic",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}
# chardet's confidence in a list of names is low even when it is right, so its lead decides.
CLEAR_LEAD = 2
# A few apostrophes fit many encodings alike, and spreadsheets write this one far the most.
WESTERN_ODDS = 3
# Now and then a short Chinese or Japanese line is valid UTF-8 by chance.
SHARE_OF_UTF8_LINES = 0.1
SAMPLED_BYTES = 50_000

_FLAG = "That is --encoding NAME."
# Letters of two bytes may end in any byte from "@" on.
_WORD = re.compile(rb"[^\0-/:-?]+")
_MARK_AT_LINE_START = re.compile("^\ufeff", re.MULTILINE)


def text_of(data: bytes, encoding: str, report: Report) -> str:
    encoding = encoding or _encoding_of(data, report)
    try:
        return _MARK_AT_LINE_START.sub("", data.decode(encoding))
    except LookupError as error:
        raise Refused(f"There is no encoding called {encoding!r}.") from error
    except UnicodeError as error:
        line = len((data[: getattr(error, "start", 0)] + b".").splitlines())
        raise Refused(
            f"The file is read as {encoding}, but line {line} is in another encoding. Type that "
            "line's accents and symbols again, or name the encoding of the whole file.",
            flags=_FLAG,
        ) from error


def _encoding_of(data: bytes, report: Report) -> str:
    start = data[:SAMPLED_BYTES]
    if start.startswith((b"\xff\xfe", b"\xfe\xff")) or start.count(0) > len(start) / 4:
        return _clear_favourite(start)
    lines = [line for line in data.splitlines() if not line.isascii()]
    # Such a file stays UTF-8 despite stray lines, since any other reading garbles all the rest.
    if sum(map(_is_utf8, lines)) >= SHARE_OF_UTF8_LINES * len(lines):
        return "utf-8"
    # Thousands of plain rows would drown the few words that tell encodings apart.
    words = (w for line in lines if not _is_utf8(line) for w in _WORD.findall(line))
    sample = b" ".join(dict.fromkeys(word for word in words if not word.isascii()))
    encoding = _clear_favourite(sample[:SAMPLED_BYTES])
    report.warnings.append(
        f"The file is not UTF-8, and is read as {encoding}, which gives "
        f"{_glimpse(sample, encoding)}. If that looks wrong, name the file's encoding."
    )
    return encoding


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _clear_favourite(sample: bytes) -> str:
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=ENCODINGS, compat_names=False
    )
    western = sample.decode(WESTERN, "replace")
    # Encodings that give the same text are no rivals.
    readings: dict[str, tuple[float, str]] = {}
    for guess in guesses:
        if name := guess["encoding"]:
            text, confidence = sample.decode(name, "replace"), guess["confidence"]
            weighed = (WESTERN_ODDS * confidence, WESTERN)
            readings.setdefault(text, weighed if text == western else (confidence, name))
    if not (ranked := sorted(readings.values(), reverse=True)[:2]):
        raise Refused("This is not text, or its encoding has to be named.", flags=_FLAG)
    if len(ranked) > 1 and ranked[0][0] <= CLEAR_LEAD * ranked[1][0]:
        rivals = " and ".join(f"{name} gives {_glimpse(sample, name)}" for _, name in ranked)
        raise Refused(
            f"The file is not UTF-8, and its encoding is in doubt: {rivals}. Name the right one.",
            flags=_FLAG,
        )
    return ranked[0][1]


def _glimpse(sample: bytes, encoding: str) -> str:
    return repr(sample.decode(encoding, "replace")[:30])
