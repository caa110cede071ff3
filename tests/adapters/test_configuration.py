import json
import logging
import re
from pathlib import Path

import pytest

from adapters.configuration import StartError, load_settings, start_logging
from bot.settings import Settings


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".env"


def test_an_env_file_as_people_save_it(env_file):
    text = '\ufeffspadework_owners = "Slack:U1, telegram:2"\r\n\r\n# zone\r\n'
    text += "export SPADEWORK_TIMEZONE=europe/madrid\r\nOTHER=1"
    env_file.write_bytes(text.encode())
    settings = load_settings()
    assert (settings.owners, settings.timezone) == (("slack:U1", "telegram:2"), "Europe/Madrid")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"SPADEWORK_OWNERS=U123", "SPADEWORK_OWNERS: write each owner with their platform"),
        (b"SPADEWORK_ALLOW_NETWORKS=lan", "SPADEWORK_ALLOW_NETWORKS"),
        ("SPADEWORK_SLOTS=3".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_bad_setting_is_named(env_file, content, message):
    env_file.write_bytes(content)
    with pytest.raises(StartError, match=message):
        load_settings()


def test_secrets_never_reach_the_log(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    start_logging(Settings(telegram_token="12:abcdef", database_url="postgresql://bot:opensesame@db/x"), logging.NOTSET)
    logging.getLogger("an.sdk").error("GET /bot%s", "12:abcdef", exc_info=ValueError("bad password opensesame"))
    logged = capsys.readouterr().err
    assert logged.count("[secret]") == 2 and "abcdef" not in logged and "opensesame" not in logged


def test_the_manual_lists_every_setting_and_no_other():
    rows = (Path(__file__).parents[2] / "docs" / "reference" / "settings.md").read_text().splitlines()
    listed = {name for row in rows if row.startswith("| `") for name in re.findall("`(.+?)`", row.split("|")[1])}
    assert listed == {name.upper() for name in Settings.model_fields}


def test_a_json_log_has_one_redacted_object_a_line(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging, "captureWarnings", lambda capture: None)
    servers = {"notes": {"command": "notes", "env": {"KEY": "note-key"}}}
    settings = Settings(log_format="json", smtp='mail.example:587 bot@example.com sé"same', mcp_servers=servers)
    start_logging(settings, logging.NOTSET)
    fault = ValueError('sé"same\nspw_0123abc')
    logging.getLogger("bot.x").error("with %s", "note-key", exc_info=fault, extra={"facts": {"status": 500}})
    entry = json.loads(capsys.readouterr().err)
    assert (entry["level"], entry["message"], entry["status"]) == ("error", "with [secret]", 500)
    assert entry["exception"] == "ValueError: [secret]\n[secret]"
