import asyncio
from concurrent.futures import ThreadPoolExecutor

from crosshoc_site.common.broadcast import Hub
from crosshoc_site.common.consumer import MAX_UNSENT_MESSAGES, TopicConsumer
from crosshoc_site.common.crowd import Crowd


def run(coroutine):
    """In a thread of its own, whatever loop another test has left on this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(coroutine, 30)).result()


def test_a_burst_sends_its_newest_and_nothing_overtakes_it(settings):
    settings.CHANNEL_LAYERS = {}

    async def heard():
        hub, events = Hub(), asyncio.Queue()
        async with hub.running():
            await hub.subscribe("game", events.put_nowait)
            for version in (1, 3, 2):
                hub.publish("game", {"version": version}, coalesce=True)
            hub.publish("other game", {"version": 9})
            hub.publish("game", {"version": 4})
            hub.publish("game", {"version": 5}, coalesce=True)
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
