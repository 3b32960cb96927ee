from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.log import log_response

from crosshoc_site.common.errors import Refusal, Unavailable, number_too_large


class RefusalPages(MiddlewareMixin):
    """Shows a refusal that a view had no better place for, and an outage of the database."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            return _page(error)
        if isinstance(error, OverflowError) and (refusal := number_too_large(error)):
            return _page(refusal)
        if isinstance(error, OperationalError):
            response = _page(Unavailable("The database is not answering. Try again shortly."))
            log_response("The database failed", response=response, request=request, exception=error)
            return response
        return None


def _page(refusal: Refusal) -> HttpResponse:
    page = render_to_string("refused.html", {"refusal": refusal})
    return HttpResponse(page, status=refusal.status, headers=refusal.headers)
