from django.apps import AppConfig


class ChatConfig(AppConfig):
    name = "neocrush.chat"
    verbose_name = "Neo Crush chat"
