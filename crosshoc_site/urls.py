from django.contrib import admin
from django.urls import include, path, re_path

from crosshoc_site import api
from crosshoc_site.foundation.notifications.views import choose_push, notifications_page
from crosshoc_site.operations import monitoring
from crosshoc_site.operations.launch.views import launch_checklist
from crosshoc_site.pages import dashboard, shell, uploads

urlpatterns = [
    path("", include("catalog.urls")),
    path("", include("deck.urls")),
    path("", include("reviews.urls")),
    path("", include("neocrush.urls")),
    path("", include("crosshoc_site.for_you.urls")),
    path("", include("crosshoc_site.support.urls")),
    path("", include("crosshoc_site.pages.sitemaps")),
    path("", include("crosshoc_site.pages.home_screen")),
    path("dashboard", dashboard.dashboard, name="dashboard"),
    path("notifications", notifications_page, name="notifications"),
    path("notifications/push", choose_push, name="choose_push"),
    path("accounts/", include("crosshoc_site.privacy.urls")),
    path("accounts/", include("crosshoc_site.foundation.accounts.urls")),
    path("admin/launch/", admin.site.admin_view(launch_checklist), name="launch_checklist"),
    path("admin/", admin.site.urls),
    path("api/", api.api.urls),
    re_path(r"^api/", api.unknown_route),
    path("display", shell.choose_display, name="choose_display"),
    path("healthz", monitoring.healthz),
    path("metrics", monitoring.metrics),
    re_path(f"^{uploads.PICTURE}$", uploads.upload),
]

handler400 = "crosshoc_site.pages.errors.bad_request"
handler500 = "crosshoc_site.pages.errors.server_error"
