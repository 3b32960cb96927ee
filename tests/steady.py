"""Takes luck out of the tests that run in this process."""

import socket
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis.internal.conjecture import providers


@pytest.fixture(autouse=True)
def _known_seeds(monkeypatch):
    """Each game has a seed of its own, and has it again on the next run."""
    dice = Random(0)
    known = SimpleNamespace(token_hex=lambda length: dice.randbytes(length).hex())
    monkeypatch.setattr("neocrush.matches.services.secrets", known)


@pytest.fixture(autouse=True, scope="session")
def _known_examples():
    """Hypothesis also draws constants from whichever modules earlier tests have imported."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(providers, "_get_local_constants", providers.Constants)
        yield


@pytest.fixture
def closed_port():
    """It is held, since a port that is merely free could go to another test's server."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
