from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class AccountsConfig(AppConfig):
    name = "crosshoc_site.foundation.accounts"

    def ready(self) -> None:
        from allauth.mfa import signals as mfa

        from crosshoc_site.foundation.accounts import notices, revoking

        mfa.authenticator_added.connect(notices.on_authenticator_added)
        mfa.authenticator_removed.connect(notices.on_authenticator_removed)
        mfa.authenticator_reset.connect(notices.on_authenticator_reset)
        user_logged_out.connect(revoking.on_sign_out)
