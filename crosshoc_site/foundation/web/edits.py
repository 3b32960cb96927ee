"""Stops a save from an old form that would undo somebody's later change.

The form's page carries a digest of each value that it began with. When the form is sent, those tell
which fields the person typed in, and which somebody else has changed meanwhile.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django import forms
from django.core import signing
from django.utils.datastructures import MultiValueDict
from django.utils.html import format_html
from django.utils.text import Truncator, capfirst

from crosshoc_site.foundation.web.refusals import WrongState

SEEN = "seen"
OUTDATED = "Nothing is saved yet, because this has been changed since you opened the page."
WHAT_NEXT = "The form now has those changes, except where you made your own. Check it and save."
QUOTED_CHARACTERS = 120


def fields_of(form: forms.BaseForm) -> dict[str, forms.BoundField]:
    return {each.name: each for each in form if not (each.is_hidden or each.field.disabled)}


def seal(fields: Mapping[str, forms.BoundField], notes: Mapping[str, str] = {}) -> str:
    digests = {key: _stored_digest(field) for key, field in fields.items()}
    return signing.Signer(salt=__name__).sign_object({**notes, **digests}, compress=True)


def unseal(sealed: str) -> dict[str, str]:
    """If it cannot be read, any field may have changed."""
    try:
        return dict(signing.Signer(salt=__name__).unsign_object(sealed))
    except signing.BadSignature:
        return {}


def seen_field(form: forms.BaseForm) -> str:
    """A form that comes back with errors is still as old as it was."""
    sealed = form.data.get(SEEN) if form.is_bound else seal(fields_of(form))
    return format_html('<input type="hidden" name="{}" value="{}">', SEEN, sealed) if sealed else ""


@dataclass(frozen=True)
class Sent:
    """What was sent for a field, beside what its page began with and what is stored now."""

    stored: forms.BoundField
    value: Any
    seen: str | None

    @classmethod
    def read(
        cls, stored: forms.BoundField, data: Any, files: Any, name: str, seen: str | None
    ) -> "Sent":
        return cls(stored, stored.field.widget.value_from_datadict(data, files, name), seen)

    @property
    def is_file(self) -> bool:
        return isinstance(self.stored.field, forms.FileField)

    @property
    def is_typed(self) -> bool:
        """Never a file, which a page cannot be given back."""
        return not self.is_file and _digest(self.stored.field.widget, self.value) != self.seen

    @property
    def undoes_a_change(self) -> bool:
        now = _stored_digest(self.stored)
        if self.is_file:
            return now != self.seen and self.value is not None
        return now not in (self.seen, _digest(self.stored.field.widget, self.value))


def check_unchanged(form: forms.BaseForm, stored: forms.BaseForm) -> None:
    """Refuse a sent form that would undo a change, and bring it up to date to be shown again.

    `stored` is the same form, unbound, of the row as it is under the lock that the save holds.
    """
    if not form.data.get(SEEN):
        return
    seen, fields = unseal(form.data[SEEN]), fields_of(stored)
    sent = [Sent.read(f, form.data, form.files, name, seen.get(name)) for name, f in fields.items()]
    if not (changes := [describe(each) for each in sent if each.undoes_a_change]):
        return
    shown = {
        each.stored.name: each.value if each.is_typed else each.stored.value() for each in sent
    }
    form.data = shown | {SEEN: seal(fields)}
    raise WrongState(" ".join([OUTDATED, *changes, WHAT_NEXT, *lost_files(form.files)]))


def lost_files(files: MultiValueDict[str, Any]) -> list[str]:
    return [f"Choose {files[name].name} again." for name in files]  # type: ignore[union-attr]


def describe(sent: Sent) -> str:
    """A long text is quoted whole only if the form shows what was typed in its place."""
    label, words = str(capfirst(sent.stored.label)), in_words(sent.stored)
    if not sent.is_typed:
        words = Truncator(words).chars(QUOTED_CHARACTERS, truncate="…”")
    return f"{label}{' Now' if label.endswith('?') else ': now'} {words}."


def in_words(field: forms.BoundField) -> str:
    kind, value = field.field, field.initial
    if isinstance(kind, forms.BooleanField):
        return "ticked" if value else "not ticked"
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    elif isinstance(kind, forms.ModelChoiceField):
        value = kind.queryset.filter(pk=value).first()  # type: ignore[union-attr]
    elif isinstance(kind, forms.ChoiceField):
        value = dict(kind.choices).get(value, value) if value else value  # type: ignore[arg-type]
    else:
        value = " ".join(_plain(kind.widget, _stored_value(field)))
    return "empty" if value in (None, "") else f"“{value}”"


def _stored_value(field: forms.BoundField) -> Any:
    return field.field.prepare_value(field.initial)


def _stored_digest(field: forms.BoundField) -> str:
    return _digest(field.field.widget, _stored_value(field))


def _digest(widget: forms.Widget, value: Any) -> str:
    return sha256(ascii(_plain(widget, value)).encode()).hexdigest()[:12]


def _plain(widget: Any, value: Any) -> list[str]:
    """The same for a stored value as for what a browser sends back when it is left alone."""
    if isinstance(widget, forms.MultiWidget):
        parts: Any = value if isinstance(value, list) else widget.decompress(value)
        return [text for pair in zip(widget.widgets, parts, strict=True) for text in _plain(*pair)]
    if isinstance(widget, forms.CheckboxInput | forms.FileInput):
        return [str(value)] if value else []
    shown = value if isinstance(value, list) else widget.format_value(value)
    texts = [str(each) for each in (shown if isinstance(shown, list) else [shown or ""])]
    return sorted(filter(None, ("\n".join(text.strip().splitlines()) for text in texts)))
