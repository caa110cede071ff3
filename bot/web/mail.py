"""Sends e-mail through an SMTP account, under the same address rules as pages."""

import asyncio
import re
import socket
import ssl
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field, replace
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from ipaddress import ip_address, ip_network
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import aiosmtplib
import httpcore

from bot.settings import Settings
from bot.web.guard import AddressRefusedError, GuardedNetwork, Resolver, UnknownHostError, is_public, system_resolver

ACCOUNT_FORM = "smtp.example.com:587 you@example.com password"
MAX_RECIPIENTS = 10

_ADDRESS = re.compile(r"[A-Za-z0-9_.+'-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,8}")
_ACCOUNT = re.compile(
    r"smtps?://[^\s/:]+:\S+@\S+|(?:(?:smtp|mail)[\w-]*\.[\w.-]+(?::\d+)?|[\w-]+\.[\w.-]+:\d+)\s+[^\s@]+@\S+\s+\S.*",
    re.IGNORECASE,
)
_IMPLICIT_TLS_PORT, _SUBMISSION_PORT = 465, 587
_SECONDS = 60
_APP_PASSWORDS = "Many providers, such as Gmail and iCloud, want an app password in place of your usual one."
_EVERYWHERE = (ip_network("0.0.0.0/0"), ip_network("::/0"))


class MailError(Exception):
    """The message is safe to show. It never holds the server's words, which may quote the password."""


class SignInRefused(MailError):
    pass


@dataclass(frozen=True)
class MailAccount:
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    sender: str
    implicit_tls: bool = False  # TLS from the first byte, and not after STARTTLS
    is_operators: bool = False  # the address rules are there to hold users, and not the operator


@dataclass(frozen=True)
class Mail:
    to: Sequence[str]
    subject: str
    body: str
    files: Sequence[Path] = ()


def is_mail_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def looks_like_account(text: str) -> bool:
    """Whether a message that nobody asked for holds a mail password."""
    return _ACCOUNT.fullmatch(text.strip()) is not None


def parse_account(text: str) -> MailAccount:
    """Read `host:port user password` or `smtp://user:password@host:port?from=address`. Raises `MailError`."""
    wrong = MailError(f"Write the account as: {ACCOUNT_FORM}")
    try:
        if re.match(r"(?i)smtps?://", text := text.strip()):
            parts = urlsplit(text)
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            sender = parse_qs(parts.query).get("from", [user])[0]
        else:
            server, user, password = text.split(maxsplit=2)
            parts, sender = urlsplit(f"smtp://{server}"), user
        port = parts.port or (_IMPLICIT_TLS_PORT if parts.scheme == "smtps" else _SUBMISSION_PORT)
    except ValueError:
        raise wrong from None
    if not (parts.hostname and (user + password).isprintable()):
        raise wrong
    if not is_mail_address(sender):
        raise MailError("If the user name is not your address, write: smtp://USER:PASSWORD@HOST:587?from=ADDRESS")
    return MailAccount(
        parts.hostname, port, user, password, sender, parts.scheme == "smtps" or port == _IMPLICIT_TLS_PORT
    )


def operators_account(settings: Settings) -> MailAccount | None:
    """Raises `MailError` if the setting can't be read."""
    account = settings.smtp and parse_account(settings.smtp.get_secret_value())
    return replace(account, is_operators=True) if account else None


class Mailer:
    def __init__(self, settings: Settings, resolver: Resolver = system_resolver) -> None:
        self._settings, self._resolver = settings, resolver

    async def send(self, account: MailAccount, mail: Mail) -> None:
        """Raises `MailError`."""
        message = await asyncio.to_thread(_message, account, mail)
        async with self._signed_in(account) as server:
            refused, _ = await server.send_message(message, sender=account.sender, recipients=mail.to)
        if refused:
            raise MailError(f"The mail server refused {', '.join(refused)}; the others were sent it.")

    async def check(self, account: MailAccount) -> None:
        """Sign in and send nothing. Raises `MailError`."""
        async with self._signed_in(account):
            pass

    @asynccontextmanager
    async def _signed_in(self, account: MailAccount) -> AsyncIterator[aiosmtplib.SMTP]:
        host = account.host
        try:
            async with asyncio.timeout(_SECONDS):
                with closing(await self._server(account)) as server:
                    await server.connect()
                    if account.password:
                        await server.login(account.user, account.password)
                    yield server
        except AddressRefusedError:
            raise MailError(f"{host} is a private address. The operator can set SPADEWORK_ALLOW_NETWORKS.") from None
        except UnknownHostError:
            raise MailError(f"There is no host {host}. Check its spelling.") from None
        except aiosmtplib.SMTPAuthenticationError:
            raise SignInRefused(f"{host} refused the user or password. {_APP_PASSWORDS}") from None
        except aiosmtplib.SMTPRecipientsRefused:
            raise MailError(f"{host} refused the recipient. Check the address.") from None
        except aiosmtplib.SMTPResponseException as error:
            raise MailError(f"{host} refused it with code {error.code}.") from None
        except (aiosmtplib.SMTPException, OSError, UnicodeError):
            raise MailError(f"I couldn't hold a secure connection to {host}:{account.port}. Check both.") from None

    async def _server(self, account: MailAccount) -> aiosmtplib.SMTP:
        """On a socket to the very address that was checked. Only an allowed private network may go without TLS."""
        allowed = _EVERYWHERE if account.is_operators else self._settings.allow_networks
        address, *_ = await GuardedNetwork(allowed, self._resolver, httpcore.AnyIOBackend()).permitted(account.host)
        tls = await asyncio.to_thread(ssl.create_default_context)
        connection = await asyncio.to_thread(socket.create_connection, (address, account.port), _SECONDS / 2)
        return aiosmtplib.SMTP(
            hostname=account.host,
            sock=connection,
            local_hostname=account.sender.partition("@")[2],
            use_tls=account.implicit_tls,
            start_tls=False if account.implicit_tls else is_public(ip_address(address)) or None,
            tls_context=tls,
        )


def _message(account: MailAccount, mail: Mail) -> EmailMessage:
    if not 0 < len(mail.to) <= MAX_RECIPIENTS or not all(map(is_mail_address, mail.to)):
        raise MailError(f"Give 1 to {MAX_RECIPIENTS} plain addresses, such as ana@example.com.")
    message = EmailMessage()
    message["From"], message["To"] = account.sender, ", ".join(mail.to)
    # The library would decode an encoded word, and with it any line break inside.
    message["Subject"] = " ".join(mail.subject.replace("=?", "= ?").split())
    message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=account.sender.partition("@")[2])
    message.set_content(mail.body, cte="quoted-printable")
    for file in mail.files:
        message.add_attachment(file.read_bytes(), maintype="application", subtype="octet-stream", filename=file.name)
    return message
