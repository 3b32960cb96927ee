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
        context["waiting"] = self._waiting(context["app_list"])
        if settings.HAS_STORE and request.user.has_perm("deck.view_payment"):
            context |= {"figures": figures_for("days"), "are_tests": counts_tests()}
        return page

    def _waiting(self, app_list: list[dict[str, Any]]) -> list[tuple[str, int, str]]:
        """The label, length and address of each admin's `waiting` that has any rows."""
        return [
            (waiting.label, count, each["admin_url"] + waiting.query_string)
            for app in app_list
            for each in app["models"]
            if each["admin_url"]
            for waiting in getattr(self.get_model_admin(each["model"]), "waiting", [])
            if (count := each["model"]._default_manager.filter(**waiting.condition).count())
        ]
