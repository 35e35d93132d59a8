import pytest

from tests.crawl.webs import Crawl


@pytest.fixture
def crawl(tmp_path):
    return Crawl(tmp_path)
