"""One HTTP request. What sends is approved first, and secrets and data go only where an admin allowed."""

import json
import re
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Self
from urllib.parse import urlencode

from pydantic import Field, ValidationInfo, field_validator, model_validator
from w3lib.encoding import html_to_unicode

from bot.agents.roles import Role
from bot.flows.agent_tools.texts import data_in, without_secrets
from bot.flows.execution import outbound
from bot.flows.step_kind import (
    ELSEWHERE,
    MOST_SHOWN,
    READ_FROM,
    Ask,
    Context,
    Done,
    Result,
    StepFailed,
    StepGap,
    StepKind,
    StepWork,
)
from bot.web import outcomes
from bot.web.access import SiteAccess
from bot.web.addresses import origin_of, request_url, site_of
from bot.web.client import HttpResponse
from bot.web.fetcher import REDIRECTS, SENT_TO_SIGN_IN, redirect_target
from bot.web.request import Request
from bot.wording import shorten
from storage.tables import Json

_READING = ("GET", "HEAD")
_SEE_OTHER = 303  # how a form says that it took what was sent
_HEADER_NAME = re.compile(r"[A-Za-z0-9_-]+")
# These would take the request to another host or method than the one that was checked, or cut up an echoed secret.
_RESERVED_HEADER = re.compile(
    r"host|connection|upgrade|content-length|transfer-encoding|range|x-forwarded-host|x-(http-)?method(-override)?"
)
_SECRET_USE = re.compile(r"(?:[A-Za-z]+ )?[a-z][a-z0-9_.-]*")


