"""The demo's conversations. Its refund requests bring two more."""

from crosshoc_site.foundation.accounts.models import User
from crosshoc_site.support import threads
from crosshoc_site.support.models import Thread

QUESTION = "A sample message: could you get more games that two can play on one sofa?"
ANSWER = "A sample answer: good idea. Put those that you want on your wishlist, which we read."


def create_threads(member: User, staff: User) -> None:
    thread = threads.begin(QUESTION, user=member, topic=Thread.Topic.IDEA)
    threads.answer(thread, ANSWER, "send", by=staff, latest=thread.messages.get().pk)
