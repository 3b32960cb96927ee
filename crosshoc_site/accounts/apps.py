from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "crosshoc_site.accounts"
