from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.encoding import iri_to_uri

from crosshoc_site.foundation.web.http import see_other


def leave_for(request: HttpRequest, url: str) -> HttpResponse:
    """Send whoever posted a form to the provider's page.

    Browsers hold a form's redirect to the CSP, which cannot know an account's custom domain.
    They do not hold a page to it that moves on by itself.
    """
    address = urlsplit(url)
    allowed = settings.CONTENT_SECURITY_POLICY["DIRECTIVES"]["form-action"]
    known = [*allowed, settings.STRIPE_API_BASE]
    if not address.netloc or f"{address.scheme}://{address.netloc}" in known:
        return see_other(url)
    response = render(request, "deck/leaving.html", {"url": url, "host": address.hostname})
    response["Refresh"] = f"0; url={iri_to_uri(url)}"
    return response
