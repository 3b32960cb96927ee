import subprocess
from contextlib import contextmanager

import pytest

from tests.live.clients import Program, close_code, open_socket
from tests.processes import eventually, free_port, is_listening
from tests.servers import new_site


@pytest.mark.both_databases
@pytest.mark.slow
def test_a_killed_server_loses_no_acknowledged_move(tmp_path):
    with new_site(tmp_path, CROSSHOC_RATE_LIMITS="off") as site:
        with site.serve("--no-tasks") as first:
            player = Program(first)
            game_id = player.create()
            with player.socket(game_id) as socket:
                last = [socket.swap() for _ in range(5)][-1]
                first.process.kill()
        with site.serve("--no-tasks", port=first.port), player.socket(game_id) as socket:
            assert socket.game["you"].items() >= {"seq": 5, "score": last["score"]}.items()
            assert socket.swap()["legal"]


@contextmanager
def own_redis(port):
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: is_listening(port))
            yield
        finally:
            process.kill()


def reaches(watcher, mover):
    score = mover.swap()["score"]
    try:
        while f'"score":{score},' not in watcher.connection.recv(0.5):
            pass
    except TimeoutError:
        return False
    return True


@pytest.mark.needs_services
def test_two_processes_share_a_game_and_play_goes_on_without_redis(tmp_path):
    port = free_port()
    settings = {"REDIS_URL": f"redis://127.0.0.1:{port}", "CROSSHOC_RATE_LIMITS": "off"}
    with (
        new_site(tmp_path, **settings) as site,
        site.serve("--no-tasks") as one,
        site.serve("--no-tasks") as other,
    ):
        with own_redis(port):
            player = Program(one)
            game_id, later_id = player.create(timeLimit=600), player.create(timeLimit=600)
            with player.socket(game_id) as mover, open_socket(other, game_id) as watcher:
                eventually(lambda: reaches(watcher, mover))
            with open_socket(other, game_id, player.headers) as moved_over:
                assert moved_over.swap()["legal"]

        with player.socket(later_id) as mover, open_socket(other, later_id) as watcher:
            assert mover.sees_score(mover.swap()["score"])
            with own_redis(port):
                eventually(lambda: reaches(watcher, mover))


@pytest.mark.needs_services
def test_workers_leave_with_a_killed_parent(tmp_path):
    with new_site(tmp_path) as site, site.serve("--workers", "2") as server:
        server.process.kill()
        assert eventually(lambda: not is_listening(server.port))


@pytest.mark.slow
def test_sigterm_tells_sockets_to_come_back_and_stops_listening(tmp_path):
    with new_site(tmp_path, CROSSHOC_RATE_LIMITS="off") as site, site.serve() as server:
        player = Program(server)
        with player.socket(player.create()) as socket:
            server.process.terminate()
            assert close_code(socket) == 1012
        server.process.wait(30)
        assert "Traceback" not in server.output
        assert not is_listening(server.port)
