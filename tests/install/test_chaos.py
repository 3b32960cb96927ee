import subprocess

import pytest

from benchmarks.chaos.__main__ import run
from benchmarks.chaos.stage import set_up
from tests.servers import new_site, share_static_files


@pytest.mark.needs_services
def test_a_short_run_of_chaos_loses_nothing(tmp_path):
    with new_site(tmp_path) as new, set_up(servers=2) as stage:
        # Which spares it the migrations.
        tables = subprocess.check_output(["pg_dump", "-O", new.environment["DATABASE_URL"]])
        loading = ["psql", "-qv", "ON_ERROR_STOP=1", f"{stage.postgres.url}/postgres"]
        subprocess.check_output(loading, input=tables)
        share_static_files(stage.site)
        assert run(stage, kills=2) == []
