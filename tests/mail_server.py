"""A real mail server on loopback, which keeps what arrives."""

from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.processes import free_port


class Box:
    def __init__(self):
        self.mail, self.sessions, self.answers = [], [], []
        self.answers_to_sender = []

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        envelope.mail_from = address
        return self.answers_to_sender.pop(0) if self.answers_to_sender else "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.answers.pop(0) if self.answers else "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.sessions.append(session)
        self.mail.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@contextmanager
def mail_server(**options):
    box = Box()
    box.port = free_port()
    box.url = f"smtp://127.0.0.1:{box.port}"
    server = Controller(box, hostname="127.0.0.1", port=box.port, server_hostname="box", **options)
    server.start()
    try:
        yield box
    finally:
        server.stop()
