from collections import Counter

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.web.http import see_other
from crosshoc_site.operations.launch import checklist, mail_server
from crosshoc_site.operations.launch.results import State
from crosshoc_site.operations.templatetags.launch import with_code

LEVELS = {
    State.PASSED: messages.SUCCESS,
    State.UNKNOWN: messages.WARNING,
    State.FAILED: messages.ERROR,
}


@require_http_methods(["GET", "HEAD", "POST"])
def launch_checklist(request: MemberRequest) -> HttpResponse:
    """The page comes without the network's checks. `?all` has them, for htmx or for a link."""
    if not request.user.is_superuser:
        raise PermissionDenied
    if request.method == "POST":
        sent = mail_server.send_test(request.user.email)
        messages.add_message(request, LEVELS[sent.state], with_code(f"{sent.finding} {sent.mend}"))
        return see_other(request.path)
    results = checklist.run(with_network="all" in request.GET)
    context = {
        "title": "Launch checklist",
        "rows": [{"check": check, "result": result} for check, result in results.items()],
        "counts": Counter(each.state.name.lower() if each else "left" for each in results.values()),
    }
    return render(request, "admin/launch.html", admin.site.each_context(request) | context)
