"""The product's own settings, with what the baselines need."""

from crosshoc_site.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.scale.urls"

# For the textbook consumer. Without a timeout of none, redis-py would end each idle socket.
_host = {"address": REDIS_URL, "socket_timeout": None, "max_connections": 2000}  # noqa: F405
CHANNEL_LAYERS = {
    "default": {"BACKEND": "channels_redis.core.RedisChannelLayer", "CONFIG": {"hosts": [_host]}}
}