class Http(StepKind):
    """Make an HTTP request. Its output has the answer's `status`, `text` and `json`.

    Unless an admin allowed the host, anything but GET and HEAD asks first each time, and a request that holds data
    from elsewhere asks an admin. `secrets` maps a header, or `?` and a parameter, to the name of a stored secret, as in
    `Authorization: Bearer shop-key`. A secret goes only to the hosts that an admin gave it for.
    """

    name = "http"
    needs = ("web",)
    reaches_hosts = True
    literal = ("method", "secrets")

    url: str
    method: Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    headers: dict[str, str] = Field({})
    secrets: dict[str, str] = Field({}, description="By header, a secret's name, after a word such as Bearer or not.")
    data: Any = Field(None, alias="json", description="Sent as JSON.")
    body: str = Field("", description="Sent as it is.")
    accept: tuple[int, ...] = Field((), description="Statuses besides 2xx that are no failure.")

    @field_validator("method", mode="before")
    @classmethod
    def _in_capitals(cls, method: object) -> object:
        return method.strip().upper() if isinstance(method, str) else method

    @field_validator("headers", "secrets")
    @classmethod
    def _settable(cls, headers: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        for name in headers:
            if info.field_name == "secrets" and name.startswith("?") and _HEADER_NAME.fullmatch(name[1:]):
                continue
            if not _HEADER_NAME.fullmatch(name) or _RESERVED_HEADER.fullmatch(name.lower().replace("_", "-")):
                raise ValueError(f"a step can't set the header “{shorten(name, 40)}”; leave it out")
        return headers

    @field_validator("secrets")
    @classmethod
    def _by_name(cls, secrets: dict[str, str]) -> dict[str, str]:
        if not all(map(_SECRET_USE.fullmatch, secrets.values())):
            raise ValueError("give the name that the secret has in /secret, as in “Authorization: Bearer shop-key”")
        return secrets

    @model_validator(mode="after")
    def _one_body(self) -> Self:
        if self.body and self.data is not None:
            raise ValueError("give either json or body")
        if self.method in _READING and (self.body or self.data is not None):
            raise ValueError(f"a {self.method} request has no body; set the method to POST")
        return self

    def describe(self) -> str:
        return f"{str(self.method).upper()} {getattr(self, 'url', '')}".strip()

    @classmethod
    def may_act_outside(cls, settings: Json) -> bool:
        return str(settings.get("method", "GET")).strip().upper() not in _READING

    def run(self, context: Context) -> Result:
        if context.author.role < Role.VISITOR:
            return StepFailed("The run's author may no longer use this agent. Ask an admin for access.")
        request = self._request(context.tools.settings.step_bytes)
        if isinstance(request, StepFailed):
            return request
        secrets = self._revealed(context, request.url)
        if not isinstance(secrets, dict):
            return secrets
        if held := self._held(context, request):
            return held
        send = partial(self._send, context, request, secrets, context.allow_list.hosts)
        return StepWork(send, acts_outside=self.method not in _READING)

    def _held(self, context: Context, request: Request) -> Ask | StepFailed | None:
        site, shown = site_of(request.url), _in_full(request)
        if self.method in _READING and not self.headers:
            return outbound.hold_reading(context, request.url, shown)
        if held := outbound.hold(context, [site], shown):
            return held
        if self.method in _READING or site in context.allow_list.hosts or context.is_cleared:
            return None
        if len(shown) > MOST_SHOWN:
            return StepFailed(f"The request is too long to show for approval. Send less, or have {_allowing(site)}.")
        return None if context.is_approved(shown) else Ask(shown, StepGap(f"the request to {site} was not sent."))

    def _request(self, most_bytes: int) -> Request | StepFailed:
        if (url := request_url(self.url)) is None:
            return StepFailed(f"“{shorten(self.url, 80)}” is not a web address. Write one that starts with https://.")
        headers = {"Accept": "*/*"} | ({} if self.data is None else {"Content-Type": "application/json"})
        headers |= {name.title(): value.strip() for name, value in self.headers.items()}
        if unfit := next((name for name, value in headers.items() if not _fits_a_header(value)), None):
            return StepFailed(f"The header {unfit} must be one line of ASCII. Check the variables that it uses.")
        text = self.body if self.data is None else json.dumps(self.data, ensure_ascii=False, default=str)
        if len(body := text.encode(errors="replace")) > most_bytes:
            return StepFailed(f"The request is larger than {most_bytes:,} bytes. Send less.")
        return Request(url, most_bytes, error_body=True, method=self.method, headers=tuple(headers.items()), body=body)

    def _revealed(self, context: Context, url: str) -> dict[str, str] | Ask | StepGap:
        """The secrets, by header or parameter."""
        if not self.secrets:
            return {}
        site = site_of(url)
        if context.author.role < Role.MEMBER:
            return StepGap("Only members' runs may use the agent's secrets. Ask a member to run it.")
        if not SiteAccess(site, "", "").covers(url):
            return StepGap(f"A secret goes to {site} only over https. Change the step's address.")
        stored, values = context.store.agents.secrets(context.run.agent_id), {}
        names = {place: use.rpartition(" ")[2] for place, use in self.secrets.items()}
        for place, name in names.items():
            value = context.tools.secret_store.reveal(stored[name]) if name in stored else None
            if not value or not _fits_a_header(value):
                fault = "is not one line of ASCII" if value else "is missing"
                return StepGap(f"The secret {name} {fault}. An admin can store it with /secret {name}.")
            values[place] = value
        return _unbound(context, site, set(names.values())) or values

    async def _send(self, context: Context, request: Request, secrets: dict[str, str], allowed: list[str]) -> Result:
        site, sends = site_of(request.url), self.method not in _READING
        signed = {place: use[: use.rfind(" ") + 1] + secrets[place] for place, use in self.secrets.items()}
        hide = partial(without_secrets, secrets=[*secrets.values(), *signed.values()])
        hop, hosts = _signed(request, signed), set[str]()
        holds_data = request.url not in context.provenance.links or self.headers
        read_from = context.provenance.hosts if holds_data else ()
        for _ in range(context.tools.settings.max_redirects + 1):
            hosts.add(host := site_of(hop.url))
            is_invited = sends or host in allowed or (host == site and bool(secrets))
            answer = await context.tools.fetcher.call(hop, is_invited=is_invited)
            if isinstance(answer, outcomes.FetchFailed):
                return _unanswered(site, answer, sends=sends)
            context.log.append(hide(f"{hop.method} {hop.url}: {answer.status}"))
            context.memo[READ_FROM] = site if hosts == {site} else ELSEWHERE
            if sends or answer.status not in REDIRECTS or answer.status in self.accept:
                return self._result(site, answer, hide(_text_of(answer)))
            target = redirect_target(answer)
            if isinstance(target, outcomes.FetchFailed):
                return _unanswered(site, target, sends=False)
            if hide(target) != target:
                return StepFailed(f"{site} redirects to an address that holds the secret, so I did not follow it.")
            if barred := outbound.unallowed([site_of(target)], read_from, [site, *allowed]):
                cause = f"{site} redirects to {barred[0]}, which must not get data that the run has read"
                return StepFailed(f"{cause}. Give the step the final address, or have {_allowing(barred[0])}.")
            stays = origin_of(target) == origin_of(request.url)
            hop = request = replace(request, url=target, headers=request.headers if stays else ())
        return StepFailed(f"{site} redirects too many times. Check the step's address.")

    def _result(self, site: str, answer: HttpResponse, text: str) -> Result:
        note = f"{site} answered {answer.status}."
        if 200 <= answer.status < 300 or answer.status in (*self.accept, _SEE_OTHER):
            return Done({"status": answer.status, "text": text, "json": data_in(text)}, note)
        if answer.status == 401:
            advice = "Check its secret, which no redirect carries" if self.secrets else "Name a secret in the step"
            return StepGap(f"{site} answered 401: it needs a login. {advice}.")
        if answer.status in REDIRECTS:
            return StepFailed(f"{note} A {self.method} request follows no redirect. Give the step the final address.")
        said = f" It said: “{shorten(text, 200)}”" if text.strip() else ""
        return StepFailed(f"{note}{said} Check the request, or add {answer.status} to the step's accept.")


def _unbound(context: Context, site: str, secrets: set[str]) -> Ask | StepGap | None:
    """What to do if any of these secrets was not given for this host. An admin's yes gives it."""
    allow_list = context.allow_list
    if not (names := sorted(name for name in secrets if site not in allow_list.secrets.get(name, ()))):
        return None
    if site not in allow_list.hosts:
        return StepGap(
            f"The secret {names[0]} is not for {site}. If it is, an admin can send /secret {names[0]} for {site}"
        )
    lines = [f"{name}, so far for {', '.join(allow_list.secrets.get(name, ())) or 'no host'}" for name in names]
    shown = "\n".join([f"May {site} get {'these secrets' if names[1:] else 'this secret'}, now and in future?", *lines])
    if not context.is_approved(shown):
        return Ask(shown, StepGap(f"{site} got no secret and no request."), for_admin=True)
    for name in names:
        allow_list.bind(name, [site])
    allow_list.save(context.store.agents.get(context.run.agent_id))
    return None


def _signed(request: Request, secrets: dict[str, str]) -> Request:
    headers = [(place, value) for place, value in secrets.items() if not place.startswith("?")]
    query = urlencode({place[1:]: value for place, value in secrets.items() if place.startswith("?")})
    url = f"{request.url}{'&' if '?' in request.url else '?'}{query}" if query else request.url
    return replace(request, url=url, headers=(*request.headers, *headers))


def _allowing(site: str) -> str:
    return f"an admin send /allow host {site}"


def _fits_a_header(value: str) -> bool:
    return value.isascii() and value.isprintable()


def _in_full(request: Request) -> str:
    lines = [f"{request.method} {request.url}", *(f"{name}: {value}" for name, value in request.headers)]
    return "\n".join(["Request to send", *lines, "", request.body.decode()]).rstrip("\n")


def _text_of(answer: HttpResponse) -> str:
    return html_to_unicode(answer.headers.get("content-type"), answer.body)[1]


def _unanswered(site: str, failure: outcomes.FetchFailed, *, sends: bool) -> StepGap | StepFailed:
    if failure == SENT_TO_SIGN_IN:
        return StepGap(f"{site} {failure.detail}. Name a secret in the step.")
    note = f"The request to {site} failed: {failure.detail}."
    if failure.cause is outcomes.FetchCause.FORBIDDEN:
        return StepFailed(f"{note} If it is a service meant for programs, have {_allowing(site)}.")
    is_uncertain = sends and failure.cause in (outcomes.FetchCause.DOWN, outcomes.FetchCause.UNUSABLE)
    return StepFailed(note + " Check whether it took effect before you run it again." * is_uncertain)
