from django.apps import AppConfig


class MatchesConfig(AppConfig):
    name = "neocrush.matches"
    verbose_name = "Neo Crush"

    def ready(self) -> None:
        from crosshoc_site.foundation.accounts.guests import HANDOVERS
        from crosshoc_site.foundation.realtime.presence import AFTER_OUTAGE
        from neocrush.matches.clock import cancel_interrupted_contests
        from neocrush.matches.services import hand_over

        HANDOVERS.append(hand_over)
        AFTER_OUTAGE.append(cancel_interrupted_contests)
