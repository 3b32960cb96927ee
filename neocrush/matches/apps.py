from django.apps import AppConfig


class MatchesConfig(AppConfig):
    name = "neocrush.matches"
    verbose_name = "Neo Crush"

    def ready(self) -> None:
        from crosshoc_site.accounts.guests import HANDOVERS
        from neocrush.matches.services import hand_over

        HANDOVERS.append(hand_over)
