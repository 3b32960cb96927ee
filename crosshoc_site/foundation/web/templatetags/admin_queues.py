from django import template
from django.contrib import admin

register = template.Library()


@register.simple_tag(takes_context=True)
def waiting_for_staff(context: template.RequestContext) -> list[tuple[str, int, str]]:
    """The label, length and address of each admin's `waiting` that this person may see."""
    models = [each for app in context["app_list"] for each in app["models"] if each["admin_url"]]
    return [
        (
            waiting.label,
            each["model"]._default_manager.filter(**waiting.condition).count(),
            each["admin_url"] + waiting.query_string,
        )
        for each in models
        for waiting in getattr(admin.site.get_model_admin(each["model"]), "waiting", [])
    ]
