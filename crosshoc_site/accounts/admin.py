from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.http import HttpRequest

from crosshoc_site.accounts.models import User


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    list_display = ["username", "email", "is_staff", "is_active", "is_sample", "date_joined"]
    list_filter = ["is_staff", "is_active", "is_sample"]

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # Deleting here would leave a member's ratings and wishes in the games' figures.
        # Clearing "Active" shuts an account.
        return False
