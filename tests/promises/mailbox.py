"""Just enough of a mail server, on loopback, to see what arrives."""

import threading
from contextlib import contextmanager
from socketserver import StreamRequestHandler, TCPServer


class _Conversation(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.mail.append(b"".join(iter(self.rfile.readline, b".\r\n")).decode())
            self.wfile.write(b"250 ok\r\n")


@contextmanager
def mailbox():
    with TCPServer(("127.0.0.1", 0), _Conversation) as server:
        server.mail, server.url = [], f"smtp://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
