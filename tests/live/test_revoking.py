import pytest

from tests import PASSWORD
from tests.live.clients import Program, close_code, open_rooms, open_socket
from tests.processes import http_client

CHANGES = {
    "a new password": "user.set_password('another'); user.save()",
    "a ban": "from crosshoc_site.foundation.accounts import revoking; revoking.ban(users)",
    "revoking": "from crosshoc_site.foundation.accounts import tokens; tokens.revoke_all(user)",
    "deleting": "from crosshoc_site.privacy import erasing; erasing.erase(user)",
}


@pytest.mark.parametrize("change", CHANGES)
def test_losing_access_in_any_process_closes_both_kinds_of_socket(server, change):
    player = Program(server)
    with player.socket(player.create()) as game, open_rooms(server, player.headers) as rooms:
        found = f"users = User.objects.filter(username={player.name!r}); user = users.get()"
        server.site.shell.run(f"{found}; {CHANGES[change]}")
        assert [close_code(game), close_code(rooms)] == [1008, 1008]


def post(browser, address, **fields):
    token = browser.get(address).cookies["csrftoken"]
    assert browser.post(address, data=fields | {"csrfmiddlewaretoken": token}).is_redirect


@pytest.mark.parametrize("page", ["logout", "password/change"])
def test_a_browser_closes_the_right_sockets(server, page):
    player, new = Program(server), dict.fromkeys(["password1", "password2"], "another long phrase")
    game_id = player.create(timeLimit=600)
    with http_client(base_url=server.url) as browser:
        post(browser, "/accounts/login/", login=player.name, password=PASSWORD)
        cookie = {"Cookie": f"sessionid={browser.cookies['sessionid']}", "Origin": server.url}
        with open_socket(server, game_id, cookie) as tab, player.socket(game_id) as program:
            post(browser, f"/accounts/{page}/", oldpassword=PASSWORD, **new)
            assert close_code(tab) == 1008
            assert program.swap()["legal"] if page == "logout" else close_code(program) == 1008


MENTORING = """
from neocrush.clubs.models import Club
mentor, newcomer = (User.objects.get(username=name) for name in {!r})
club = Club.objects.create(name=mentor.username)
club.mentorships.create(mentor=mentor, newcomer=newcomer, is_accepted=True)
"""


@pytest.mark.slow
def test_a_block_closes_the_socket_on_which_a_mentor_is_watching(server):
    mentor, newcomer = Program(server), Program(server)
    server.site.shell.run(MENTORING.format([mentor.name, newcomer.name]))
    mentor_id = mentor.game(mentor.create())["players"][0]["userId"]
    with mentor.socket(newcomer.create(private=True)) as watching:
        block = f"/api/neo-crush/players/{mentor_id}/block"
        server.request("PUT", block, headers=newcomer.headers)
        assert close_code(watching) == 1013
