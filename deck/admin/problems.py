from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from crosshoc_site.foundation.admin.mixins import Titled, Waiting
from deck import refunds
from deck.admin.payments import settle_link
from deck.admin.shared import customer, link_to
from deck.models import OrderProblem

member = customer("order.user")


class ClosingForm(forms.ModelForm[OrderProblem]):
    answer = forms.CharField(widget=forms.Textarea({"rows": 4}))

    def clean(self) -> None:
        payment = self.instance.payment
        if self.instance.kind == OrderProblem.Kind.MISMATCH and payment and not payment.revoked_at:
            raise forms.ValidationError("The member has paid and has nothing. Accept or refund it.")


@admin.register(OrderProblem)
class OrderProblemAdmin(Titled, admin.ModelAdmin[OrderProblem]):
    """The open ones. An order's own page has those that are closed too."""

    waiting = [Waiting("Orders to review", closed_at=None)]
    form = ClosingForm
    list_title = "Orders that need review"
    list_display = ["kind", member, "its_order", "what_happened", "created_at", "money"]
    list_filter = ["kind"]
    list_select_related = ["order__user", "payment"]
    readonly_fields: ClassVar[Any] = ["kind", member, "its_order", "what_happened", "money"]
    fieldsets = [
        (None, {"fields": readonly_fields}),
        (
            "Close it without a refund",
            {
                "fields": ["answer"],
                "description": "Saving closes it. Only staff see the answer.",
            },
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[OrderProblem]:
        return super().get_queryset(request).filter(closed_at=None)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: OrderProblem | None = None) -> bool:
        return False

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> Any:
        return super().render_change_form(
            request, context | {"show_save_and_continue": False}, *args, **kwargs
        )

    @admin.display(description="order")
    def its_order(self, problem: OrderProblem) -> str:
        return link_to(problem.order)

    def what_happened(self, problem: OrderProblem) -> str:
        return format_html('<div class="review-text">{}</div>', problem.details)

    @admin.display(description="payment")
    def money(self, problem: OrderProblem) -> str:
        return settle_link(problem.payment) if problem.payment else ""

    def save_model(self, request: HttpRequest, obj: OrderProblem, form: Any, change: bool) -> None:
        refunds.close(obj, obj.answer)
