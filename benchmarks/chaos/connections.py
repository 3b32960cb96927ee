"""Twenty server processes on a PostgreSQL that allows fifty connections. Nothing may fail."""

import sys
import time
from functools import partial

import psycopg

from benchmarks.chaos.shoppers import browse
from benchmarks.chaos.stage import Stage, say, set_up

PROCESSES, CONNECTIONS, SECONDS, VISITORS = 20, 50, 90, 4
OTHERS = (
    "SELECT count(*) FROM pg_stat_activity "
    "WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
)


def _count_connections(stage: Stage) -> None:
    stage.town.last_call.set()
    peak = clients = 0
    with (
        psycopg.connect(f"{stage.postgres.url}/postgres", autocommit=True) as postgres,
        psycopg.connect(stage.pooler.url("pgbouncer"), autocommit=True) as console,
    ):
        deadline = time.monotonic() + SECONDS
        while time.monotonic() < deadline:
            # The pooler keeps an idle connection for ten minutes, so no peak falls between looks.
            peak = max(peak, postgres.execute(OTHERS).fetchall()[0][0])
            listed = psycopg.ClientCursor(console).execute("SHOW CLIENTS")
            clients = max(clients, listed.rowcount - 1)
            time.sleep(1)
    say(f"{PROCESSES} processes had up to {clients} connections to PgBouncer")
    say(f"PgBouncer had up to {peak} to PostgreSQL, which allows {CONNECTIONS}")


def run() -> list[str]:
    with set_up(PROCESSES, f"max_connections={CONNECTIONS}", stats_users="crosshoc") as stage:
        work = stage.move_in() + [(browse,)] * VISITORS
        stage.start_servers("--no-tasks")
        faults = stage.live_through(work, partial(_count_connections, stage))
        logs = [server.output for server in stage.servers.values()]
        return faults + stage.town.setbacks + [log for log in logs if "Traceback" in log]


if __name__ == "__main__":
    if found := run():
        sys.exit("\n".join(found))
    say("No request, socket or job failed, and the audit found nothing")
