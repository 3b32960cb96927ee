from datetime import date, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django_tasks_db.models import DBTaskResult
from pytest_django.asserts import assertContains

from catalog.importing import jobs, storing
from catalog.models import Game, ImportJob, Stage

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("clock")]


class Wizard:
    """Goes through the pages as a browser would, with the worker's turn after each step."""

    def __init__(self, client, data):
        self.client = client
        file = SimpleUploadedFile("My List.csv", data)
        self.url = client.post("/admin/catalog/importjob/add/", {"file": file}).url
        self.work()

    def work(self):
        for task in DBTaskResult.objects.filter(queue_name="imports"):
            jobs.run.call(*task.args_kwargs["args"])

    @property
    def page(self):
        return self.client.get(self.url)

    def press(self, button, **changes):
        shown = {field.name: field.value() for field in self.page.context["form"]}
        form = {
            name: value for name, value in (shown | changes).items() if value not in (None, False)
        }
        response = self.client.post(self.url, form | {button: "1"}, follow=True)
        self.url = response.request["PATH_INFO"]
        self.work()
        return response


def test_a_preview_changes_nothing_until_the_import_is_asked_for(curator_client):
    wizard = Wizard(curator_client, b"name,genre,date\nMoss,RPG,=soon\x00\n,RPG,\n")
    assertContains(wizard.page, "<b>1</b>to add")
    assert not Game.objects.exists()
    assertContains(wizard.press("import", draft="on"), "Waiting for its turn")
    assertContains(wizard.page, "The import is done")
    assert Game.objects.values_list("title", "status", "imported_from").get() == (
        "Moss",
        "draft",
        "my-list",
    )
    problems = curator_client.get(wizard.url.replace("change/", "problems.csv")).getvalue().decode()
    assert problems.splitlines()[2] == "3,there is no title; the row is skipped"


def test_a_refused_file_is_put_right_in_the_form(curator_client):
    wizard = Wizard(curator_client, b"what,when,publisher\nMoss,03/04/2020,Us\n")
    assertContains(wizard.page, "No column holds titles")
    assertContains(wizard.press("preview"), "Choose one column as “Title”")
    wizard.press("preview", column_0="title", column_1="released")
    assertContains(wizard.page, "can be read two ways")
    wizard.press("preview", day_first="True")
    assertContains(wizard.press("import", column_2="developers"), "check this preview first")
    assert not Game.objects.exists()
    wizard.press("import")
    assert Game.objects.values_list("released_on", "credits", "publisher").get() == (
        date(2020, 4, 3),
        "Us",
        "",
    )


def test_an_import_whose_worker_died_says_so_and_can_be_run_again(curator_client, clock):
    wizard = Wizard(curator_client, b"title\nMoss\n")
    job = ImportJob.objects.get()
    ImportJob.objects.update(
        stage=Stage.RUNNING, games_done=0, options=job.options | {"dry_run": False}
    )
    jobs.tidy_jobs()
    assertContains(wizard.page, "0 of 1 games")
    clock.shift(timedelta(minutes=4))
    jobs.tidy_jobs()
    assertContains(wizard.page, "Run it again")
    wizard.press("again")
    assert Game.objects.count() == 1
    clock.shift(timedelta(days=31))
    jobs.tidy_jobs()
    assert not ImportJob.objects.exists()


def test_a_failed_import_gives_its_reason_and_can_be_run_again(curator_client, monkeypatch):
    def fill_the_disk(prepared):
        raise OSError("No space left on device")

    wizard = Wizard(curator_client, b"title\nMoss\n")
    with monkeypatch.context() as patch:
        patch.setattr(storing, "store", fill_the_disk)
        with pytest.raises(OSError, match="No space"):
            wizard.press("import")
    assertContains(wizard.page, "This failed with OSError: No space left on device.")
    assertContains(wizard.press("again"), "Waiting for its turn")
    assert Game.objects.get().title == "Moss"


def test_a_file_refused_for_its_encoding_can_be_given_one(curator_client):
    wizard = Wizard(curator_client, "title\nWiedźmin\n".encode("cp1250"))
    for words in ("Line 2 is not in utf-8", "Otherwise set Encoding", "Windows Central European"):
        assertContains(wizard.page, words)
    wizard.press("preview", encoding="cp1250")
    wizard.press("import")
    assert Game.objects.get().title == "Wiedźmin"


def test_a_wrong_scale_is_corrected_by_a_new_import_and_the_first_stays_on_record(curator_client):
    wizard = Wizard(curator_client, b"title,rating\nMoss,4\nFern,3\n")
    wizard.press("import")
    first = ImportJob.objects.values().get()
    wizard.press("preview", user_scale="10")
    assertContains(wizard.page, "<b>2</b>to update")
    wizard.press("import")
    assert sorted(Game.objects.values_list("imported_score", flat=True)) == [3, 4]
    assert ImportJob.objects.values().get(pk=first["id"]) == first


def test_staff_without_the_right_can_neither_import_nor_merge(
    curator_client, member, member_client
):
    wizard = Wizard(curator_client, b"title\nMoss\n")
    member.is_staff = True
    member.save()
    addresses = [
        "/admin/catalog/importjob/add/",
        wizard.url,
        wizard.url.replace("change/", "problems.csv"),
        wizard.url.replace("change/", "undo/"),
    ]
    addresses += ["/admin/catalog/game/merge/", "/admin/catalog/game/price/"]
    assert {
        send(url).status_code
        for url in addresses
        for send in (member_client.get, member_client.post)
    } == {403}
