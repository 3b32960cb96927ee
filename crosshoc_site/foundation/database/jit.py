from django.db import connection


def turn_off_jit() -> None:
    """PostgreSQL costs a list as if every row were an edition, and would spend 300 ms compiling.

    It becomes this user's default in this database, since a pooler keeps no session's settings.
    """
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_database(), reset_val FROM pg_settings WHERE name = 'jit'")
        name, default = cursor.fetchone()
        if default == "on":
            database = connection.ops.quote_name(name)
            cursor.execute(f"ALTER ROLE SESSION_USER IN DATABASE {database} SET jit = off")
            # The default reaches only the sessions that begin later.
            cursor.execute("SET jit = off")
