"""The routes that Crosshoc uses. Each names the parameters that it takes, and refuses any other."""

import re
from functools import partial

from tests.fake_stripe.account import now

PAGING = "limit starting_after"
# Small, so that the tests go through paging too.
LONGEST_PAGE = 10
ROUTES = []


class ApiError(Exception):
    def __init__(self, message, status=400, **details):
        self.status = status
        self.body = {"error": {"type": "invalid_request_error", "message": message} | details}


def route(method, path, parameters=""):
    def register(handler):
        ROUTES.append(
            (method, re.compile(path.replace("{}", r"(\w+)")), set(parameters.split()), handler)
        )
        return handler

    return register


def resolve(method, path, sent):
    for its_method, pattern, known, handler in ROUTES:
        if method == its_method and (found := pattern.fullmatch(path.removeprefix("/v1/"))):
            for name in sent:
                plain = re.sub(r"(?<=metadata)(\]?)\[\w+\]", r"\1", re.sub(r"\[\d+\]", "[]", name))
                if plain not in known:
                    raise ApiError(f"Received unknown parameter: {name}", param=name)
            return lambda fake: handler(fake, sent, *found.groups())
    raise ApiError(f"Unrecognized request URL ({method}: {path})", 404)


def stored(fake, kind, name, param="id"):
    if name not in fake.objects[kind]:
        raise ApiError(f"No such {kind}: '{name}'", 404 if param == "id" else 400, param=param)
    return fake.objects[kind][name]


def under(sent, prefix):
    return {
        name[len(prefix) + 1 : -1]: value for name, value in sent.items() if name.startswith(prefix)
    }


def page(sent, path, objects):
    objects = objects[::-1]
    if after := sent.get("starting_after"):
        objects = objects[[each["id"] for each in objects].index(after) + 1 :]
    size = min(int(sent.get("limit", 10)), LONGEST_PAGE)
    return {
        "object": "list",
        "url": f"/v1/{path}",
        "data": objects[:size],
        "has_more": len(objects) > size,
    }


for _path, _kind in [
    ("checkout/sessions", "checkout.session"),
    ("payment_intents", "payment_intent"),
    ("subscriptions", "subscription"),
    ("invoices", "invoice"),
]:
    route("GET", _path + "/{}")(lambda fake, sent, name, kind=_kind: stored(fake, kind, name))


def list_objects(fake, sent, path, kind):
    wanted = {name: sent[name] for name in sent.keys() & {"payment_intent"}}
    since = int(sent.get("created[gte]", 0))
    return page(sent, path, [o for o in fake.all(kind, **wanted) if o["created"] >= since])


for _path, _kind, _filters in [
    ("checkout/sessions", "checkout.session", "payment_intent"),
    ("payment_intents", "payment_intent", ""),
    ("webhook_endpoints", "webhook_endpoint", ""),
    ("refunds", "refund", "payment_intent created[gte]"),
    ("disputes", "dispute", "payment_intent created[gte]"),
]:
    route("GET", _path, f"{_filters} {PAGING}")(partial(list_objects, path=_path, kind=_kind))


@route("GET", "account")
def own_account(fake, sent):
    return {"id": "acct_1", "object": "account", "charges_enabled": fake.charges_enabled}


@route("POST", "customers", "email metadata")
def create_customer(fake, sent):
    return fake.add("customer", email=sent.get("email"))


@route("POST", "customers/{}", "email")
def update_customer(fake, sent, name):
    stored(fake, "customer", name).update(sent)
    return stored(fake, "customer", name)


@route("DELETE", "customers/{}")
def delete_customer(fake, sent, name):
    stored(fake, "customer", name)
    del fake.objects["customer"][name]
    for subscription in fake.all("subscription", customer=name):
        if subscription["status"] != "canceled":
            fake.cancel(subscription)
    return {"id": name, "object": "customer", "deleted": True}


ADDRESS = {"line1": "1 High St", "line2": None, "postal_code": "AB1 2CD", "city": "Leeds"}
BUYER = {"name": "Ada Buyer", "address": ADDRESS | {"state": None, "country": "GB"}}


@route("POST", "coupons", "name amount_off currency duration max_redemptions")
def create_coupon(fake, sent):
    return fake.add("coupon", amount_off=int(sent["amount_off"]))


@route("POST", "coupons/{}")
def update_coupon(fake, sent, name):
    return stored(fake, "coupon", name)


