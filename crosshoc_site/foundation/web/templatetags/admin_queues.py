from django import template
from django.contrib import admin
from django.urls import reverse

from crosshoc_site.foundation.admin.mixins import QUEUES

register = template.Library()


@register.simple_tag(takes_context=True)
def waiting_for_staff(context: template.RequestContext) -> list[tuple[str, int, str]]:
    """The label, length and address of each queue that this member of staff may see."""
    return [
        (
            queue.label,
            queue.model._default_manager.filter(**queue.condition).count(),
            reverse(f"admin:{opts.app_label}_{opts.model_name}_changelist") + queue.query_string,
        )
        for queue in QUEUES
        if admin.site.get_model_admin(queue.model).has_view_permission(context.request)
        for opts in [queue.model._meta]
    ]
