from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django_tasks import task

from catalog.models import CatalogState, Neighbours, Wish
from catalog.recommending.training import train
from crosshoc_site.for_you.services import libraries
from deck.models import Lease
from reviews.models import Review

TRAIN_EVERY = timedelta(hours=6)


# In that queue it holds up no mail.
@task(queue_name="imports")
def retrain() -> None:
    train(libraries())


def retrain_if_due() -> None:
    due = CatalogState.objects.exclude(trained_at__gt=timezone.now() - TRAIN_EVERY)
    inputs = Neighbours.objects, Wish.objects, Lease.objects, Review.objects
    if due.exists() and any(each.exists() for each in inputs):
        with transaction.atomic():
            # Of several processes, only the first changes the row.
            if due.update(trained_at=timezone.now()):
                retrain.enqueue()
