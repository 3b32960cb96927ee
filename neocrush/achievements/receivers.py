from django.dispatch import receiver

from neocrush.achievements import services
from neocrush.rewards.models import Trophy
from neocrush.rewards.signals import trophy_awarded


@receiver(trophy_awarded)
def unlock_for_trophy(trophy: Trophy, **kwargs: object) -> None:
    services.review(trophy.user)
