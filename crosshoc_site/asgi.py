"""The application that `serve` runs: pages through WSGI, sockets through Channels."""

import os

from channels.routing import ProtocolTypeRouter
from django.core.wsgi import get_wsgi_application


def build_application() -> ProtocolTypeRouter:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crosshoc_site.settings")
    pages = get_wsgi_application()

    # These reach the models, which can be imported only once Django is set up.
    from crosshoc_site.server.bridge import PageBridge
    from crosshoc_site.server.lifespan import lifespan
    from crosshoc_site.server.sockets import sockets

    return ProtocolTypeRouter(
        {"http": PageBridge(pages), "websocket": sockets, "lifespan": lifespan}
    )


application = build_application()
