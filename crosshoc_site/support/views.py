from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from crosshoc_site.foundation.accounts.authentication import MemberRequest, member_or_none
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.forms import posted, refusals_shown_on
from crosshoc_site.support import threads
from crosshoc_site.support.forms import AboutOrderForm, FeedbackForm, ReplyForm
from crosshoc_site.support.models import Policy, Thread

THREADS_A_PAGE = 20
SENT = "Thank you. Your message has reached the staff."


def support(request: HttpRequest) -> HttpResponse:
    return render(request, "support/support.html")


def policy(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "support/policy.html", {"policy": get_object_or_404(Policy, pk=slug)})


def feedback(request: HttpRequest) -> HttpResponse:
    member = member_or_none(request)
    form = FeedbackForm(member, posted(request), request.GET.get("topic", ""))
    if form.is_valid():
        with refusals_shown_on(form):
            limits.FEEDBACK.take_for(request)
            thread = threads.begin(
                form.cleaned_data.pop("message"), user=member, **form.cleaned_data
            )
            messages.success(request, SENT)
            return redirect(thread if member else "feedback")
    return render(request, "support/feedback.html", {"form": form})


@login_required
def write_about_order(request: MemberRequest, order_id: UUID) -> HttpResponse:
    order = get_object_or_404(request.user.orders, pk=order_id)
    form = AboutOrderForm(order, posted(request), request.GET.get("line", ""))
    if form.is_valid():
        with refusals_shown_on(form):
            limits.FEEDBACK.take_for(request)
            lines = [line for line in order.lines.all() if line.pk == form.cleaned_data["line"]]
            subject = lines[0].title if lines else f"{order}: {order.titles}"
            about = {"user": request.user, "order": order, "topic": Thread.Topic.LEASE}
            thread = threads.begin(form.cleaned_data["message"], subject, lines, **about)
            messages.success(request, SENT)
            return redirect(thread)
    return render(request, "support/about_order.html", {"form": form, "order": order})


@require_safe
@login_required
def thread_list(request: MemberRequest) -> HttpResponse:
    listed = request.user.threads.order_by("-is_unread", "-updated_at", "-id")
    page = Paginator(listed, THREADS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "support/threads.html", {"page": page})


@login_required
def thread(request: MemberRequest, thread_id: int) -> HttpResponse:
    found = get_object_or_404(request.user.threads, pk=thread_id)
    form = ReplyForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            limits.FEEDBACK.take_for(request)
            threads.reply(found, form.cleaned_data["message"])
            messages.success(request, SENT)
            return redirect(f"{found.get_absolute_url()}#latest")
    threads.mark_read(found)
    return render(request, "support/thread.html", {"thread": found, "form": form})
