"""What an operator watches: a health check, Prometheus metrics, and a log of requests."""

import logging
import os
import shutil
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from math import inf

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.db import Error, connection
from django.db.models import Q, Sum
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views import View
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_tasks_db.models import DBTaskResult
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from crosshoc_site.foundation.accounts import tokens
from crosshoc_site.foundation.background.models import JobRun
from crosshoc_site.foundation.database.faults import Fault, diagnose, recent_write_fault
from crosshoc_site.foundation.files.storage import site_bucket
from crosshoc_site.foundation.realtime.models import Attendance, Process
from crosshoc_site.foundation.web.shared_cache import is_redis_down
from crosshoc_site.operations.backups import latest
from deck.models import Order, OrderStatus
from neocrush.matches.choices import Status
from neocrush.matches.models import Match
from neocrush.play import writer

Responder = Callable[[HttpRequest], HttpResponse]

request_log = logging.getLogger("crosshoc.requests")

# With less, the next picture or batch of moves may not fit.
MIN_FREE_BYTES = 2**20
OVERDUE_AFTER = timedelta(seconds=10)

REQUESTS = Histogram(
    "crosshoc_request_seconds",
    "Time taken to answer",
    ["method", "route", "status"],
    buckets=[0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    registry=None,
)


@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    if fault := _present_fault():
        return JsonResponse({"status": fault}, status=503)
    # Still 200: every machine shares the bucket, and a proxy must not drop them all for it.
    return JsonResponse({"status": Fault.BUCKET if _is_bucket_down() else "ok"})


def _is_bucket_down() -> bool:
    """As this process last found it, so that a probe never waits."""
    bucket = site_bucket()
    return bucket is not None and bucket.breaker.is_down


def _present_fault() -> Fault | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error as error:
        return diagnose(error) or Fault.UNREACHABLE
    if shutil.disk_usage(settings.DATA_DIR).free < MIN_FREE_BYTES:
        return Fault.DISK_FULL
    return recent_write_fault()


def admit_probes(get_response: Responder) -> Responder:
    """Middleware. Prometheus and load balancers call a server by its own name, not the site's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path in ("/healthz", "/metrics"):
            request.META["HTTP_HOST"] = "localhost"
        return get_response(request)

    return middleware


def observe_requests(get_response: Responder) -> Responder:
    """Middleware. It records the route's pattern, since an address can hold a key or a search."""
    if not (settings.METRICS_TOKEN or settings.LOG_REQUESTS):
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - began
        is_known = str(request.method).lower() in View.http_method_names
        labels = {
            "method": request.method if is_known else "other",
            "route": _route_of(request),
            "status": response.status_code,
        }
        REQUESTS.labels(**labels).observe(seconds)
        fields = labels | {"ms": round(1000 * seconds, 1)}
        request_log.info("%s %s %s in %s ms", *fields.values(), extra={"fields": fields})
        return response

    return middleware


def _route_of(request: HttpRequest) -> str:
    if request.resolver_match:
        return f"/{request.resolver_match.route}"
    # The page cache answers before the address is resolved.
    return "/" if request.path == "/" else "other"


class ServerFigures(Collector):
    """What this process finds. It needs no database, and so can say that there is none."""

    def __init__(self, fault: Fault | None) -> None:
        self._fault = fault

    def collect(self) -> Iterator[GaugeMetricFamily]:
        health = GaugeMetricFamily("crosshoc_unhealthy", "1 if /healthz fails", labels=["status"])
        for fault in Fault:
            health.add_metric([fault], fault == self._fault)
        yield health
        free = shutil.disk_usage(settings.DATA_DIR).free
        yield GaugeMetricFamily("crosshoc_disk_free_bytes", "Room in the data folder", free)
        yield GaugeMetricFamily("crosshoc_redis_down", "1 if it does not answer", is_redis_down())
        yield GaugeMetricFamily(
            "crosshoc_bucket_down", "1 if it does not answer", _is_bucket_down()
        )
        if not _is_bucket_down():
            yield GaugeMetricFamily("crosshoc_backup_age_seconds", "Of the last", _backup_age())


def _backup_age() -> float:
    """Infinite if none is known, which is as bad as an old one."""
    try:
        last = latest.read()
    except (OSError, ValueError):
        return inf
    return (timezone.now() - last.at).total_seconds() if last else inf


class SiteFigures(Collector):
    """Read from the database, so every process reports the same, for the whole site."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        sockets = Attendance.objects.aggregate(n=Sum("sockets", default=0))["n"]
        yield GaugeMetricFamily("crosshoc_sockets", "Open sockets", sockets)
        late = timezone.now() - OVERDUE_AFTER
        is_overdue = Q(due_at__lt=late) | Q(needs_settling=True, finished_at__lt=late)
        timed = Match.objects.exclude(due_at=None)
        for name, meaning, rows in [
            ("processes", "Server processes with a heartbeat", Process.objects.all()),
            ("games_active", "Games in play", timed.filter(status=Status.ACTIVE)),
            (
                "games_overdue",
                "Not started, ended or counted in time",
                Match.objects.filter(is_overdue),
            ),
            ("games_unsettled", "Ended, not counted", Match.objects.filter(needs_settling=True)),
            ("tasks_waiting", "Mail and imports that are due", DBTaskResult.objects.ready()),
            ("tasks_failed", "Tasks that gave up", DBTaskResult.objects.failed()),
            ("jobs_failing", "Failed at their last run", JobRun.objects.filter(is_failing=True)),
            ("orders_held", "Waiting for staff", Order.objects.filter(status=OrderStatus.REVIEW)),
        ]:
            yield GaugeMetricFamily(f"crosshoc_{name}", meaning, rows.count())


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    token = tokens.from_header(request.headers.get("Authorization", ""))
    if not (token and constant_time_compare(token, settings.METRICS_TOKEN)):
        raise Http404
    registry = CollectorRegistry()
    registry.register(ServerFigures(fault := _present_fault()))
    if fault not in (Fault.UNREACHABLE, Fault.BUSY):
        registry.register(SiteFigures())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REQUESTS)
        registry.register(writer.BATCHES)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
