from django.apps import AppConfig


class CompetitionConfig(AppConfig):
    name = "neocrush.competition"

    def ready(self) -> None:
        from crosshoc_site.accounts.guests import HANDOVERS
        from neocrush.competition.services import hand_over

        HANDOVERS.append(hand_over)
