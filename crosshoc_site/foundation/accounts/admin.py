from importlib import import_module
from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from crosshoc_site.foundation.accounts import addresses, admin_history, notices, revoking
from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.admin.edits import EditingAdmin
from crosshoc_site.foundation.admin.mixins import ReadOnly

# allauth comes later in INSTALLED_APPS, and has to register its pages before they can be replaced.
import_module("allauth.account.admin")
import_module("allauth.mfa.admin")
# An address is edited on its user, which keeps the two tables in step.
admin.site.unregister(EmailAddress)
# allauth's own page shows each key.
admin.site.unregister(Authenticator)
admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(EditingAdmin[Group], auth_admin.GroupAdmin):
    pass


@admin.register(Authenticator)
class AuthenticatorAdmin(ReadOnly, admin.ModelAdmin[Authenticator]):
    """Deleting a member's rows lets them back in when their phone and their codes are lost."""

    list_display = fields = ("user", "type", "created_at", "last_used_at")
    search_fields = ["user__username"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("mfa.delete_authenticator")

    def delete_model(self, request: HttpRequest, obj: Authenticator) -> None:
        notices.on_authenticator_removed(obj)
        super().delete_model(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Authenticator]) -> None:
        for authenticator in queryset:
            self.delete_model(request, authenticator)


@admin.register(User)
class UserAdmin(EditingAdmin[User], auth_admin.UserAdmin[User]):
    list_display = [
        "username",
        "customer",
        "email",
        "is_staff",
        "is_active",
        "is_sample",
        "date_joined",
    ]
    list_filter = ["is_staff", "is_active", "is_banned", "is_sample", "groups"]
    fieldsets = [
        (None, {"fields": ["customer"]}),
        *(auth_admin.UserAdmin.fieldsets or ()),
        ("Neo Crush", {"fields": ["is_banned"]}),
    ]
    readonly_fields = ["customer"]
    actions = ["make_curators"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).filter(is_guest=False)

    def customer(self, user: User) -> str:
        return format_html(
            '<a href="{}">Orders and messages</a>', reverse("customer", args=[user.pk])
        )

    @admin.action(description="Make curators", permissions=["change"])
    def make_curators(self, request: HttpRequest, users: QuerySet[User]) -> None:
        """The group alone opens no door: the admin also asks for staff status."""
        if not (curators := Group.objects.filter(name="Curator").first()):
            self.message_user(request, "There is no group called Curator any more.", "error")
            return
        # By id, since the list may be filtered on the very things that change here.
        users = User.objects.filter(pk__among=list(users.values_list("pk", flat=True)))
        for user in users:
            user.groups.add(curators)
            self.log_change(request, user, "Made a curator.")
        self.message_user(request, f"New curators: {users.update(is_staff=True)}.")

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        admin_history.follow_rename(obj)
        addresses.follow_change(obj, old=form.initial.get("email", ""))
        revoking.recheck_sockets(obj.pk)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # Deleting here would leave a member's ratings and wishes in the games' figures.
        # Clearing "Active" shuts an account.
        return False
