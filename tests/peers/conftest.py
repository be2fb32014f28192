import pytest

from tests.peers import r as r_process
from tests.peers.weka import Weka, absence


@pytest.fixture(scope="session")
def weka():
    if reason := absence():
        pytest.skip(reason)
    with Weka() as running:
        yield running


@pytest.fixture(scope="session")
def r(tmp_path_factory):
    if reason := r_process.absence():
        pytest.skip(reason)
    with r_process.R(tmp_path_factory.mktemp("r")) as running:
        yield running
