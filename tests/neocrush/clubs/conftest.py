import pytest
from django.contrib.messages import get_messages
from django.test import Client

from neocrush.clubs.models import Role
from neocrush.clubs.services import clubs
from tests.factories import make_user


class Clubhouse:
    """A club, used through its pages."""

    def __init__(self, owner, name="Gem Club", is_open=True):
        self.club = clubs.found(owner, {"name": name, "is_open": is_open})
        self.url = self.club.get_absolute_url()

    def add(self, user, role=Role.MEMBER, **fields):
        return self.club.memberships.create(user=user, role=role, **fields)

    def guild(self, name, *users):
        guild = self.club.guilds.create(name=name, captain=users[0])
        self.club.memberships.filter(user__in=users).update(guild=guild)
        return guild

    def id_of(self, user):
        return self.club.memberships.get(user=user).pk

    def get(self, user, page=""):
        return client_of(user).get(f"{self.url}/{page}".rstrip("/"))

    def do(self, user, action, key=""):
        """Press a button, and return the message that it leaves for the next page."""
        form = {"key": key, "back": "/support"}
        response = client_of(user).post(f"{self.url}/do/{action}", form)
        if response.status_code == 404:
            return "404"
        assert response.status_code in (302, 303)
        return " ".join(map(str, get_messages(response.wsgi_request)))

    def write(self, user, form, **fields):
        return client_of(user).post(f"{self.url}/write/{form}", fields)

    def feed(self):
        return [f"{post.user or ''} {post.text}".strip() for post in self.club.posts.order_by("id")]


def client_of(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def told(user):
    return [str(each) for each in user.notifications.order_by("id")]


@pytest.fixture
def owner(db):
    return make_user("owner")


@pytest.fixture
def house(clock, owner, member):
    house = Clubhouse(owner)
    house.add(member)
    return house
