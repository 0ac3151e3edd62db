import pytest

from engines.custom.host import HOST


@pytest.fixture(autouse=True, scope="module")
def _end_the_host():
    yield
    HOST.close()
