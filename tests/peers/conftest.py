import pytest

from tests.peers.weka import Weka, absence


@pytest.fixture(scope="session")
def weka():
    if reason := absence():
        pytest.skip(reason)
    with Weka() as running:
        yield running
