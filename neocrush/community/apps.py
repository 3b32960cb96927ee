from django.apps import AppConfig


class CommunityConfig(AppConfig):
    name = "neocrush.community"
