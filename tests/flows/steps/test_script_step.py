import asyncio
import os
import sys

import pytest
from filelock import FileLock, Timeout

from tests.flows.one_step import last_run, record, run, save
from tests.harness import eventually

pytestmark = pytest.mark.skipif(os.name != "posix", reason="scripts need process groups")

# A grandchild, which holds a lock for as long as it lives.
HOLDER = "import fcntl, time; f = open('held', 'w'); fcntl.flock(f, fcntl.LOCK_EX); open('runs', 'a').write('x'); "
LINGERING = f'"{sys.executable}" -S -c "{HOLDER}time.sleep(60)" &\nuntil [ -s runs ]; do sleep 0.01; done\n'


@pytest.fixture
async def bot(new_bot):
    return await new_bot(allow_scripts=True, step_bytes=10_000, model_key="the-operators-key")


@pytest.fixture
def folder(bot):
    return bot.home / "workspaces" / "1" / "jobs"


def has_begun(folder):
    return (folder / "runs").exists() and (folder / "runs").read_text()


def is_dead(folder):
    try:
        with FileLock(folder / "held", timeout=0):
            return True
    except Timeout:
        return False


async def test_variables_arrive_as_data_and_written_files_are_noted(bot, folder):
    odd = "a'; touch made; $(touch made) `touch made`"
    code = 'printf %s "$INPUT_NAME" > name.txt; echo "{{ start.text }}" >&2; cat'
    assert "done" in await run(
        bot, "script", given=odd, code=code, directory="jobs", input={"name": "{{ start.text }}"}
    )
    step = await record(bot)
    assert (step["output"]["json"], step["files"], step["log"]) == (
        {"name": odd},
        ["jobs/name.txt"],
        ["{{ start.text }}"],
    )
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"name.txt": odd}


async def test_the_environment_is_clean_and_python_imports_nothing_from_the_folder(bot, folder, monkeypatch):
    monkeypatch.setenv("SPADEWORK_TAVILY_KEY", "in-the-environment")
    folder.mkdir(parents=True)
    (folder / "json.py").write_text("raise SystemExit(9)")
    code = "import json, os, sys\nprint(json.load(sys.stdin)['start']['text'], *os.environ, 'the-operators' + '-key')"
    said = await run(bot, "script", given="hello", code=code, language="python", directory="jobs")
    assert "hello" in said and "PATH" in said and "[secret]" in said
    assert "SPADEWORK" not in said and "PYTEST" not in said


async def test_a_failing_or_flooding_script_fails_the_run(bot):
    said = await run(bot, "script", code="echo no stock >&2; exit 3")
    assert "failed" in said and "exit code 3. It said: “no stock”" in said
    assert "more than 10,000 bytes" in await run(bot, "script", code="yes")


async def test_only_an_admin_may_save_one_and_only_while_the_operator_allows_it(bot):
    said = await save(bot, "script", "ana", code="echo hi")
    assert "saved nothing" in said and "Only an admin" in said
    await bot.say("/admins add console:ben")
    assert "is saved" in await save(bot, "script", "ben", code="echo hi")
    await bot.say("/admins remove console:ben")
    assert "Only an admin" in await bot.run_flow(bot.saved)
    await save(bot, "script", code="echo hi")
    assert "needs a working directory" in await bot.say(f"/flows {bot.saved} schedule every day at 8")
    await bot.restart(allow_scripts=False)
    assert "SPADEWORK_ALLOW_SCRIPTS" in await bot.run_flow(bot.saved)
    assert "SPADEWORK_ALLOW_SCRIPTS" in await save(bot, "script", code="echo hi")


async def test_its_directory_stays_in_the_workspace(bot, folder, tmp_path):
    assert "outside the workspace" in await save(bot, "script", code="touch made", directory="../2")
    folder.parent.mkdir(parents=True)
    folder.symlink_to(tmp_path)
    assert "outside the workspace" in await run(bot, "script", code="touch made", directory="jobs")
    assert not (tmp_path / "made").exists()


async def test_nothing_outlives_the_script_or_its_time(bot, folder):
    assert "done" in await run(bot, "script", code=f"{LINGERING}echo left", directory="jobs")
    await eventually(lambda: is_dead(folder), 5)
    assert "stopped after 0.3 s" in await run(bot, "script", code=f"{LINGERING}wait", directory="jobs", seconds=0.3)
    await eventually(lambda: is_dead(folder), 5)


async def test_cancelling_the_run_kills_it(bot, folder):
    await save(bot, "script", code=f"{LINGERING}wait", directory="jobs")
    working = asyncio.create_task(bot.run_flow(bot.saved))
    await eventually(lambda: has_begun(folder))
    assert not is_dead(folder) and "cancelled" in await bot.say(f"/runs {last_run(bot)} cancel")
    await eventually(lambda: is_dead(folder), 10)
    assert "failed" not in await working


async def test_a_kill_in_it_is_interrupted_pauses_the_schedule_and_never_runs_it_again(bot, folder):
    await save(bot, "script", code=f"{LINGERING}wait", directory="jobs")
    await bot.say(f"/flows {bot.saved} schedule every day at 11")
    await bot.press("Confirm and start")
    working = asyncio.create_task(bot.until("2027-01-12T12:00Z"))
    await eventually(lambda: has_begun(folder))
    working.cancel()
    await bot.crash()
    (told,) = await bot.until("2027-01-15T00:00Z")
    assert "interrupted" in told.text and "paused until you enable it" in told.text
    await eventually(lambda: is_dead(folder), 5)
    assert has_begun(folder) == "x"


async def test_it_dies_with_a_bot_that_is_killed(tmp_path):
    starter = (
        "import asyncio, pathlib, sys; "
        "from bot.flows.agent_tools.programs import ProgramSpec, Settings, run_program; "
        "asyncio.run(run_program(Settings(), ProgramSpec(sys.argv[1], 'shell', 60, pathlib.Path(sys.argv[2]))))"
    )
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", starter, f"{LINGERING}wait", tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}
    )
    try:
        await eventually(lambda: has_begun(tmp_path))
        assert not is_dead(tmp_path)
    finally:
        process.kill()
        await process.wait()
    await eventually(lambda: is_dead(tmp_path), 10)


async def test_a_script_that_prints_the_password_inside_a_setting_has_it_hidden(bot):
    await bot.restart(smtp="smtps://mail.example:465 bot@mail.example a-long-password")
    said = await run(bot, "script", code="echo it is a-long-pass''word")
    assert "it is [secret]" in said
