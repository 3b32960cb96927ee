from django.contrib.messages import get_messages
from django.test import Client
from django.urls import reverse

from neocrush.clubs.models import Role
from neocrush.clubs.services import clubs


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

    def address(self, route, *ids):
        return reverse(f"neocrush:{route}", args=[self.club.pk, *ids])

    def do(self, user, route, key=""):
        """Press a button, and return the message that it leaves for the next page."""
        field = {"join_club": "code", "invite_to_guild": "membership"}.get(route)
        address = self.address(route, key) if key and not field else self.address(route)
        form = {"back": "/support"} | ({field: key} if field else {})
        response = client_of(user).post(address, form)
        if response.status_code == 404:
            return "404"
        assert response.status_code in (302, 303)
        return " ".join(map(str, get_messages(response.wsgi_request)))

    def write(self, user, form, **fields):
        return client_of(user).post(self.address(form), fields)

    def feed(self):
        return [f"{post.user or ''} {post.text}".strip() for post in self.club.posts.order_by("id")]


def client_of(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def told(user):
    return [str(each) for each in user.notifications.order_by("id")]
