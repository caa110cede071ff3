import json
from types import SimpleNamespace

import pytest

from adapters.console import session
from adapters.console.outlet import JsonLines
from bot.delivery.ports import Rejected
from tests.platforms.recording_host import RecordingHost


@pytest.fixture
def take(tmp_path):
    async def take(**line):
        bot = SimpleNamespace(engine=RecordingHost())
        await session._take(bot, JsonLines(tmp_path), session.InputLine.model_validate_json(json.dumps(line)))
        return bot.engine.events

    return take


async def test_a_line_may_reply_and_carry_files_with_no_text(take, tmp_path):
    path = tmp_path / "plots.csv"
    path.write_bytes(b"price")
    (message,) = await take(files=[str(path)], reply_to="abc-0")
    (file,) = message.files
    assert (message.text, message.reply_to, file.name, file.size) == ("", "abc-0", "plots.csv", 5)
    assert await file.download(5) == b"price"
    with pytest.raises(Rejected, match="larger than 4 bytes"):
        await file.download(4)
    path.unlink()
    with pytest.raises(Rejected, match="can't be read"):
        await file.download(5)


@pytest.mark.parametrize("name", ["missing.csv", ".", "a\0b", "a" * 5000], ids=["missing", "folder", "nul", "long"])
async def test_a_path_that_is_no_file_is_refused_before_the_engine_hears_of_it(take, tmp_path, capsys, name):
    assert await take(text="like these", files=[str(tmp_path / name)]) == []
    assert "Check" in json.loads(capsys.readouterr().out)["text"]


@pytest.mark.parametrize("path", ['"my list.csv"', "'my list.csv'", "my\\ list.csv"])
def test_a_typed_line_may_send_a_file(path):
    line = session._typed(f"/send {path} add phone")
    assert ([file.name for file in line.files], line.text) == (["my list.csv"], "add phone")
