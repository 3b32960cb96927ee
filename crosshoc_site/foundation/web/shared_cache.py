import logging
import time
from collections.abc import Callable
from typing import Any

from django.core.cache import caches
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis.exceptions import RedisError

logger = logging.getLogger(__name__)

LEFT_ALONE_SECONDS = 5

_stand_in = LocMemCache("while Redis is down", {"OPTIONS": {"MAX_ENTRIES": 20_000}})
_down_until: dict[str, float] = {}


def _falling_back(name: str) -> Callable[..., Any]:
    def method(self: "SharedCache", key: str, *arguments: Any, **options: Any) -> Any:
        if time.monotonic() >= _down_until.get(self.server, 0):
            try:
                return getattr(RedisCache, name)(self, key, *arguments, **options)
            except RedisError as error:
                logger.warning("Redis failed, so limits count in this process: %s", error)
                _down_until[self.server] = time.monotonic() + LEFT_ALONE_SECONDS
        return getattr(_stand_in, name)(self.make_key(key), *arguments, **options)

    return method


class SharedCache(RedisCache):
    """While Redis is down this process's memory stands in, so that limits go on holding."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        patience = {"socket_timeout": 1, "socket_connect_timeout": 1, "retry": None}
        super().__init__(server, params | {"OPTIONS": patience})
        self.server = server

    add = _falling_back("add")
    get = _falling_back("get")
    set = _falling_back("set")
    delete = _falling_back("delete")
    _incr = _falling_back("incr")

    def answers(self) -> bool:
        try:
            RedisCache.has_key(self, "anything")
        except RedisError:
            return False
        return True

    def incr(self, key: Any, delta: int = 1, version: int | None = None) -> int:
        try:
            return int(self._incr(key, delta, version))
        except ValueError:
            # Redis has gone, or has come back empty, since the key was added.
            return delta


def is_redis_down() -> bool:
    shared = caches["default"]
    return isinstance(shared, SharedCache) and not shared.answers()
