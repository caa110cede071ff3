import pytest

from tests.tasks.research.library import ARTICLES, Library


@pytest.fixture
async def library(new_server):
    return Library(await new_server(), {site: await new_server() for site in ARTICLES})
