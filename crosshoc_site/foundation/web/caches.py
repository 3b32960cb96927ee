import threading
import time
from collections import OrderedDict
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache

_stores: dict[str, OrderedDict[str, tuple[Any, float | None]]] = {}
_lock = threading.Lock()


class ObjectCache(BaseCache):
    """Keeps the objects themselves in this process, so whoever gets one must not change it.

    Django's own memory cache pickles them, which costs more than most of them take to make.
    """

    def __init__(self, name: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self._store = _stores.setdefault(name, OrderedDict())

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        key = f"{self.key_prefix}{key}"
        with _lock:
            value, expires_at = self._store.get(key, (None, 0))
            if expires_at is not None and expires_at <= time.time():
                return default
            self._store.move_to_end(key)
        return value

    def set(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        key = f"{self.key_prefix}{key}"
        with _lock:
            self._store[key] = value, self.get_backend_timeout(timeout)
            self._store.move_to_end(key)
            if len(self._store) > self._max_entries:
                self._store.popitem(last=False)

    def add(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        if is_new := not self.has_key(key):
            self.set(key, value, timeout)
        return is_new
