import socket
from io import BytesIO, StringIO
from random import Random
from zipfile import ZipFile

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django_tasks_db.models import DBTaskResult
from pytest_django.asserts import assertContains

from catalog.meaning import model_files
from catalog.uploads import removing_unused_pictures
from crosshoc_site import environment
from crosshoc_site.foundation.database.faults import BucketError, BucketRefusal
from crosshoc_site.foundation.files import bucket_calls, joining
from crosshoc_site.foundation.files.deleting import delete_upload
from crosshoc_site.foundation.files.storage import (
    MAX_PARTS,
    PART_BYTES,
    Folder,
    part_bytes,
    uploads,
)
from crosshoc_site.operations.backups import latest, restoring, saving
from crosshoc_site.operations.launch import files as launch
from crosshoc_site.privacy import erasing, exporting
from deck.models import Download
from deck.stock import downloads
from tests.factories import make_game, picture_file
from tests.object_store import PUBLIC
from tests.processes import free_port

pytestmark = [pytest.mark.slow, pytest.mark.django_db]

SIZE = 2 * PART_BYTES + 5
INSTALLER = Random(1).randbytes(SIZE)


@pytest.fixture
def committing(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


@pytest.fixture
def cut_off(place, use_bucket, monkeypatch):
    """Call it, and the bucket's address is a closed port."""
    monkeypatch.setattr(bucket_calls, "LEFT_ALONE_SECONDS", 60)
    return lambda: use_bucket(place.url.replace(f":{place.store.port}/", f":{free_port()}/"))


def upload_avatar(client, member):
    form = {"username": member.username, "picture": picture_file()}
    answer = client.post("/accounts/profile/", form)
    member.refresh_from_db()
    return answer


def test_the_setting_is_read_whole(monkeypatch):
    monkeypatch.setenv("CROSSHOC_STORAGE_URL", "https://k:a%2Fb+c@s3.test:9/shop/a/b/?region=eu-1")
    assert environment.bucket() == {
        "endpoint_url": "https://s3.test:9",
        "bucket_name": "shop",
        "location": "/a/b",
        "region_name": "eu-1",
        "access_key": "k",
        "secret_key": "a/b+c",
    }


@pytest.mark.parametrize(
    "url",
    [
        *("s3://k:hush@shop", "https://s3.test/shop", "https://k:hush@s3.test", "hush"),
        *("https://k:hu/sh@s3.test/shop", "https://k:hush@s3.test:x/shop"),
        *("https://k:hush@s3.test/shop?regoin=a", "https://k:hush@s3.test/shop/../other"),
    ],
)
def test_a_wrong_setting_is_explained_without_its_secret(monkeypatch, url):
    monkeypatch.setenv("CROSSHOC_STORAGE_URL", url)
    with pytest.raises(ImproperlyConfigured, match="Write CROSSHOC_STORAGE_URL like") as failure:
        environment.bucket()
    assert "hush" not in str(failure.value)


def test_a_start_needs_a_private_bucket_that_takes_its_keys(place, use_bucket):
    for right, wrong in [("secret", "guess"), ("crosshoc:", "nobody:"), ("/sites/", "/typo/")]:
        use_bucket(place.url.replace(right, wrong))
        with pytest.raises(BucketRefusal):
            joining.join()
    use_bucket(place.store.new_bucket(PUBLIC).url)
    with pytest.raises(ImproperlyConfigured, match="Anybody can read"):
        joining.join()
    assert "Make it private" in launch.check().mend


def test_only_settings_that_have_worked_start_while_the_bucket_is_down(place, settings, caplog):
    joining.join()
    uploads().breaker._failed("It is down")
    joining.join()
    assert "The bucket does not answer" in caplog.text
    assert "It is down" in launch.check().finding
    settings.SECRET_KEY = "never checked"
    with pytest.raises(BucketError):
        joining.join()


def test_the_secret_key_changes_only_where_the_old_one_is_known(place, settings):
    joining.join()
    old, settings.SECRET_KEY = settings.SECRET_KEY, "new"
    with pytest.raises(ImproperlyConfigured, match="another secret key"):
        call_command("backup", settings.DATA_DIR / "site.zip")
    (settings.DATA_DIR / "secret-key").write_text(old)
    joining.join()
    settings.SECRET_KEY = old
    with pytest.raises(ImproperlyConfigured, match="another secret key"):
        joining.join()


def test_an_avatar_is_stored_replaced_exported_and_erased(place, member, member_client, committing):
    with committing():
        upload_avatar(member_client, member), upload_avatar(member_client, member)
    assert list(files := place.files()) == [member.avatar.name]
    assertContains(member_client.get("/accounts/profile/"), f'"/media/{member.avatar.name}"')
    exporting.write(member, exported := BytesIO())
    assert ZipFile(exported).read("avatar.webp") == files[member.avatar.name]
    Folder().save(member.avatar.name, ContentFile(b"left by a move"))
    with committing():
        erasing._empty(member)
    assert (place.files(), list(Folder().sizes())) == ({}, [])


def test_a_cover_comes_and_goes_with_its_smaller_copies(place, committing):
    (game := make_game()).cover.save("a.webp", ContentFile(picture_file().read()))
    assert set(place.files()) == {"covers/a.webp", "covers/a-480.webp", "covers/a-960.webp"}
    with committing(), removing_unused_pictures([game.pk]):
        game.cover = ""
        game.save()
    assert place.files() == {}


def test_an_outage_loses_no_picture_and_forgets_no_deletion(
    place, use_bucket, cut_off, member, member_client, committing
):
    upload_avatar(member_client, member)
    before = member.avatar.name
    cut_off()
    with committing():
        refused = upload_avatar(member_client, member)
    assertContains(refused, "cannot reach its file storage", status_code=503)
    assert [member.avatar.name] == list(place.files()) == [before]
    with committing():
        erasing._empty(member)
    use_bucket(place.url)
    later = DBTaskResult.objects.get(task_path=delete_upload.module_path)
    later.task.call(*later.args_kwargs["args"])
    assert place.files() == {}


class Uploader:
    def __init__(self, client):
        self.client, self.game = client, make_game()

    def begin(self, size=SIZE):
        facts = {"game": self.game.pk, "name": "a.zip", "size": size, "modified": 1}
        self.begun = self.client.post("/admin/deck/download/add/", facts).json()
        return self.begun

    def send(self, offset, length=PART_BYTES):
        address, part = f"{self.begun['parts']}{offset}/", INSTALLER[offset : offset + length]
        return self.client.post(address, part, "application/octet-stream").json()


def test_an_upload_in_parts_goes_on_after_an_outage(place, use_bucket, cut_off, staff_client):
    (staff := Uploader(staff_client)).begin()
    assert "does not fit" in staff.send(0, 100)["error"]["message"]
    assert staff.send(0) == staff.send(0) == {"received": staff.begun["partBytes"]}
    assert "does not fit" in staff.send(2 * PART_BYTES)["error"]["message"]
    cut_off()
    assert "cannot reach its file storage" in staff.send(PART_BYTES)["error"]["message"]
    use_bucket(place.url)
    assert staff.begin()["received"] == PART_BYTES
    staff.send(PART_BYTES)
    assert (Download.objects.get().is_complete, place.files()) == (False, {})
    assert staff.send(2 * PART_BYTES) == staff.send(0) == {"received": SIZE}
    assert place.files() == {Download.objects.get(is_complete=True).file: INSTALLER}
    assert place.unfinished() == []


def test_deleting_an_unfinished_upload_frees_its_parts(place, staff_client, committing):
    (staff := Uploader(staff_client)).begin()
    staff.send(0)
    assert len(place.unfinished()) == 1
    with committing():
        downloads.delete(Download.objects.all())
    assert place.unfinished() == []


def test_the_largest_file_fits_a_buckets_parts_and_our_requests(place, staff_client, settings):
    largest, staff = MAX_PARTS * settings.MAX_BODY_BYTES, Uploader(staff_client)
    assert staff.begin(largest)["partBytes"] == settings.MAX_BODY_BYTES
    assert "312.5\xa0GB at most" in staff.begin(largest + 1)["error"]["message"]
    assert part_bytes(largest // 2 + 1) * MAX_PARTS > largest // 2


def test_reading_goes_on_when_the_store_hangs_up(place):
    place.put("uploads/a", INSTALLER)
    with uploads().stream("a") as file:
        start, first = file.read(100_000), file.raw._body
        with socket.fromfd(first._raw_stream.fileno(), socket.AF_INET, socket.SOCK_STREAM) as line:
            line.shutdown(socket.SHUT_RDWR)
        assert start + file.read() == INSTALLER
        assert file.raw._body is not first


def move(*flags):
    call_command("move_files", *flags, stdout=(said := StringIO()))
    return said.getvalue()


@pytest.fixture
def in_folder(place, member):
    """A site whose files have not moved yet."""
    member.avatar = "avatars/a.webp"
    member.save()
    download = Download.objects.create(game=make_game(), name="a", size=5, is_complete=True)
    files = {"avatars/a.webp": b"picture", download.file: b"whole"}
    for name, data in files.items():
        Folder().save(name, ContentFile(data))
    return files


def test_a_move_mends_what_differs_deletes_only_if_asked_and_goes_back(place, in_folder):
    assert "is not in the bucket" in launch.check().finding
    Folder().save("avatars/unused.webp", ContentFile(b"nobody's"))
    place.put("uploads/avatars/a.webp", b"pictur3")
    assert "Copied and verified: 2\nLeft behind, as unused or unfinished: 1" in move("--to=bucket")
    assert (place.files(), len(list(Folder().sizes()))) == (in_folder, 3)
    assert launch.check().state == "Passed"
    assert "There already: 2" in move("--to=bucket", "--delete")
    assert dict(Folder().sizes()).keys() == {"avatars/unused.webp"}
    assert "Copied and verified: 2" in move("--to=folder", "--delete")
    assert place.files() == {}
    assert {name: Folder().open(name).read() for name in in_folder} == in_folder


def test_a_move_that_stops_or_spoils_a_file_deletes_nothing(place, in_folder, monkeypatch):
    real = uploads().put

    def failing(name, content, size):
        if name.startswith("downloads"):
            raise BucketError("It is down")
        real(name, content, size)

    for put, error in [(failing, BucketError), (lambda n, *_: real(n, BytesIO(), 0), CommandError)]:
        with monkeypatch.context() as patch:
            patch.setattr(uploads(), "put", put)
            with pytest.raises(error):
                move("--to=bucket", "--delete")
        assert dict(Folder().sizes()).keys() == in_folder.keys()
    assert "Copied and verified: 1\nThere already: 1" in move("--to=bucket")
    assert place.files() == in_folder


def test_a_move_names_what_is_missing_and_keeps_a_finished_upload(place, in_folder):
    download = Download.objects.get().file
    Folder().put(download, BytesIO(b"wh"), 2)
    place.put(f"uploads/{download}", b"whole")
    Folder().delete("avatars/a.webp")
    with pytest.raises(CommandError, match=r"Not every file is in the bucket: avatars/a\.webp$"):
        move("--to=bucket")
    assert place.files() == {download: b"whole"}


def test_another_machine_gets_the_search_model_and_knows_of_a_backup(place, settings, tmp_path):
    (draft := model_files.folder_of("draft")).mkdir(parents=True)
    for name in model_files.ON_THE_HUB:
        (draft / name).write_text(name)
    draft.rename(model_files.folder_of(model := model_files._name_of(draft)))
    model_files.share(model)
    latest.note(tmp_path / "site.zip", "2026-01-01T00:00+00:00")
    for machine in ("second", "third"):
        (tmp_path / machine).mkdir()
    settings.DATA_DIR = tmp_path / "second"
    model_files.fetch(model)
    assert model_files._name_of(model_files.folder_of(model)) == model
    assert latest.read().file == str(tmp_path / "site.zip")
    settings.DATA_DIR = tmp_path / "third"
    place.put(f"models/{model}/{model_files.WEIGHTS}", b"damaged")
    with pytest.raises(OSError, match="damaged"):
        model_files.fetch(model)
    assert not model_files.is_here(model)


def test_a_restore_shares_no_bucket_with_its_site_unless_it_replaces_that(place, settings):
    joining.claim_for_restoring(settings.SECRET_KEY, takes_over=False)
    with pytest.raises(ImproperlyConfigured, match="--replace-site"):
        joining.claim_for_restoring(settings.SECRET_KEY, takes_over=False)
    joining.claim_for_restoring(settings.SECRET_KEY, takes_over=True)
    joining.check_key()


def test_a_backups_files_go_from_one_bucket_to_another_and_to_a_folder(place, use_bucket, settings):
    files = {"avatars/a.webp": b"picture", "downloads/b": INSTALLER}
    for name, data in files.items():
        place.put(f"uploads/{name}", data)
    place.put("models/a/b", b"no upload")
    with ZipFile(BytesIO(), "w") as archive:
        assert saving._add_uploads(archive) == 2
        archive.writestr("secret-key", "restored")
        joining.join()
        settings.SECRET_KEY = "a new folder's"
        with pytest.raises(ImproperlyConfigured, match="Another site keeps"):
            joining.claim_for_restoring("restored", takes_over=True)
        use_bucket((other := place.store.new_bucket()).url)
        restoring._unpack_files(archive)
        assert (other.files(), list(Folder().sizes())) == (files, [])
        settings.BUCKET = {}
        restoring._unpack_files(archive)
    assert {name: Folder().open(name).read() for name, _ in Folder().sizes()} == files
