from django.apps import AppConfig


class AchievementsConfig(AppConfig):
    name = "neocrush.achievements"

    def ready(self) -> None:
        from neocrush.achievements.services import review
        from neocrush.rewards.prizes import AFTER_AWARD

        AFTER_AWARD.append(review)
