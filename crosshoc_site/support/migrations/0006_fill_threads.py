"""Feedback and refund requests become conversations, which the same staff may read and answer."""

from typing import Any

from django.db import migrations
from django.utils.text import Truncator


def _subject(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(80)[:100]


def from_feedback(apps: Any, schema_editor: Any) -> None:
    threads = apps.get_model("support", "Thread").objects
    for thread_id in list(threads.order_by("id").values_list("pk", flat=True)):
        thread = threads.get(pk=thread_id)
        thread.subject, thread.updated_at = _subject(thread.message), thread.created_at
        thread.state = "closed" if thread.is_handled else "waiting"
        thread.save()
        thread.messages.create(kind="customer", text=thread.message, created_at=thread.created_at)


def from_refund_requests(apps: Any, schema_editor: Any) -> None:
    asked = apps.get_model("deck", "OrderProblem").objects.filter(kind="asked")
    history = apps.get_model("admin", "LogEntry").objects
    for problem in asked.select_related("order").order_by("id"):
        thread = _thread_for(apps, problem)
        thread.messages.create(kind="customer", text=problem.details, created_at=problem.created_at)
        if problem.closed_at:
            thread.messages.create(
                kind="staff" if problem.answer else "note",
                text=problem.answer or "This has been refunded.",
                created_at=problem.closed_at,
            )
        entries = history.filter(content_type__model="orderproblem", object_id=str(problem.pk))
        entries.update(content_type=_thread_type(apps), object_id=str(thread.pk))
    asked.delete()


def _thread_for(apps: Any, problem: Any) -> Any:
    lines = list(problem.lines.order_by("id"))
    request = apps.get_model("deck", "RefundRequest").objects.create(
        payment_id=problem.payment_id, created_at=problem.created_at, closed_at=problem.closed_at
    )
    request.lines.set(lines)
    thread = apps.get_model("support", "Thread").objects.create(
        user_id=problem.order.user_id,
        topic="lease",
        subject=_subject("Refund of " + ", ".join(line.title for line in lines)),
        order_id=problem.order_id,
        refund_request=request,
        state="closed" if problem.closed_at else "waiting",
        created_at=problem.created_at,
        updated_at=problem.closed_at or problem.created_at,
    )
    thread.lines.set(lines)
    return thread


def _thread_type(apps: Any) -> Any:
    types = apps.get_model("contenttypes", "ContentType").objects
    return types.get_or_create(app_label="support", model="thread")[0]


def carry_permissions(apps: Any, schema_editor: Any) -> None:
    """Django renames a model's content type, but not the permissions that groups hold."""
    permissions, kind = apps.get_model("auth", "Permission").objects, _thread_type(apps)
    for deed in ("add", "change", "delete", "view"):
        permissions.filter(content_type__app_label="support", codename=f"{deed}_feedback").update(
            content_type=kind, codename=f"{deed}_thread", name=f"Can {deed} conversation"
        )
    for deed in ("change", "view"):
        name = {"name": f"Can {deed} conversation about an order"}
        new, _ = permissions.get_or_create(name, content_type=kind, codename=f"{deed}_order_thread")
        # By either name, since the migration that renames them may not have run yet.
        names = [f"{deed}_concern", f"{deed}_orderproblem"]
        for old in permissions.filter(content_type__app_label="deck", codename__in=names):
            new.group_set.add(*old.group_set.all())
            new.user_set.add(*old.user_set.all())


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("support", "0005_threads"),
    ]
    run_before = [("deck", "0010_problems_without_requests")]
    operations = [
        migrations.RunPython(from_feedback),
        migrations.RunPython(from_refund_requests),
        migrations.RunPython(carry_permissions),
    ]