@route(
    "POST",
    "checkout/sessions",
    """mode customer client_reference_id metadata expires_at success_url cancel_url
    allowed_payment_method_types[] adaptive_pricing[enabled] custom_text[submit][message]
    managed_payments[enabled] discounts[][coupon] automatic_tax[enabled] billing_address_collection
    customer_update[address] customer_update[name] line_items[][price_data][tax_behavior]
    payment_intent_data[metadata] subscription_data[metadata]
    line_items[][quantity] line_items[][price_data][currency] line_items[][price_data][unit_amount]
    line_items[][price_data][product_data][name] line_items[][price_data][recurring][interval]
    line_items[][price_data][recurring][interval_count]""",
)
def create_session(fake, sent):
    stored(fake, "customer", sent["customer"], "customer")
    is_managed = sent.get("managed_payments[enabled]", str(fake.manages_payments_by_default))
    if is_managed.lower() == "true":
        raise ApiError("Managed Payments does not take custom_text.", param="custom_text")
    if not 30 * 60 <= int(sent["expires_at"]) - now() <= 24 * 60 * 60:
        raise ApiError("expires_at must be 30 minutes to 24 hours away.", param="expires_at")
    months = int(sent.get("line_items[0][price_data][recurring][interval_count]", 0))
    other_modes = "payment_intent_data" if months else "subscription_data"
    if (sent["mode"] == "subscription") != bool(months) or under(sent, other_modes):
        raise ApiError("The prices or the data do not fit the mode.", param="mode")
    lines = [name.removesuffix("[quantity]") for name in sent if name.endswith("[quantity]")]
    total = sum(
        int(sent[f"{line}[quantity]"]) * int(sent[f"{line}[price_data][unit_amount]"])
        for line in lines
    )
    if coupon := sent.get("discounts[0][coupon]"):
        total -= stored(fake, "coupon", coupon, "coupon")["amount_off"]
    is_taxed = sent.get("automatic_tax[enabled]", "").lower() == "true"
    if is_taxed and sent.get("customer_update[address]") != "auto":
        raise ApiError("Automatic tax needs the customer's address.", param="customer_update")
    if is_taxed and any(sent.get(f"{n}[price_data][tax_behavior]") != "inclusive" for n in lines):
        total += total // 5
    if total < 50:
        raise ApiError("The amount is too small.", code="amount_too_small")
    session = fake.add(
        "checkout.session",
        **{name: sent[name] for name in ("mode", "customer", "success_url", "cancel_url")},
        status="open",
        payment_status="unpaid",
        amount_total=total,
        total_details={"amount_tax": total // 6 * is_taxed},
        customer_details=BUYER if is_taxed else {"name": None, "address": None},
        currency=sent["line_items[0][price_data][currency]"],
        expires_at=int(sent["expires_at"]),
        metadata=under(sent, "metadata"),
        custom_text={"submit": {"message": sent.get("custom_text[submit][message]")}},
        payment_intent=None,
        subscription=None,
    )
    session["url"] = f"{fake.custom_domain or fake.url}/pay/{session['id']}"
    fake.hidden[session["id"]] = {
        "months": months,
        "metadata": under(sent, "subscription_data[metadata]"),
    }
    return session


@route("POST", "checkout/sessions/{}/expire")
def expire_session(fake, sent, name):
    if (session := stored(fake, "checkout.session", name))["status"] != "open":
        raise ApiError("Only an open session can be expired.")
    fake.expire(session)
    return session


def live_subscription(fake, name):
    if (subscription := stored(fake, "subscription", name))["status"] == "canceled":
        raise ApiError("This subscription is canceled.")
    return subscription


@route("POST", "subscriptions/{}", "cancel_at_period_end cancel_at")
def update_subscription(fake, sent, name):
    subscription = live_subscription(fake, name)
    subscription["cancel_at_period_end"] = sent.get("cancel_at_period_end", "").lower() == "true"
    if "cancel_at" in sent:
        subscription["cancel_at"] = sent["cancel_at"] or None
    fake.emit("customer.subscription.updated", subscription)
    return subscription


@route("DELETE", "subscriptions/{}")
def cancel_subscription(fake, sent, name):
    fake.cancel(live_subscription(fake, name))
    return stored(fake, "subscription", name)


@route("GET", "invoices", f"subscription {PAGING}")
def list_invoices(fake, sent):
    def subscription_of(invoice):
        return invoice["parent"]["subscription_details"]["subscription"]

    return page(
        sent,
        "invoices",
        [i for i in fake.all("invoice") if sent.get("subscription") in (None, subscription_of(i))],
    )


@route("GET", "invoices/{}/lines", PAGING)
def list_invoice_lines(fake, sent, name):
    return page(sent, f"invoices/{name}/lines", fake.hidden[name]["lines"][::-1])


@route("GET", "invoice_payments", f"invoice status payment[type] payment[payment_intent] {PAGING}")
def list_invoice_payments(fake, sent):
    wanted = {"invoice": sent.get("invoice"), "payment": under(sent, "payment")}
    wanted = {name: value for name, value in wanted.items() if value}
    return page(sent, "invoice_payments", fake.all("invoice_payment", **wanted))


@route("POST", "refunds", "payment_intent amount metadata")
def create_refund(fake, sent):
    intent = stored(fake, "payment_intent", sent["payment_intent"], "payment_intent")
    amount = int(sent["amount"])
    if not 0 < amount <= fake.refundable(intent["id"]):
        raise ApiError("That is more than can be refunded.", param="amount")
    return fake.refund(intent["id"], amount, metadata=under(sent, "metadata"))


@route("GET", "events", f"types[] created[gte] {PAGING}")
def list_events(fake, sent):
    types = under(sent, "types").values()
    since = max(int(sent.get("created[gte]", 0)), now() - 30 * 24 * 60 * 60)
    return page(
        sent,
        "events",
        [e for e in fake.all("event") if e["type"] in types and e["created"] >= since],
    )


@route("POST", "billing_portal/sessions", "customer return_url")
def create_portal_session(fake, sent):
    stored(fake, "customer", sent["customer"], "customer")
    url = f"{fake.custom_domain or fake.url}/portal/{sent['customer']}"
    return fake.add("billing_portal.session", url=url)
