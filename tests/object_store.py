"""A real S3 server on loopback: SeaweedFS. Benchmarks use it too, so it needs no pytest.

with object_store(folder) as store:
    environment = store.new_bucket().environment
"""

import json
import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.processes import eventually, free_port, http_client

# Whatever a test gets wrong, boto3 must not look for keys at a cloud's metadata address.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

WEED = shutil.which("weed")
NEEDS = "needs SeaweedFS's `weed` on the PATH"
# As Amazon's can, it has characters that an address must escape.
KEY, SECRET = "crosshoc", "a/secret+of-the-tests"
SITES = "sites"
# Anybody may read this one.
PUBLIC = "public"
_IDENTITIES = [
    {
        "name": KEY,
        "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
        "actions": ["Admin", "Read", "Write", "List"],
    },
    {"name": "anonymous", "actions": [f"Read:{PUBLIC}"]},
]


@dataclass
class Place:
    """A site's folder in a bucket."""

    store: "ObjectStore"
    bucket: str
    folder: str

    @property
    def url(self):
        login = f"{KEY}:{quote(SECRET, safe='')}"
        return f"http://{login}@127.0.0.1:{self.store.port}/{self.bucket}/{self.folder}"

    @property
    def environment(self):
        return {"CROSSHOC_STORAGE_URL": self.url, "AWS_EC2_METADATA_DISABLED": "true"}

    def files(self, under="uploads/"):
        client, prefix = self.store.client, f"{self.folder}/{under}"
        found = client.list_objects_v2(Bucket=self.bucket, Prefix=prefix).get("Contents", [])
        return {
            key.removeprefix(prefix): client.get_object(Bucket=self.bucket, Key=key)["Body"].read()
            for key in (each["Key"] for each in found)
        }

    def put(self, name, data):
        self.store.client.put_object(Bucket=self.bucket, Key=f"{self.folder}/{name}", Body=data)

    def unfinished(self):
        found = self.store.client.list_multipart_uploads(Bucket=self.bucket, Prefix=self.folder)
        return found.get("Uploads", [])


class ObjectStore:
    def __init__(self, folder):
        self.folder, self.port, self._master = folder, free_port(), free_port()
        self.client = boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{self.port}",
            aws_access_key_id=KEY,
            aws_secret_access_key=SECRET,
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}, proxies={}),
        )
        self._grpc = {part: free_port() for part in ("master", "volume", "filer", "s3")}
        ports = [f"-s3.port={self.port}", "-s3.port.iceberg=0"]
        ports += [f"-master.port={self._master}", f"-volume.port={free_port()}"]
        ports += [f"-filer.port={free_port()}"]
        ports += [f"-{part}.port.grpc={port}" for part, port in self._grpc.items()]
        self._command = [
            *(WEED, "server", "-s3", "-dir=.", "-s3.config=s3.json", *ports),
            *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
            *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"),
            *("-master.peers=none", "-master.volumeSizeLimitMB=1000", "-volume.max=100"),
        ]

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "s3.json").write_text(json.dumps({"identities": _IDENTITIES}))
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self._command, cwd=self.folder, stdout=log, stderr=log)
        eventually(self._takes_files, 120)

    def _takes_files(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with suppress(BotoCoreError, ClientError):
            self.client.list_buckets()
            # It makes no volume in its first 15 s, and a large write would wait for one.
            with http_client(base_url=f"http://127.0.0.1:{self._master}") as master:
                grown = [
                    master.get(f"/vol/grow?count=1&collection={c}") for c in ("", SITES, PUBLIC)
                ]
            return all(answer.is_success for answer in grown)

    def stop(self):
        self.process.kill()
        self.process.wait()
        for part, port in self._grpc.items():
            Path(f"/tmp/seaweedfs-{part}-grpc-{port}.sock").unlink(missing_ok=True)

    def new_bucket(self, name=SITES):
        """A new folder, since each real bucket takes volumes of its own."""
        if name not in [each["Name"] for each in self.client.list_buckets()["Buckets"]]:
            self.client.create_bucket(Bucket=name)
        return Place(self, name, uuid4().hex)

    @contextmanager
    def frozen(self):
        """It takes connections, and answers none."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)


@contextmanager
def object_store(folder):
    store = ObjectStore(folder)
    try:
        store.start()
        yield store
    finally:
        if hasattr(store, "process"):
            store.stop()
