"""A zip of JSON files with what the site holds about one member."""

import json
from collections.abc import Iterable
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.database.streaming import streaming

# Each file's model, and the way from there to the member. A test notices a model that is missing.
FILES = {
    "account": ("accounts.User", "pk"),
    "notifications": ("notifications.Notification", "user"),
    "notifications-off": ("notifications.OptOut", "user"),
    "notified-browsers": ("notifications.Subscription", "user"),
    "ended-links": ("web.GoneNotice", "user"),
    "conversations": ("support.Thread", "user"),
    "conversation-messages": ("support.Message", "thread__user"),
    "store/wishlist": ("catalog.Wish", "user"),
    "store/not-interested": ("catalog.Dismissal", "user"),
    "store/lists": ("lists.Collection", "owner"),
    "store/list-games": ("lists.Entry", "collection__owner"),
    "store/following": ("lists.Follow", "user"),
    "store/digest": ("lists.Digest", "user"),
    "store/cart": ("deck.CartLine", "user"),
    "store/orders": ("deck.Order", "user"),
    "store/order-lines": ("deck.OrderLine", "order__user"),
    "store/payments": ("deck.Payment", "order__user"),
    "store/refunds": ("deck.Refund", "payment__order__user"),
    "store/refund-requests": ("deck.RefundRequest", "payment__order__user"),
    "store/credit": ("deck.CreditEntry", "user"),
    "store/leases": ("deck.Lease", "user"),
    "store/seats-given": ("deck.LeaseSeat", "owner"),
    "store/seats-held": ("deck.LeaseSeat", "holder"),
    "store/units": ("deck.Loan", "owner"),
    "store/queues": ("deck.Hold", "user"),
    "store/stripe-customer": ("deck.StripeCustomer", "user"),
    "store/reviews": ("reviews.Review", "user"),
    "store/review-votes": ("reviews.Vote", "user"),
    "store/review-reports": ("reviews.ReviewReport", "user"),
    "play/results": ("matches.Seat", "user"),
    "play/moves": ("matches.Move", "seat__user"),
    "play/statistics": ("competition.PlayerStats", "user"),
    "play/standings": ("competition.Standing", "user"),
    "play/seasons": ("competition.SeasonEntry", "user"),
    "play/no-shows": ("competition.Strike", "user"),
    "play/tournaments": ("tournaments.Entrant", "user"),
    "play/dailies": ("solo.DailyEntry", "user"),
    "play/levels": ("solo.Level", "author"),
    "play/level-likes": ("solo.Like", "user"),
    "play/level-reports": ("solo.LevelReport", "user"),
    "play/progress": ("solo.Progress", "user"),
    "play/settings": ("solo.Preferences", "user"),
    "play/trophies": ("rewards.Trophy", "user"),
    "play/achievements": ("achievements.Unlock", "user"),
    "chat/messages": ("chat.Message", "author"),
    "chat/reports": ("chat.MessageReport", "user"),
    "chat/mutes": ("chat.Mute", "user"),
    "chat/silences": ("chat.Silence", "user"),
    "clubs/memberships": ("clubs.Membership", "user"),
    "clubs/past-memberships": ("clubs.PastMembership", "user"),
    "clubs/posts": ("clubs.Post", "user"),
    "clubs/game-nights": ("clubs.Reply", "user"),
    "clubs/mentors": ("clubs.Mentorship", "newcomer"),
    "clubs/newcomers": ("clubs.Mentorship", "mentor"),
    "clubs/notes": ("community.Note", "author"),
    "clubs/hunts": ("community.Hunter", "user"),
    "clubs/commentary": ("community.Remark", "author"),
}
# Keys, and what would show a paused board or the gems to come.
WITHHELD = {"password", "token", "checkout_url", "seed", "board", "stored_fight"}
# A packed copy of a public list, which says nothing of the member.
WITHHELD |= {"known_games"}
# With these, anybody could write to the member's browser.
WITHHELD |= {"endpoint", "public_key", "secret", "sign_in_hash"}
# What a link is shown by, where its number alone would say nothing.
NAMED_BY = {"catalog.Game": "title", "clubs.Club": "name", "matches.Match": "mode"}
ALSO_SHOWN = {"notifications.Notification": ["actor__username"]}


def write(user: User, file: IO[bytes]) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, (label, way) in FILES.items():
            model = apps.get_model(label)
            rows = model._default_manager.filter(**{way: user.pk}).order_by("pk")
            if rows.exists():
                with archive.open(f"{name}.json", "w") as entry, streaming():
                    _write_list(entry, rows.values(*_columns(model)).iterator())
        if user.avatar:
            with user.avatar.open() as picture:
                archive.writestr("avatar.webp", picture.read())


def _columns(model: type[Model]) -> list[str]:
    fields: list[Any] = [f for f in model._meta.concrete_fields if f.name not in WITHHELD]
    links = [(f.name, f.related_model._meta.label) for f in fields if f.is_relation]
    names = [f"{name}__{NAMED_BY[label]}" for name, label in links if label in NAMED_BY]
    return [field.attname for field in fields] + names + ALSO_SHOWN.get(model._meta.label, [])


def _write_list(entry: IO[bytes], rows: Iterable[dict[str, Any]]) -> None:
    """Row by row, since a keen player has a great many moves."""
    for number, row in enumerate(rows):
        entry.write(b",\n" if number else b"[\n")
        entry.write(json.dumps(row, cls=DjangoJSONEncoder, ensure_ascii=False).encode())
    entry.write(b"\n]\n")
