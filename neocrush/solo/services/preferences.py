from crosshoc_site.foundation.accounts.models import User
from neocrush.solo.models import Preferences


def preferences_of(user: User | None) -> Preferences:
    stored = Preferences.objects.filter(user=user).first() if user else None
    return stored or Preferences(user=user)


def save_preferences(user: User, **choices: object) -> None:
    Preferences.objects.update_or_create(user=user, defaults=choices)
