from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from crosshoc_site.foundation.accounts.authentication import member_or_none
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.support.models import Feedback, Policy


class FeedbackForm(forms.ModelForm[Feedback]):
    class Meta:
        model = Feedback
        fields = ["topic", "message", "email"]
        widgets = {"message": forms.Textarea({"rows": 6})}


def support(request: HttpRequest) -> HttpResponse:
    return render(request, "support/support.html")


def policy(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "support/policy.html", {"policy": get_object_or_404(Policy, pk=slug)})


def feedback(request: HttpRequest) -> HttpResponse:
    member = member_or_none(request)
    draft = Feedback(user=member, email=member.email if member else "")
    form = FeedbackForm(posted(request), instance=draft)
    if form.is_valid():
        with refusals_shown_on(form):
            limits.FEEDBACK.take_for(request)
            form.save()
            messages.success(request, "Thank you. Your message has reached the staff.")
            return redirect("feedback")
    return render(request, "support/feedback.html", {"form": form})
