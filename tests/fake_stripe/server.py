"""The fake's socket: keys, idempotency, faults, the hosted page, and signed events."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import stripe

from tests.fake_stripe import api
from tests.fake_stripe.account import Account

WEBHOOK_SECRET = "whsec_fake"
# Each spoils one request. Those with "after" do so once it has taken effect.
FAULTS = ["429", "500", "500 after", "hang up", "hang up after"]
BROKEN = 500, {"error": {"type": "api_error", "message": "Something went wrong on Stripe's end."}}
HOSTED_PAGE = """<!doctype html><title>Fake Stripe</title><link rel="icon" href="data:,">
<h1>Pay {amount_total} cents</h1><p>{custom_text[submit][message]}</p>
<a href="{cancel_url}">Back</a><form method="post">
<button name="by" value="card">Card</button><button name="by" value="bank">Bank</button>"""


def signed(event, secret=WEBHOOK_SECRET, timestamp=None):
    body = json.dumps(event, indent=2)
    return body, {
        "Stripe-Signature": stripe.WebhookSignature.generate_signature_header(
            body, secret, timestamp
        )
    }


class FakeStripe(Account):
    def __init__(self, url):
        self.url, self.lock = url, threading.RLock()
        self.reset()

    def reset(self):
        super().__init__()
        self.faults, self._answers = [], {}
        # The path of each GET, which Stripe rations.
        self.reads = []
        # What a restricted key may not do, such as "GET refunds".
        self.forbidden = set()
        self.expired_keys = set()

    def answer(self, method, path, sent, headers):
        """Return a status and a body, or None to hang up."""
        fault = self.faults.pop(0) if self.faults else ""
        with self.lock:
            key = headers.get("Authorization", "").removeprefix("Bearer ")
            self.reads += [path] if method == "GET" else []
            if key in self.expired_keys:
                message = f"Expired API Key provided: {key[:8]}****{key[-6:]}"
                error = {"type": "invalid_request_error", "code": "api_key_expired"}
                return 401, {"error": error | {"message": message}}
            if key.startswith("rk_") and f"{method} {path.split('/')[2]}" in self.forbidden:
                message = "The provided key does not have the required permissions."
                return 403, {"error": {"type": "invalid_request_error", "message": message}}
            if not key.startswith(("sk_", "rk_")):
                return 401, {
                    "error": {"type": "invalid_request_error", "message": "Invalid API key."}
                }
            if fault == "429":
                return 429, {"error": {"type": "invalid_request_error", "code": "rate_limit"}}
            if fault == "hang up":
                return None
            answer = self._once(method, path, sent, headers.get("Idempotency-Key"), fault)
            return None if fault == "hang up after" else answer

    def _once(self, method, path, sent, key, fault):
        if key in self._answers:
            request, answer = self._answers[key]
            mismatch = {"error": {"type": "idempotency_error", "message": "Other parameters."}}
            return answer if request == (path, sent) else (400, mismatch)
        try:
            work = api.resolve(method, path, sent)
            answer = BROKEN if fault == "500" else (200, json.loads(json.dumps(work(self))))
        except api.ApiError as error:
            return error.status, error.body
        answer = BROKEN if fault == "500 after" else answer
        if key and method == "POST":
            self._answers[key] = (path, sent), answer
        return answer


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        url, fake = urlsplit(self.path), self.server.fake
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        sent = dict(parse_qsl(url.query or body, keep_blank_values=True))
        if url.path.startswith("/pay/"):
            self._hosted_page(
                fake, fake.objects["checkout.session"][url.path.removeprefix("/pay/")], sent
            )
        elif url.path.startswith("/portal/"):
            self._send(200, '<link rel="icon" href="data:,"><h1>Your cards</h1>', "text/html")
        elif answer := fake.answer(self.command, url.path, sent, self.headers):
            self._send(answer[0], json.dumps(answer[1]), "application/json")
        else:
            self.close_connection = True

    do_GET = do_POST = do_DELETE = respond  # noqa: N815

    def _hosted_page(self, fake, session, sent):
        if self.command == "GET":
            self._send(200, HOSTED_PAGE.format(**session), "text/html")
            return
        with fake.lock:
            fake.pay(session, delayed=sent["by"] == "bank")
        self._send(303, "", "text/html", Location=session["success_url"])

    def _send(self, status, body, kind, **headers):
        self.send_response(status)
        for name, value in (
            {"Content-Type": kind, "Content-Length": len(body.encode())} | headers
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def running():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fake = FakeStripe(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server.fake
        finally:
            server.shutdown()
