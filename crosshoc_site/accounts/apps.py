from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out

from crosshoc_site.common import jobs


class AccountsConfig(AppConfig):
    name = "crosshoc_site.accounts"

    def ready(self) -> None:
        from crosshoc_site.accounts import admin_history, revoking, services, upkeep

        services.AFTER_RENAME.append(admin_history.rename)
        user_logged_out.connect(revoking.on_sign_out)
        jobs.every(10 * jobs.MINUTE, upkeep.forget_old)
