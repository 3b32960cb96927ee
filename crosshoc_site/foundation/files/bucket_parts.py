"""S3's multipart uploads. Only the bucket keeps track, so any machine can take the next part."""

import io
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from crosshoc_site.foundation.files.bucket_calls import Line


@dataclass(frozen=True)
class Multipart:
    """The unfinished uploads of one file."""

    line: Line
    at: dict[str, str]

    def begin(self) -> str:
        return str(self.line.call("create_multipart_upload", **self.at)["UploadId"])

    def begun(self) -> list[str]:
        """Two tabs may each begin one. Sorted, so that both then go on with the same."""
        bucket, key = self.at["Bucket"], self.at["Key"]
        found = self.line.listing("list_multipart_uploads", "Uploads", Bucket=bucket, Prefix=key)
        return sorted(each["UploadId"] for each in found if each["Key"] == key)

    def send(self, upload_id: str, number: int, data: bytes) -> None:
        body = io.BytesIO(data)
        self.line.call("upload_part", **self.at, UploadId=upload_id, PartNumber=number, Body=body)

    def parts(self, upload_id: str) -> list[dict[str, Any]]:
        """Those up to the first gap."""
        found = self.line.listing("list_parts", "Parts", **self.at, UploadId=upload_id)
        parts = sorted({each["PartNumber"]: each for each in found}.items())
        return [each for place, (number, each) in enumerate(parts, 1) if number == place]

    def join(self, upload_id: str, parts: list[dict[str, Any]]) -> None:
        named = {"Parts": [{key: each[key] for key in ("PartNumber", "ETag")} for each in parts]}
        self.line.call(
            "complete_multipart_upload", **self.at, UploadId=upload_id, MultipartUpload=named
        )
        self.drop()

    def drop(self) -> None:
        """A store charges for parts, though it lists them as no file."""
        for upload_id in self.begun():
            with suppress(FileNotFoundError):
                self.line.call("abort_multipart_upload", **self.at, UploadId=upload_id)
