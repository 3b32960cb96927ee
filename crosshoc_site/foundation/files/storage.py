from typing import Any

from django.core.files.storage import FileSystemStorage


class WholeFiles(FileSystemStorage):
    """Django's own storage leaves the start of a file behind when the disk fills."""

    def _save(self, name: str, content: Any) -> str:
        try:
            return super()._save(name, content)  # type: ignore[misc,no-any-return]
        except OSError:
            self.delete(name)
            raise
