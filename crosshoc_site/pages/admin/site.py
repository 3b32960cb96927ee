from collections.abc import Iterator
from typing import Any

from allauth.account.decorators import secure_admin_login
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from crosshoc_site.pages.admin.menu import menu_for
from deck.figures import counts_tests, figures_for


class AdminSite(admin.AdminSite):
    index_title = "Today"

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Staff sign in where everyone does, under the same limits."""
        return secure_admin_login(super().login)(request, extra_context)  # type: ignore[no-any-return]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        return context | {"menu": menu_for(request, context["available_apps"])}

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        page = super().index(request, extra_context)
        context: Any = page.context_data
        context["waiting"] = list(self._waiting(request, context["app_list"]))
        if settings.HAS_STORE and request.user.has_perm("deck.view_payment"):
            context |= {"figures": figures_for("days"), "are_tests": counts_tests()}
        return page

    def _waiting(self, request: HttpRequest, app_list: Any) -> Iterator[tuple[str, int, str]]:
        """The label, length and address of each admin's `waiting` that has any rows."""
        for each in (model for app in app_list for model in app["models"] if model["admin_url"]):
            model_admin = self.get_model_admin(each["model"])
            for waiting in getattr(model_admin, "waiting", []):
                if count := model_admin.get_queryset(request).filter(**waiting.condition).count():
                    yield waiting.label, count, each["admin_url"] + waiting.query_string
