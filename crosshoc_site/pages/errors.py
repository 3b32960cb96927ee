"""Pages that say why a request was not carried out."""

import sys

from django.conf import settings
from django.contrib.sessions.exceptions import SessionInterrupted
from django.core import exceptions
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.middleware import csrf
from django.utils.deprecation import MiddlewareMixin
from django.utils.log import log_response

from crosshoc_site.foundation.database import faults
from crosshoc_site.foundation.web.refusals import NotFound, Refusal, number_too_large
from crosshoc_site.pages import dead_links
from crosshoc_site.pages.bare import bare_page


class RefusalPages(MiddlewareMixin):
    """Shows a refusal that a view had no better place for, and a fault of the disk or database."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Http404 | NotFound) and (page := dead_links.explain(request, error)):
            return page
        if isinstance(error, Refusal):
            return _page(error)
        if isinstance(error, OverflowError) and (refusal := number_too_large(error)):
            return _page(refusal)
        return answer_fault(request, error)


def _page(refusal: Refusal) -> HttpResponse:
    return bare_page("refused.html", {"refusal": refusal}, refusal.status, refusal.headers)


def as_json(refusal: Refusal) -> HttpResponse:
    body = {"error": refusal.as_json()}
    return JsonResponse(body, status=refusal.status, headers=refusal.headers)


def answer(path: str, refusal: Refusal) -> HttpResponse:
    return as_json(refusal) if path.startswith("/api/") else _page(refusal)


def answer_fault(request: HttpRequest, error: Exception) -> HttpResponse | None:
    if not (refusal := faults.refusal_for(error)):
        return None
    response = answer(request.path, refusal)
    log_response("A request failed", response=response, request=request, exception=error)
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """The `handler500`. A fault gets here from middleware, as when an upload is spooled."""
    refusal = faults.refusal_for(sys.exception())
    return answer(request.path, refusal) if refusal else bare_page("500.html", {}, 500)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The `handler400`. Django also sends here a session that the database could not store."""
    if refusal := faults.refusal_for(exception):
        return answer(request.path, refusal)
    return bare_page("400.html", {"reason": _reason_for(exception)}, 400)


def unproven_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """The `CSRF_FAILURE_VIEW`."""
    context = {
        "has_no_cookie": reason == csrf.REASON_NO_CSRF_COOKIE,
        "is_from_elsewhere": reason.startswith(("Origin", "Referer")),
        "site_url": settings.SITE_URL,
    }
    return bare_page("403_csrf.html", context, 403)


def _reason_for(error: Exception) -> str:
    megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20
    reasons = {
        exceptions.DisallowedHost: (
            "This site does not go by that address. If you run it, put the address in "
            "CROSSHOC_SITE_URL."
        ),
        exceptions.RequestDataTooBig: (
            f"A form may hold {megabytes:g} MB of text at most. Go back, and shorten it."
        ),
        exceptions.TooManyFieldsSent: (
            f"A request may have {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields at most. "
            "Go back, and choose fewer things at once."
        ),
        exceptions.TooManyFilesSent: (
            f"A form may hold {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files at most."
        ),
        MultiPartParserError: "The form did not arrive whole. Go back, and send it again.",
        SessionInterrupted: "You were signed out meanwhile, perhaps in another tab.",
    }
    return reasons.get(type(error), "")
