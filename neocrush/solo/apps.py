from django.apps import AppConfig


class SoloConfig(AppConfig):
    name = "neocrush.solo"
    verbose_name = "Neo Crush levels"

    def ready(self) -> None:
        from crosshoc_site.foundation.accounts.guests import HANDOVERS
        from neocrush.solo.services.guests import hand_over

        HANDOVERS.append(hand_over)
