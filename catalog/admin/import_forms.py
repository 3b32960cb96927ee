from collections import defaultdict
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from catalog.importing import columns, own_files
from catalog.importing.importer import Options, source_name
from catalog.importing.report import ImportReport
from catalog.importing.scores import SCALES
from catalog.models import ImportJob

# A little under what the server takes in one request.
MAX_UPLOAD_MB = 30

_LABELS = {
    "id": "The source's own id",
    "released": "Release date",
    "critic_score": "Critics' score",
    "user_score": "Users' score",
    "unreleased": "Not out yet",
    "kind": "Game, DLC or soundtrack",
    "own_price": "Monthly price",
    "cover_url": "Cover address",
    "screenshots": "Screenshot addresses",
}
FIELD_CHOICES = [("", "Not used")] + [
    (name, _LABELS.get(name, name.replace("_", " ").capitalize())) for name in columns.NAMES
]
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Windows Western",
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
DATE_ORDERS = [
    ("", "As the file's dates show"),
    ("True", "Day first: 01/02 is 1 February"),
    ("False", "Month first: 01/02 is 2 January"),
]


class UploadForm(forms.Form):
    file = forms.FileField(
        max_length=255,
        help_text=f"CSV, TSV, XLSX, JSON, JSON Lines or XML, up to {MAX_UPLOAD_MB} MB.",
        widget=forms.FileInput({"data-max-mb": MAX_UPLOAD_MB}),
    )

    def clean_file(self) -> UploadedFile[bytes]:
        file: UploadedFile[bytes] = self.cleaned_data["file"]
        if (file.size or 0) > MAX_UPLOAD_MB * 2**20:
            raise forms.ValidationError(
                f"That is over {MAX_UPLOAD_MB} MB. Split it, or use import_games."
            )
        return file


def _scale_field(label: str) -> forms.Field:
    choices = [("", "As the file's scores show"), *((n, f"Out of {n}") for n in SCALES)]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=int, empty_value=None, required=False
    )


class ReadingForm(forms.Form):
    """How a file is to be read: a choice for each of its columns, and the other options."""

    encoding = forms.ChoiceField(
        choices=[("", "As the file shows"), *ENCODINGS.items()], required=False
    )
    day_first = forms.TypedChoiceField(
        label="Dates",
        choices=DATE_ORDERS,
        coerce=lambda chosen: str(chosen) == "True",
        empty_value=None,
        required=False,
    )
    critic_scale = _scale_field("Critics' scores")
    user_scale = _scale_field("Users' scores")
    source = forms.CharField(
        max_length=100,
        required=False,
        help_text="Whose list this is. A file corrects the games of its own source. Left empty, "
        "the file's name and games decide.",
    )
    has_header = forms.BooleanField(label="The first row names the columns", required=False)
    draft = forms.BooleanField(label="Add new games as drafts", required=False)
    restore_deleted = forms.BooleanField(label="Bring back deleted games", required=False)

    def __init__(self, job: ImportJob, report: ImportReport, data: Any = None) -> None:
        self.job, self.report, self.earlier = job, report, Options(**job.options)
        source = "" if self.earlier.is_source_a_file_name else self.earlier.source
        if not job.is_preview:
            # Reading the same file in another way is a correction.
            source = report.source or source
        super().__init__(data, initial=job.options | {"source": source})
        self.fields["source"].widget.attrs["placeholder"] = report.source
        if len(report.sheets) > 1:
            sheets = [("", "The likeliest"), *((name, name) for name in report.sheets)]
            self.fields["sheet"] = forms.ChoiceField(choices=sheets, required=False)
        self.option_names = list(self.fields)
        self.header = [] if own_files.is_own(report.header) else report.header
        read_as = report.read_as
        for index, name in enumerate(self.header):
            self.fields[f"column_{index}"] = forms.ChoiceField(
                label=name, choices=FIELD_CHOICES, required=False, initial=read_as.get(name, "")
            )

    @property
    def column_rows(self) -> list[tuple[forms.BoundField, str]]:
        samples = self.report.samples
        return [(self[f"column_{i}"], samples.get(name, "")) for i, name in enumerate(self.header)]

    @property
    def option_rows(self) -> list[forms.BoundField]:
        return [self[name] for name in self.option_names]

    @property
    def reads_differently(self) -> bool:
        return bool(set(self.changed_data) - {"draft"})

    def clean(self) -> None:
        has_other_columns = {"sheet", "encoding", "has_header"} & set(self.changed_data)
        self.cleaned_data["mapping"] = {} if has_other_columns else self._mapping()

    def _mapping(self) -> dict[str, str]:
        """Only what the curator changed, so that the other fields keep all of their columns."""
        chosen = defaultdict(list)
        for index, name in enumerate(self.header):
            chosen[self.cleaned_data.get(f"column_{index}", "")].append(name)
        mapping = dict(self.earlier.mapping)
        for field, label in FIELD_CHOICES[1:] if self.header else []:
            if field == "title" or set(chosen[field]) != set(self.report.columns.get(field, [])):
                if field == "title" and len(chosen[field]) != 1:
                    raise forms.ValidationError(f"Choose one column as “{label}”.")
                mapping[field] = "\n".join(chosen[field])
        return mapping

    @property
    def options(self) -> Options:
        chosen = self.cleaned_data
        return Options(
            source=source_name(chosen["source"], self.job.file_name),
            is_source_a_file_name=not chosen["source"],
            critic_scale=chosen["critic_scale"],
            user_scale=chosen["user_scale"],
            restore_deleted=chosen["restore_deleted"],
            mapping=chosen["mapping"],
            day_first=chosen["day_first"],
            draft=chosen["draft"],
            encoding=chosen["encoding"],
            has_header=chosen["has_header"],
            sheet=chosen.get("sheet", ""),
        )
