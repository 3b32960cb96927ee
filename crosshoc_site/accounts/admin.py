from typing import Any

from allauth.account.admin import EmailAddress  # type: ignore[attr-defined]
from allauth.mfa.admin import Authenticator  # type: ignore[attr-defined]
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from crosshoc_site.accounts import revoking, services
from crosshoc_site.accounts.models import User
from crosshoc_site.common.admin import ReadOnly

# An address is edited on its user, which keeps the two tables in step.
admin.site.unregister(EmailAddress)
# allauth's own page shows each key.
admin.site.unregister(Authenticator)


@admin.register(Authenticator)
class AuthenticatorAdmin(ReadOnly, admin.ModelAdmin[Authenticator]):
    """Deleting a member's rows lets them back in when their phone and their codes are lost."""

    list_display = fields = ("user", "type", "created_at", "last_used_at")
    search_fields = ["user__username"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("mfa.delete_authenticator")


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    list_display = ["username", "email", "is_staff", "is_active", "is_sample", "date_joined"]
    list_filter = ["is_staff", "is_active", "is_banned", "is_sample", "groups"]
    fieldsets = [*(auth_admin.UserAdmin.fieldsets or ()), ("Neo Crush", {"fields": ["is_banned"]})]
    actions = ["make_curators"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).filter(is_guest=False)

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
        if change:
            services.follow_rename(form.initial["username"], obj.username)
        services.set_email(obj, obj.email)
        revoking.recheck_sockets(obj.pk)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # Deleting here would leave a member's ratings and wishes in the games' figures.
        # Clearing "Active" shuts an account.
        return False
