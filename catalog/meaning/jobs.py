from datetime import timedelta

from django.utils import timezone
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from catalog.meaning import model_files
from catalog.models import CatalogState, MeaningToCheck
from crosshoc_site.foundation.database.batches import batches

# About half a minute's work, after which a waiting import gets its turn.
GAMES_A_TASK = 2000
PAUSE_AFTER_A_FAILURE = timedelta(minutes=10)


@task(queue_name="imports")
def embed_changed_games() -> None:
    # It needs NumPy, which is slow to import.
    from catalog.meaning import indexing

    model = CatalogState.current().sentence_model
    model_files.fetch(model)
    waiting = MeaningToCheck.objects.order_by("pk").values_list("pk", flat=True)
    for some in batches(list(waiting[:GAMES_A_TASK]), indexing.GAMES_AT_ONCE):
        indexing.index(some, model)


def embed_if_due() -> None:
    """Two processes may both queue the task. The second then finds nothing to do."""
    if MeaningToCheck.objects.exists() and model_files.can_run(
        CatalogState.current().sentence_model
    ):
        tasks = DBTaskResult.objects.filter(task_path=embed_changed_games.module_path)
        just_failed = tasks.failed().filter(finished_at__gt=timezone.now() - PAUSE_AFTER_A_FAILURE)
        if not (tasks.ready() | tasks.running() | just_failed).exists():
            embed_changed_games.enqueue()


def fetch_model() -> None:
    if model_files.has_runtime():
        model_files.fetch(CatalogState.current().sentence_model)
