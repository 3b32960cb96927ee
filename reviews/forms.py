from django import forms

from reviews.models import MAX_COMMENT_LENGTH, RATINGS, Reason, Review

CHOOSE = "Choose a rating from 1 to 10."


class ReviewForm(forms.Form):
    rating = forms.TypedChoiceField(
        choices=[(rating, rating) for rating in RATINGS],
        coerce=int,
        widget=forms.RadioSelect,
        error_messages={"required": CHOOSE, "invalid_choice": CHOOSE},
    )
    # The service checks the length, for the API too.
    comment = forms.CharField(
        label="What should other players know?",
        required=False,
        widget=forms.Textarea({"rows": 5, "maxlength": MAX_COMMENT_LENGTH, "dir": "auto"}),
    )
    has_spoilers = forms.BooleanField(label="It has spoilers, so fold it away", required=False)

    @classmethod
    def of(cls, review: Review | None) -> "ReviewForm":
        return cls(
            initial={name: getattr(review, name) for name in cls.base_fields} if review else {}
        )


class ReviewReportForm(forms.Form):
    reason = forms.ChoiceField(choices=Reason.choices, widget=forms.RadioSelect)
    note = forms.CharField(label="Anything to add?", required=False, max_length=300)
