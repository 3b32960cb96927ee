from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from crosshoc_site.accounts.authentication import MemberRequest
from crosshoc_site.common.http import see_other
from crosshoc_site.live import notifications
from crosshoc_site.live.models import Subject

A_PAGE = 30


@never_cache
@login_required
@require_http_methods(["GET", "POST"])
def notifications_page(request: MemberRequest) -> HttpResponse:
    user = request.user
    if request.method == "POST":
        notifications.choose_subjects(user, request.POST.getlist("subjects"))
        messages.success(request, "Your choices are saved.")
        return see_other(request.path)
    latest = user.notifications.select_related("actor").order_by("-id")
    page = Paginator(latest, A_PAGE).get_page(request.GET.get("page"))
    if listed := list(page):
        notifications.mark_read(user, listed[0].pk)
    unwanted = set(user.opt_outs.values_list("subject", flat=True))
    context = {"page": page, "subjects": Subject.choices, "unwanted": unwanted}
    return render(request, "notifications.html", context)
