from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import Revocation


def forget_old() -> None:
    now = timezone.now()
    Session.objects.filter(expire_date__lt=now).delete()
    Revocation.objects.filter(at__lt=now - timedelta(days=1)).delete()
