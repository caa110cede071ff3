"""The `spadework` command. Each subcommand imports what it needs, so that the light ones start quickly."""

import asyncio
import io
import json
import logging
import os
import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from adapters.cli.interpreter import tune_process
from adapters.configuration import StartError, load_settings, start_logging
from bot.language.lexicon import WordFileError, load_lexicon
from bot.settings import Settings
from storage.errors import StorageError

app = typer.Typer(
    help="Turns one sentence into a complete, traceable spreadsheet. Start with: spadework demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
flow_app = typer.Typer(help="Check or run a flow file.", no_args_is_help=True)
app.add_typer(flow_app, name="flow")
token_app = typer.Typer(help="Make, list and revoke the HTTP API's tokens.", no_args_is_help=True)
app.add_typer(token_app, name="token")
Program = Annotated[str, typer.Argument(help="The program's name, in one word.")]
FlowFile = Annotated[Path, typer.Argument(help="A flow's YAML file.")]
Batch = Annotated[bool, typer.Option("--batch", help="Read JSON lines on standard input, and answer each with one.")]


@app.command()
def demo() -> None:
    """Do the main job on a little built-in web. Needs no key and no network."""
    from adapters.cli.demo import demo

    raise typer.Exit(asyncio.run(demo(Console())))


@app.command()
def serve() -> None:
    """Run the bot on every platform that has tokens, and the HTTP API if it has a port."""
    from adapters.cli.serve import serve

    asyncio.run(serve(_settings(logging.INFO)))


@app.command()
def worker() -> None:
    """Share the work of a bot on PostgreSQL. It holds no chat connection."""
    from adapters.cli.worker import work

    asyncio.run(work(_settings(logging.INFO)))


@app.command()
def chat(as_json: Annotated[bool, typer.Option("--json", help="Speak JSON lines, for programs.")] = False) -> None:
    """Talk to the bot in this terminal."""
    from adapters.cli.chat import chat

    asyncio.run(chat(_settings(), Console(), as_json=as_json))


@app.command()
def find(
    request: Annotated[str, typer.Argument(help="What to look for, in a sentence or two.")],
    out: Annotated[Path, typer.Option(help="The .xlsx or .csv file to write.")],
    allow_spending: Annotated[
        bool, typer.Option("--allow-spending", help="Consent, once, to paying for the model and paid search.")
    ] = False,
) -> None:
    """Run one task to its end. Repeat an interrupted command to resume it."""
    from adapters.cli.find import find

    raise typer.Exit(asyncio.run(find(_settings(), request, out, Console(), allow_spending=allow_spending)))


@app.command()
def read(
    page: Annotated[str, typer.Argument(help="An HTML file or a web address.")] = "",
    fields: Annotated[str, typer.Option(help="The fields wanted, with commas: price,area")] = "",
    batch: Batch = False,
) -> None:
    """Show what the reader sees on a page."""
    settings = _settings()
    if batch:
        from adapters.cli.read import read_batch

        _print_lines(read_batch(sys.stdin, load_lexicon(settings.home / "words")))
    else:
        from adapters.cli.read_page import read_one

        read_one(settings, page, fields, Console())


@app.command()
def explain(text: Annotated[str, typer.Argument(help="A message.")] = "", batch: Batch = False) -> None:
    """Show how a message is understood."""
    from adapters.cli.explain import explain, explain_batch

    settings = _settings()
    lexicon = load_lexicon(settings.home / "words")
    if batch:
        _print_lines(explain_batch(sys.stdin, lexicon, settings.max_message_chars))
    elif not text.strip() or len(text) > settings.max_message_chars:
        raise StartError(
            f'Give a message of up to {settings.max_message_chars:,} characters: spadework explain "pause"'
        )
    else:
        _print_lines(f"{label}: {meaning}" for label, meaning in explain(text, lexicon, settings.timezone))


@app.command()
def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Answer in JSON, for programs.")] = False,
    search: Annotated[bool, typer.Option("--search", help="Also send the public search engines one query.")] = False,
    model: Annotated[bool, typer.Option("--model", help="Also send a paid model one short request.")] = False,
    live: Annotated[
        bool, typer.Option("--live", help="Try every search service and kind of model call, a page and a chat.")
    ] = False,
    page: Annotated[str, typer.Option(help="The page that --live reads.")] = "https://example.com/",
    chat: Annotated[str, typer.Option(help="Post a test there: slack:C123, telegram:-100123 or your user id.")] = "",
) -> None:
    """Show what is ready and what needs setting up."""
    from adapters.cli.doctor import examine, list_capabilities

    checks = asyncio.run(
        examine(search_the_web=search or live, pay_the_model=model or live, page=page if live else None, chat=chat)
    )
    abilities = list_capabilities()
    ready = all(check.ready for check in checks)
    if as_json:
        print(
            json.dumps(
                {"ready": ready, "checks": list(map(asdict, checks)), "capabilities": list(map(asdict, abilities))}
            )
        )
    else:
        for check in checks:
            mark = ("ok   ", "green") if check.ready else ("MEND ", "bold red")
            Console().print(Text.assemble(mark, (check.name, "bold"), f": {check.detail}"), soft_wrap=True)
        for each in abilities:
            Console().print(Text.assemble(f"{each.state:12}", (each.name, "bold"), f": {each.detail}"), soft_wrap=True)
    raise typer.Exit(0 if ready else 1)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, or a folder for a dated one.")] = Path(),
) -> None:
    """Save the database, the workspaces and the word files. Works beside a running bot."""
    from adapters.cli.backups import back_up

    back_up(_settings(), file)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup.")],
    replace: Annotated[bool, typer.Option("--replace", help="Delete the data that is here now.")] = False,
) -> None:
    """Load a backup into SQLite or PostgreSQL, whichever the settings name."""
    from adapters.cli.backups import restore

    restore(_settings(), file, replace=replace)


@token_app.command("new")
def new_token(
    name: Program, agent: Annotated[str, typer.Option(help="The agent that it works with, if not the first.")] = ""
) -> None:
    """Make a token and print it, this once."""
    from adapters.cli.tokens import make

    make(_settings(), name, agent)


@token_app.command("list")
def list_tokens() -> None:
    """List the tokens' names."""
    from adapters.cli.tokens import show

    show(_settings())


@token_app.command("revoke")
def revoke_token(name: Program) -> None:
    """Shut a program out at once."""
    from adapters.cli.tokens import revoke

    revoke(_settings(), name)


@flow_app.command("check")
def check_flow(file: FlowFile) -> None:
    """Validate a flow file. Each fault is given with its step and line."""
    from adapters.cli.flow import check

    check(_settings(), file, Console())


@flow_app.command("run")
def run_flow(file: FlowFile, text: Annotated[str, typer.Option(help="The run's input text.")] = "") -> None:
    """Run a flow file once, without saving it."""
    from adapters.cli.flow import run

    raise typer.Exit(asyncio.run(run(_settings(), file, text, Console())))


def main() -> None:
    os.umask(0o077)  # the database, its side files and every export are for this user alone
    tune_process()
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # pages hold characters that a Windows code page lacks
            stream.reconfigure(encoding="utf-8-sig" if stream is sys.stdin else "utf-8", errors="replace")
    try:
        app()
    except (StartError, StorageError, WordFileError) as error:
        sys.exit(str(error))


def _settings(log_level: int = logging.WARNING) -> Settings:
    settings = load_settings()
    start_logging(settings, log_level)
    return settings


def _print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, flush=True)
