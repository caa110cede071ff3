from contextlib import closing

import pytest

from adapters.wiring import url_of
from bot.settings import Settings
from bot.web.search import Search
from storage.database import Database


class Clock:
    now = 1_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def database(stack, tmp_path, new_database, clock):
    return stack.enter_context(closing(Database(url_of(Settings(home=tmp_path, **new_database(tmp_path))), clock)))


@pytest.fixture
def new_search(stack, database):
    def make(services=None, **settings):
        return stack.push_async_exit(Search(Settings(**{"search_delay": 0} | settings), database, services=services))

    return make
