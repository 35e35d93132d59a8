import pytest

from tests.curator.samples import floods
from tests.worlds import write_records


@pytest.fixture(autouse=True)
def _in_its_own_folder(tmp_path, monkeypatch):
    """The errors file is written where the command runs."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def news(tmp_path):
    return write_records(tmp_path / "floods.jsonl", *floods())
