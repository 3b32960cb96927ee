from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from crosshoc_site.foundation.web.http import see_other
from crosshoc_site.foundation.web.refusals import Refusal


def explain(request: HttpRequest, refusal: Refusal, back: str) -> HttpResponse:
    if refusal.code == "email_not_verified":
        return see_other(f"{reverse('verify_email')}?{urlencode({'next': back})}")
    messages.error(request, refusal.message)
    return see_other(back)
