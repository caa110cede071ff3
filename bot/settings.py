"""Everything an operator can set, from the environment or `.env`."""

import json
import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import unquote

from platformdirs import user_data_path
from pydantic import (
    BaseModel,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.clock import find_zone

Words = Annotated[tuple[str, ...], NoDecode]  # written with commas

# In an address, among its parameters, or in a mail account.
_PASSWORD = re.compile(r"://[^:/]*:(.+)@|[?&]password=([^&]+)|^\S+\s+\S+@\S+\s+(.+)")


class McpServer(BaseModel):
    """An entry of the `mcpServers` file that MCP clients share."""

    command: str = ""
    args: tuple[str, ...] = Field((), repr=False)
    env: dict[str, SecretStr] = {}
    url: str = Field("", repr=False)
    headers: dict[str, SecretStr] = {}
    read_only: tuple[str, ...] = Field((), alias="readOnly")  # tools that need no approval

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError('give each server either a "command" or a "url"')
        return self


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SPADEWORK_", env_ignore_empty=True, extra="ignore", frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("spadework", appauthor=False))
    database_url: SecretStr | None = None
    secret_key: SecretStr | None = None
    timezone: str | None = None

    # People
    owners: Words = ()
    messages_per_minute: PositiveInt = 120
    max_message_chars: PositiveInt = 4000

    # Platforms
    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_api_url: str | None = None
    telegram_token: SecretStr | None = None
    telegram_api_url: str | None = None
    discord_token: SecretStr | None = None
    discord_api_url: str | None = None
    discord_gateway_url: str | None = None
    discord_read_all: bool = False
    chat_pace: NonNegativeFloat = 1  # multiplies the gaps that each platform asks for between messages

    # Tasks
    slots: PositiveInt = 3
    member_slots: PositiveInt = 2
    max_cards: PositiveInt = 50_000
    pass_seconds: PositiveFloat = 300
    pass_pause: NonNegativeFloat = 30
    max_passes: PositiveInt = 300
    max_failed_passes: PositiveInt = 3
    max_idle_passes: PositiveInt = 3
    progress_seconds: PositiveFloat = 5

    # Uploads and research
    max_upload_bytes: PositiveInt = 20_000_000
    max_upload_rows: PositiveInt = 50_000
    max_unpacked_bytes: PositiveInt = 300_000_000
    max_row_searches: PositiveInt = 1000  # of one task
    research_branches: PositiveInt = 6
    research_pages: PositiveInt = 60

    # Workers, the HTTP API and upkeep
    passes_at_once: PositiveInt = 12  # in one process
    takeover_seconds: PositiveFloat = 60
    serve_works: bool = True  # off: on PostgreSQL, `serve` leaves all jobs to the workers
    min_free_bytes: int = Field(50_000_000, ge=0)
    http_port: int | None = Field(None, ge=0, le=65535)
    http_host: str = "127.0.0.1"
    http_requests_per_minute: PositiveInt = 120
    http_max_bytes: PositiveInt = 16_384
    log_format: Literal["text", "json"] = "text"
    keep_days: PositiveInt = 30

    # Plans and schedules
    plan_steps: PositiveInt = 10
    plan_days: PositiveInt = 30
    max_plans: PositiveInt = 100  # active ones of one person, as is the next
    max_schedules: PositiveInt = 25
    max_flows: PositiveInt = 200  # of one agent
    history_days: PositiveInt = 30
    card_seconds: PositiveFloat = 1800
    approval_seconds: PositiveFloat = 86_400
    late_seconds: PositiveFloat = 120
    max_failed_runs: PositiveInt = 3
    kept_runs: PositiveInt = 100
    site_retry_seconds: PositiveFloat = 21_600
    smtp: SecretStr | None = None

    # Steps that work: Agent, LLM, Script and HTTP request
    allow_scripts: bool = False
    allow_full_profile: bool = False
    script_seconds: PositiveFloat = 60
    agent_seconds: PositiveFloat = 600
    agent_requests: PositiveInt = 25
    step_bytes: PositiveInt = 1_000_000
    workspace_bytes: PositiveInt = 100_000_000
    mcp_servers: Annotated[dict[str, McpServer], NoDecode] = {}

    # Crawling
    sites_at_once: PositiveInt = 400
    max_sites: PositiveInt = 1000
    max_site_pages: PositiveInt = 500
    off_topic_pages: PositiveInt = 6
    site_tries: PositiveInt = 3
    retry_pause: NonNegativeFloat = 5

    # Search
    searxng_url: str | None = None
    search_services: Words = ()
    search_delay: NonNegativeFloat = 4
    search_patience: NonNegativeFloat = 4500
    search_timeout: PositiveFloat = 30
    search_pages: PositiveInt = 10
    dry_queries: PositiveInt = 4
    brave_key: SecretStr | None = None
    brave_url: str | None = None
    brave_price: NonNegativeFloat = 0.005  # dollars a query, as is the next price
    tavily_key: SecretStr | None = None
    tavily_url: str | None = None
    tavily_price: NonNegativeFloat = 0.008

    # Model
    model: str | None = None
    reading_model: str | None = None
    model_url: str | None = None
    model_key: SecretStr | None = None
    model_timeout: PositiveFloat = 120
    model_chat_timeout: NonNegativeFloat = 8  # with 0, only the rules read messages and requests
    model_calls_at_once: PositiveInt = 4
    model_input_price: NonNegativeFloat | None = None  # dollars a million tokens, as is the next price
    model_output_price: NonNegativeFloat | None = None

    # Caps on spending. Those in tokens hold where the price is unknown.
    task_cap: NonNegativeFloat = 1
    month_cap: NonNegativeFloat = 20
    task_token_cap: PositiveInt = 1_000_000
    month_token_cap: PositiveInt = 20_000_000

    # Fetching
    allow_networks: Annotated[tuple[IPv4Network | IPv6Network, ...], NoDecode] = ()
    site_delay: NonNegativeFloat = 1
    fetch_timeout: PositiveFloat = 15
    max_redirects: PositiveInt = 5
    max_page_bytes: PositiveInt = 10_000_000
    max_document_rows: PositiveInt = 5000
    contact: str | None = None
    browser: bool = True
    chromium: Path | None = None
    browser_pages: PositiveInt = 2

    @field_validator("owners", "search_services", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("owners")
    @classmethod
    def _qualified(cls, owners: tuple[str, ...]) -> tuple[str, ...]:
        parts = [owner.partition(":") for owner in owners]
        if not all(
            platform.lower() in ("slack", "telegram", "discord", "console") and user for platform, _, user in parts
        ):
            raise ValueError("write each owner with their platform, as in slack:U123,telegram:456")
        return tuple(f"{platform.lower()}:{user}" for platform, _, user in parts)

    @field_validator("model", "reading_model")
    @classmethod
    def _with_provider(cls, name: str | None) -> str | None:
        provider, _, model = (name or "").strip().partition(":")
        if name and not (provider and model):
            raise ValueError("write the provider and then the model, as in anthropic:claude-haiku-4-5 or ollama:qwen3")
        return name and f"{provider.lower()}:{model}"

    @field_validator("mcp_servers", mode="before")
    @classmethod
    def _from_file(cls, value: object) -> object:
        if not isinstance(value, str | Path):
            return value
        try:
            servers = dict(json.loads(Path(value).expanduser().read_bytes())["mcpServers"])
        except (OSError, ValueError, LookupError, TypeError):
            raise ValueError('name a readable JSON file of the form {"mcpServers": {"NAME": {...}}}') from None
        if not all(re.fullmatch(r"[A-Za-z][\w-]{0,29}", name, re.ASCII) for name in servers):
            raise ValueError("name each server with one word of up to 30 letters, digits and dashes")
        return servers

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        if name and not find_zone(name):
            raise ValueError("name a time zone such as Europe/Madrid")
        return name and find_zone(name)

    @field_validator("home")
    @classmethod
    def _expanded(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("allow_networks", mode="before")
    @classmethod
    def _networks(cls, value: object) -> object:
        if isinstance(value, str):
            return [ip_network(part, strict=False) for part in value.replace(",", " ").split()]
        return value

    def secret_values(self, shortest: int) -> set[str]:
        """To be hidden in logs and output. They include the passwords inside addresses and accounts."""
        values = [value for _, value in self]
        values += [
            each for server in self.mcp_servers.values() for each in (*server.env.values(), *server.headers.values())
        ]
        secrets = {value.get_secret_value() for value in values if isinstance(value, SecretStr)}
        passwords = {"".join(found) for secret in secrets for found in _PASSWORD.findall(secret)}
        return {secret for secret in {*secrets, *passwords, *map(unquote, passwords)} if len(secret) >= shortest}
