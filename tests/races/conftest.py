import pytest
from django.db import connection, transaction


@pytest.fixture(autouse=True)
def db(django_db_setup, django_db_blocker, clock):
    """Threads see only what is committed, so there is no transaction to roll back.

    Django's flush would also take the rows that migrations made, which later tests need.
    """
    with django_db_blocker.unblock():
        before = row_counts()
        yield
        with transaction.atomic(), connection.cursor() as cursor:
            for table, count in before.items():
                if not count:
                    cursor.execute(f'DELETE FROM "{table}"')
        assert row_counts() == before


def row_counts():
    tables = connection.introspection.table_names()
    with connection.cursor() as cursor:
        cursor.execute("SELECT " + ", ".join(f'(SELECT count(*) FROM "{t}")' for t in tables))
        return dict(zip(tables, cursor.fetchone(), strict=True))
