"""Writing, reading and moderating messages. `api.py` checks who may enter a room."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.foundation.realtime import rooms
from crosshoc_site.foundation.web import limits
from crosshoc_site.foundation.web.refusals import BadInput, NotAllowed, TooMany
from crosshoc_site.foundation.web.schemas import Output, Time, is_blank
from neocrush.chat.blocks import kept_apart_from, unheard_by
from neocrush.chat.models import MAX_LENGTH, Message, Silence

REACTIONS = ["🔥", "👏", "😮", "😂", "💎", "😭"]
BURST, WINDOW = 5, timedelta(seconds=10)
MESSAGES_SHOWN = 50
SILENCE_LASTS = timedelta(days=1)


class MessageOut(Output):
    id: int
    user_id: int
    name: str
    avatar_url: str
    text: str
    is_reaction: bool
    sent_at: Time


def message_out(message: Message) -> MessageOut:
    return MessageOut.from_object(
        message,
        user_id=message.author_id,
        name=message.author.name,
        avatar_url=message.author.avatar_url,
        is_reaction=message.text in REACTIONS,
    )


def recent(room: str, reader: User | None) -> list[Message]:
    messages = Message.objects.filter(room=room, is_hidden=False).select_related("author")
    if reader:
        messages = messages.exclude(author__in=unheard_by(reader))
    return list(messages.order_by("-id")[:MESSAGES_SHOWN])[::-1]


@transaction.atomic
def say(room: str, author: User, text: str) -> Message:
    if is_blank(text := " ".join(text.split())) or len(text) > MAX_LENGTH:
        raise BadInput.in_field("text", f"A message has 1 to {MAX_LENGTH} characters.")
    _check_may_write(User.objects.select_for_update(no_key=True).get(pk=author.pk))
    message = Message.objects.create(room=room, author=author, text=text)
    said = {"type": "chat", "chat": message_out(message).as_json()}
    rooms.tell(room, said, kept_from=kept_apart_from(author))
    return message


def check_may_speak(user: User) -> None:
    user.check_not_banned()
    if Silence.objects.filter(user=user, until__gt=timezone.now()).exists():
        raise NotAllowed("Staff have closed the chat to you for a day.", code="silenced")


def _check_may_write(author: User) -> None:
    check_may_speak(author)
    now = timezone.now()
    if settings.RATE_LIMITS and author.messages.filter(sent_at__gt=now - WINDOW).count() >= BURST:
        raise TooMany("Five messages in ten seconds is the limit. Wait a moment.")


@transaction.atomic
def report(message: Message, user: User) -> None:
    limits.REPORTS.take(user.pk)
    if message.reports.get_or_create(user=user)[1]:
        Message.objects.filter(pk=message.pk).update(is_reported=True)


@transaction.atomic
def moderate(messages: QuerySet[Message], *, hide: bool) -> int:
    for message in messages if hide else ():
        rooms.tell(message.room, {"type": "unsaid", "id": message.pk})
    return messages.update(is_hidden=hide, is_reported=False)


def silence(user_id: int) -> None:
    until = timezone.now() + SILENCE_LASTS
    Silence.objects.update_or_create(user_id=user_id, defaults={"until": until})
