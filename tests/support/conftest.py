import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from tests.factories import make_user


@pytest.fixture
def clerk(db):
    """Gives a signed-in client of staff who have only these permissions."""

    def clerk(*codenames):
        user = make_user("-".join(["clerk", *codenames]), is_staff=True)
        user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
        client = Client()
        client.force_login(user)
        return client

    return clerk
