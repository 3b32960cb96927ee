"""Pages reach a browser in two parts, as they now and then seem to on a busy machine.

A test that takes a link of the sidebar for one of the page, or reads a page too soon, then fails
every time. `make test-all` turns this on.
"""

import time

from django.http import StreamingHttpResponse


def halt_before_the_content(get_response):
    def middleware(request):
        if request.headers.get("Sec-Fetch-Dest") != "document":
            return get_response(request)
        request.META.pop("HTTP_ACCEPT_ENCODING", None)
        whole = get_response(request)
        if whole.streaming or b"<main" not in whole.content:
            return whole
        parts = _with_a_halt(*whole.content.partition(b"<main"))
        response = StreamingHttpResponse(parts, status=whole.status_code, headers=whole.headers)
        response.cookies = whole.cookies
        return response

    return middleware


def _with_a_halt(shell, *content):
    yield shell
    time.sleep(0.7)
    yield from content
