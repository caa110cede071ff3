"""`spadework backup` and `spadework restore`."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import URL

from adapters import backups
from adapters.configuration import StartError
from adapters.console.outlet import printable
from adapters.wiring import only_process, url_of
from bot.agents.secrets import SecretStore
from bot.clock import local_time
from bot.flows.execution.recovery import hold_effects
from bot.settings import Settings
from bot.tasks.state import Status, schedule_pass
from bot.wording import counted
from storage import snapshots
from storage.database import Database
from storage.jobs import DurableJobs
from storage.store import Store


def back_up(settings: Settings, file: Path) -> None:
    with _explained(f"Can't write the backup to {file}"):
        file = file.expanduser()
        if not (file.suffix or file.exists()):
            file.mkdir(mode=0o700, parents=True)
        if file.is_dir():
            file /= f"spadework-{local_time(time.time(), settings.timezone):%Y-%m-%d-%H%M%S}.zip"
        if file.exists():
            raise StartError(f"{file} exists, and I overwrite nothing. Name another file, or a folder.")
        manifest = backups.write(url_of(settings), settings.home, file)
    key = "SPADEWORK_SECRET_KEY" if settings.secret_key else settings.home / "secret.key"
    print(f"Saved {_contents(manifest)}: {file}")
    if isinstance(key, str) or key.exists():
        print(f"The key to the stored secrets is not in it. Keep a copy of {key} somewhere else.")


def restore(settings: Settings, file: Path, *, replace: bool) -> None:
    url, home, file = url_of(settings), settings.home, file.expanduser()
    with _explained(f"Can't restore {file}"):
        manifest = backups.read_manifest(file)
        with only_process(home, url):
            if snapshots.is_in_use(url):
                raise StartError("A bot or a worker is using that database. Stop them all, then restore.")
            if not replace:
                _require_room(settings, url)
            backups.load(url, home, file, manifest)
            jobs = DurableJobs(url)
            with jobs.enqueuing(), closing(Database(url, time.time, jobs)) as database:
                waiting = asyncio.run(database.write(_take_up))
                lacks_key = asyncio.run(database.read(partial(_lacks_key, settings)))
    print(f"Restored {_contents(manifest)}, as of {local_time(manifest.made_at, settings.timezone):%d %b %Y %H:%M}.")
    if lacks_key:
        print(f"Its secrets need their key. Copy the old secret.key into {home}, or set SPADEWORK_SECRET_KEY.")
    print("Unfinished work goes on when Spadework next runs.")
    if waiting:
        print("These steps act outside, so each will ask its owner in chat when it is due, and wait for a yes:")
        print("\n".join(f"  {printable(line)}" for line in waiting))
    else:
        print("No e-mail or other outside effect is waiting.")
    print(
        "What was revoked or deleted since then is back. Check /token, /admins and /secret, and repeat any /forgetme."
    )


def _require_room(settings: Settings, url: URL) -> None:
    if snapshots.holds_data(url):
        what = f"The database {url.database}"
    elif present := next(backups.files_in(settings.home), None):
        what = f"The folder {present.parent}"
    else:
        return
    raise StartError(
        f"{what} holds data, so I changed nothing. Add --replace to delete it, "
        "or set another SPADEWORK_HOME or SPADEWORK_DATABASE_URL."
    )


def _take_up(store: Store) -> list[str]:
    """A backup holds no jobs. Returns what waits for a yes."""
    waiting = hold_effects(store)
    for row in store.upkeep.waiting():
        store.wake(row, row.wake_at)
    for task in store.tasks.with_status(Status.RUNNING):
        schedule_pass(store, task)
    return waiting


def _lacks_key(settings: Settings, store: Store) -> bool:
    stored = [account.mail_account or "" for account in store.people.with_mail()]
    stored += [secret.encrypted for agent in store.agents.all() for secret in store.agents.secrets(agent.id).values()]
    has_a_key = settings.secret_key or (settings.home / "secret.key").exists()  # else the secret store would make one
    return bool(stored) and not (has_a_key and any(map(SecretStore(settings).decrypt, stored)))


def _contents(manifest: backups.Manifest) -> str:
    tables = manifest.database.tables
    rows = counted(sum(table.rows for table in tables.values()), "row")
    return f"{counted(tables['tasks'].rows, 'task')} ({rows} in all) and {counted(manifest.files, 'file')}"


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StartError(f"{what}: {error.strerror}. Check the path, its permissions and the free space.") from None
