from typing import Any

from django import forms
from django.conf import settings
from django.http import QueryDict

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.web.forms import ShownTextField
from crosshoc_site.support.models import MAX_MESSAGE_LENGTH, Thread
from deck.models import Order


def message_field(**options: Any) -> ShownTextField:
    widget = forms.Textarea({"rows": 5})
    return ShownTextField(max_length=MAX_MESSAGE_LENGTH, widget=widget, **options)


class FeedbackForm(forms.Form):
    topic = forms.ChoiceField()
    message = message_field()
    email = forms.EmailField(
        label="Mail address", required=False, max_length=254, help_text="If you want an answer."
    )

    def __init__(self, member: User | None, data: QueryDict | None, topic: str) -> None:
        super().__init__(data, initial={"topic": topic})
        self.fields["topic"].choices = [  # type: ignore[attr-defined]
            (each.value, each.label)
            for each in Thread.Topic
            if settings.HAS_STORE or each != Thread.Topic.LEASE
        ]
        if member:
            del self.fields["email"]


class AboutOrderForm(forms.Form):
    line = forms.TypedChoiceField(label="About", coerce=int, required=False)
    message = message_field()

    def __init__(self, order: Order, data: QueryDict | None, line: str) -> None:
        super().__init__(data, initial={"line": line})
        lines = order.lines.values_list("pk", "title")
        self.fields["line"].choices = [("", "The whole order"), *lines]  # type: ignore[attr-defined]


class ReplyForm(forms.Form):
    message = message_field(label="Your reply")
