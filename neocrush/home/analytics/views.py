from functools import partial

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import MemberRequest
from crosshoc_site.foundation.files.spreadsheets import download, write_csv
from neocrush.clubs.access import look_up, oversees_clubs
from neocrush.home.analytics.history import History
from neocrush.home.analytics.reports import REPORTS
from neocrush.pages.shortcuts import chosen_option, explaining_refusals
from neocrush.solo.services.daily import today

WEEK_COUNTS = (8, 4, 26, 52)


@require_safe
@login_required
@explaining_refusals
def dashboard(request: MemberRequest, club_id: int | None = None) -> HttpResponseBase:
    """Of one club for its organisers, or of the whole site for staff."""
    access = None if club_id is None else look_up(club_id, request.user)
    if not (access.is_organiser if access else oversees_clubs(request.user)):
        raise PermissionDenied
    weeks = chosen_option(request.GET, "weeks", WEEK_COUNTS)
    history = History(access.club if access else None, today(), weeks)
    if name := request.GET.get("export"):
        return _export(history, name)
    context = {
        "reports": {name: make(history) for name, make in REPORTS.items()},
        "history": history,
        "week_counts": sorted(WEEK_COUNTS),
        "frame": "neocrush/clubs/page.html" if access else "neocrush/home/whole_site.html",
        "access": access,
        "club": history.club,
    }
    return render(request, "neocrush/home/analytics.html", context)


def _export(history: History, name: str) -> HttpResponseBase:
    if name not in REPORTS:
        raise Http404
    report = REPORTS[name](history)
    rows = [report.header, *report.rows]
    return download(f"{name}-{history.today}.csv", partial(write_csv, rows=rows))
