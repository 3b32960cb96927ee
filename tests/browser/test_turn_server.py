"""The logins that players are sent, tried by Chromium against coturn."""

import shutil
import subprocess
import time
from uuid import uuid4

import pytest
import time_machine

from neocrush.play import voice
from tests.processes import eventually, free_port, is_listening

pytestmark = pytest.mark.slow

CALL_THROUGH_THE_RELAY = """(iceServers) => new Promise(async (resolve) => {
    const options = {iceServers, iceTransportPolicy: "relay"};
    const [one, other] = [new RTCPeerConnection(options), new RTCPeerConnection(options)];
    one.onicecandidateerror = ({errorCode}) => errorCode == 401 && resolve("refused");
    one.onicecandidate = ({candidate}) => other.addIceCandidate(candidate);
    other.onicecandidate = ({candidate}) => one.addIceCandidate(candidate);
    one.createDataChannel("words").onopen = ({target}) => target.send("heard");
    other.ondatachannel = ({channel}) => { channel.onmessage = ({data}) => resolve(data); };
    setTimeout(resolve, 30_000, "no answer");
    await one.setLocalDescription();
    await other.setRemoteDescription(one.localDescription);
    await other.setLocalDescription();
    await one.setRemoteDescription(other.localDescription);
})"""


@pytest.fixture
def coturn(tmp_path, settings):
    if not shutil.which("turnserver"):
        pytest.skip("this needs coturn. On Debian: apt install coturn")
    port = free_port()
    flags = f"""-n --use-auth-secret --static-auth-secret=sesame --realm=games.example.test
        --listening-ip=127.0.0.1 --relay-ip=127.0.0.1 --listening-port={port} --no-tls --no-dtls
        --allow-loopback-peers --no-cli --log-file=stdout --pidfile=pid --db=users"""
    settings.TURN_URLS, settings.TURN_SECRET = [f"turn:127.0.0.1:{port}"], "sesame"
    with subprocess.Popen(
        ["turnserver", *flags.split()], cwd=tmp_path, stdout=subprocess.DEVNULL
    ) as server:
        try:
            eventually(lambda: is_listening(port))
            yield
        finally:
            server.kill()


def test_a_fresh_login_opens_a_relay_and_an_old_one_does_not(coturn, page):
    page.goto("/support")
    assert page.evaluate(CALL_THROUGH_THE_RELAY, voice.ice_servers(uuid4())) == "heard"
    with time_machine.travel(time.time() - voice.TURN_LOGIN_SECONDS - 5):
        old = voice.ice_servers(uuid4())
    assert page.evaluate(CALL_THROUGH_THE_RELAY, old) == "refused"
