import gc
import os
import shutil
import time
from contextlib import AsyncExitStack, closing
from pathlib import Path
from tempfile import mkdtemp

import pytest
from aiohttp import web

from adapters.cli.interpreter import tune_process
from adapters.demo.web import DemoWeb
from storage.database import Database, database_url
from tests import postgres_server
from tests.harness import Harness, quick_settings
from tests.mail_server import MailServer
from tests.process import Commands, is_foreign
from tests.scripted_model import ScriptedModel
from tests.server import Server


def pytest_collection_finish():
    """As the bot does once it has loaded."""
    tune_process()
    gc.freeze()


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    for name in list(filter(is_foreign, os.environ)):
        monkeypatch.delenv(name)


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def new_server(stack):
    async def start():
        server = Server()
        runner = web.ServerRunner(web.Server(server.handle, handler_cancellation=True), shutdown_timeout=0.1)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        server.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        return server

    return start


@pytest.fixture
async def server(new_server):
    return await new_server()


@pytest.fixture
async def model(new_server):
    return ScriptedModel(await new_server())


@pytest.fixture
def new_web(stack):
    async def start(**options):
        return await stack.enter_async_context(DemoWeb(**{"sites": 2, "troubles": False} | options))

    return start


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    url = database_url(None, tmp_path_factory.mktemp("empty"))
    with closing(Database(url, time.time)) as database:
        database.migrate()
    return url.database


@pytest.fixture(scope="session")
def postgres():
    """The server that TEST_POSTGRES_URL names, if any. Every test's bot then has a database on it."""
    if not (url := os.environ.get(postgres_server.VARIABLE)):
        yield None
        return
    with closing(postgres_server.Databases(url)) as databases:
        yield databases


@pytest.fixture
def new_database(stack, postgres, request):
    """Gives the settings for an empty database: in that home, or on the PostgreSQL server."""

    def make(home):
        if postgres is None:
            shutil.copy(request.getfixturevalue("empty_database"), home)
            return {}
        url = postgres.new()
        stack.callback(postgres.drop, url)
        return {"database_url": url}

    return make


@pytest.fixture
def new_bot(stack, tmp_path, new_web, new_database):
    async def start(web=None, **settings):
        home = Path(mkdtemp(dir=tmp_path))
        harness = Harness(home, web or await new_web(), new_database(home) | settings)
        stack.push_async_callback(harness.stop)
        await harness.start()
        return harness

    return start


@pytest.fixture
async def bot(new_bot):
    return await new_bot()


@pytest.fixture
def new_commands(stack, tmp_path):
    def make(web, **settings):
        commands = Commands(tmp_path, quick_settings(tmp_path / "home", web) | settings)
        stack.push_async_callback(commands.kill_all)
        return commands

    return make


@pytest.fixture
async def mail(stack):
    return await stack.enter_async_context(MailServer())


@pytest.fixture
def sign_in(mail):
    async def set_account(bot, user="console:me", **account):
        await bot.say("/mail", user)
        return await bot.say(mail.account(**account), user)

    return set_account
