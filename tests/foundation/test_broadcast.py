import asyncio
import gc
import socket
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from crosshoc_site.foundation.realtime import relay
from crosshoc_site.foundation.realtime.broadcast import Hub
from crosshoc_site.foundation.realtime.crowd import Crowd
from crosshoc_site.foundation.realtime.topic_consumer import MAX_UNSENT_MESSAGES, TopicConsumer


def run(coroutine):
    """In a thread of its own, whatever loop another test has left on this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(coroutine, 30)).result()


def test_a_burst_sends_its_newest_and_nothing_overtakes_it(settings):
    settings.REDIS_URL = ""

    async def heard():
        hub, events = Hub(), asyncio.Queue()
        async with hub.running():
            hub.subscribe("game", events.put_nowait)
            for version in (1, 3, 2):
                hub.coalesce({"game": {"version": version}})
            hub.publish("other game", {"version": 9})
            hub.publish("game", {"version": 4})
            hub.coalesce({"game": {"version": 5}})
            return [(await events.get())["version"] for _ in range(3)]

    assert run(heard()) == [3, 4, 5]


def test_a_reader_that_falls_too_far_behind_is_closed():
    async def closing_message():
        closed = asyncio.Future()

        async def stalled_peer(message):
            if message["type"] == "websocket.close":
                closed.set_result(message)
            elif message["type"] == "websocket.send":
                await asyncio.Future()

        consumer = TopicConsumer()
        consumer.base_send = stalled_peer
        await consumer.open_with({})
        for number in range(MAX_UNSENT_MESSAGES + 5):
            consumer.queue({"number": number})
        return await closed

    assert run(closing_message())["code"] == 1013


def test_a_closed_socket_is_freed_without_a_garbage_collection():
    class Greeter(TopicConsumer):
        async def connect(self):
            await self.open_with({})

    async def what_is_left():
        inbox, consumer = asyncio.Queue(), Greeter()

        async def peer(message):
            if "text" in message:
                inbox.put_nowait({"type": "websocket.disconnect", "code": 1000})

        inbox.put_nowait({"type": "websocket.connect"})
        await consumer({}, inbox.get, peer)
        left = weakref.ref(consumer)
        del consumer
        # The sender takes a turn of the loop to end.
        await asyncio.sleep(0)
        return left()

    gc.disable()
    try:
        assert run(what_is_left()) is None
    finally:
        gc.enable()


def test_a_crowd_hears_every_moment_and_the_last_version_but_not_every_version():
    async def heard():
        crowd, logs = Crowd(), [[] for _ in range(12)]
        crowd.listeners |= {lambda event, log=log: log.append(event) for log in logs}
        for version in range(1, 6):
            crowd.tell({"version": version, "moments": [version]})
            await asyncio.sleep(0)
        crowd.tell({"end": True})
        await crowd._telling
        return logs

    for *scores, _ in run(heard()):
        assert [moment for event in scores for moment in event["moments"]] == [1, 2, 3, 4, 5]
        assert (len(scores) < 5, scores[-1]["version"]) == (True, 5)


async def first_heard(sender, heard, topic):
    """A subscription takes a moment, so this goes on publishing."""
    while heard.empty():
        sender.forward(topic, {"é": [1, None]})
        await asyncio.sleep(0.01)
    return heard.get_nowait()


@pytest.mark.needs_services
def test_an_event_reaches_only_other_processes_of_its_own_site(settings):
    async def strays():
        wrong, heard, server = [], asyncio.Queue(), settings.REDIS_URL.removesuffix("/0")
        sender = relay.Relay(server, lambda *event: wrong.append(event))
        stranger = relay.Relay(f"{server}/1", lambda *event: wrong.append(event))
        hearer = relay.Relay(server, lambda *event: heard.put_nowait(event))
        async with sender.running(), stranger.running(), hearer.running():
            for topic in ("game", "room", "lobby"):
                heard = asyncio.Queue()
                for each in (sender, stranger, hearer):
                    each.follow(topic)
                while (event := await first_heard(sender, heard, topic))[0] != topic:
                    pass
                assert event == (topic, {"é": [1, None]})
        return wrong

    assert run(strays()) == []


@pytest.mark.needs_services
def test_a_busy_process_does_not_blame_redis(settings, monkeypatch, caplog):
    monkeypatch.setattr(relay, "PING_SECONDS", 0.05)

    async def heard_after_stalling():
        heard = asyncio.Queue()
        sender = relay.Relay(settings.REDIS_URL, print)
        hearer = relay.Relay(settings.REDIS_URL, lambda *event: heard.put_nowait(event))
        hearer.follow("game")
        async with sender.running(), hearer.running():
            # Every turn of the loop takes longer than a ping's period, from the start.
            for _ in range(4 * relay.MAX_UNANSWERED_PINGS):
                await asyncio.sleep(0)
                time.sleep(1.1 * relay.PING_SECONDS)  # noqa: ASYNC251
            return await first_heard(sender, heard, "game")

    assert run(heard_after_stalling())
    assert caplog.messages == []


def test_a_redis_that_hangs_is_reported(monkeypatch, caplog):
    monkeypatch.setattr(relay, "PING_SECONDS", 0.01)

    async def wait_for_report(port):
        async with relay.Relay(f"redis://127.0.0.1:{port}", print).running():
            while not caplog.messages:  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    with socket.create_server(("127.0.0.1", 0)) as silent:
        run(wait_for_report(silent.getsockname()[1]))
    assert "answered none of 5 pings" in caplog.messages[0]
