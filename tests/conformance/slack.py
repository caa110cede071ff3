"""The Slack adapter against the method reference, the SDK's Block Kit models and recorded payloads."""

import json

from aiohttp import web
from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block
from slack_sdk.models.views import View

from adapters.slack import blocks, home, platform
from adapters.slack.checks import EVENTS, SCOPES
from adapters.slack.platform import Slack
from bot.messages import Address, Message, Press, Receipt, Submission
from tests.conformance import common
from tests.platforms.recording_host import RecordingHost, running, settings_for
from tests.platforms.served_fake import until
from tests.platforms.slack_fake import THREAD, FakeSlack
from tests.platforms.slack_fake_api import METHODS

CALLS_A_MINUTE = {"Tier1": 1, "Tier2": 20, "Tier3": 50, "Tier4": 100}
RECORDINGS = ("dm", "mention-and-buttons", "modals", "slash-commands")
ENVELOPES = {"event_callback": "events_api", "block_actions": "interactive", "view_submission": "interactive"}
FORM_BOOLEANS = {"0": False, "1": True, "false": False, "true": True}


async def make_every_call():
    host = RecordingHost()
    host.entries = [common.CARD] * 50
    async with FakeSlack(pace=0) as fake, running(slack := Slack(settings_for(fake)), fake, host):
        await common.send_everything(slack, fake)
        host.receipt = Receipt(form=common.FORM, erase=True)
        await fake.press(1, fake.posts[0], "Key")
        await fake.say(1, "/secret key value", "thread")
        await fake.open_home(1)
        await until(lambda: fake.api.modals and fake.api.homes and fake.api.ephemerals)
    return fake


def check_requests(fake, methods):
    for method, arguments in fake.requests:
        if method not in methods:
            yield f"{method} is not in the spec"
            continue
        spec, as_json = methods[method], method in fake.api.called_with_json
        if as_json and not spec.get("json_input_supported"):
            yield f"{method} takes no JSON"
        if (scopes := spec["scope"].get("bot")) and not SCOPES.keys() & scopes:
            yield f"{method} needs one of {scopes}"
        yield from check_arguments(method, arguments, spec["args"])
        yield from check_block_toolset(method, arguments)


def check_arguments(method, arguments, schema):
    values = {name: as_specified(value, schema["properties"].get(name, {})) for name, value in arguments.items()}
    return common.schema_faults(method, values | {"token": "in the header"}, schema | {"additionalProperties": False})


def as_specified(value, field):
    """A form has text for every type, and a JSON body has structures where the spec has encoded strings."""
    match field.get("anyOf", [field])[0].get("type"), value:  # an optional field lists its type before null
        case "string", list() | dict():
            return json.dumps(value)
        case "boolean", str():
            return FORM_BOOLEANS.get(value, value)
        case "array" | "integer" | "number", str():
            return common.from_form(value)
    return value


def check_block_toolset(method, arguments):
    """The method reference doesn't describe blocks, but the SDK's models do."""
    try:
        for block in common.from_form(arguments.get("blocks", [])):
            Block.parse(block).to_dict()
        if "view" in arguments:
            View(**arguments["view"]).to_dict()
    except SlackObjectFormationError as error:
        yield f"{method}: {error}"


def check_events(events):
    known = {event["name"]: event for event in events}
    for name in EVENTS - known.keys():
        yield f"there is no event {name}"
    for name in EVENTS & known.keys():
        scopes = {scope.replace(".", ":") for scope in known[name]["scopes"]}  # the reference has "app_mentions.read"
        if scopes and not scopes & SCOPES.keys():
            yield f"the event {name} needs one of {scopes}"


def check_rates(tiers):
    for method, gap in (("chat.update", platform.EDIT_GAP), ("views.publish", home.PUBLISH_GAP)):
        if 60 / gap > CALLS_A_MINUTE[tiers[method]]:
            yield f"{method} every {gap} s is over {tiers[method]}"


def as_ours(payload):
    """The recordings are another app's. This gives their buttons and forms the fields that ours carry."""
    if payload.get("type") == "block_actions":
        return payload | {"actions": [action | {"value": "/pause 3"} for action in payload["actions"]]}
    if payload.get("type") == "view_submission":
        ours = blocks.form_view(common.FORM, Address("slack", "C1", THREAD))
        first_block, *_ = payload["view"]["state"]["values"].values()
        first_field, *_ = first_block.values()
        state = {"values": {blocks.FIELD_ID: {blocks.FIELD_ID: first_field}}}
        return payload | {"view": payload["view"] | ours | {"state": state}}
    return payload


def expected(payload, bot_user):
    """What the host should get, in the form of `common.summary`; None if nothing."""
    match payload:
        case {"event": {"type": "app_mention", "user": user, "channel": chat, "ts": ts, "text": text}}:
            return Message, text.removeprefix(f"<@{bot_user}> "), user, payload["team_id"], chat, ts, False
        case {"event": {"channel_type": "im", "user": user, "team": team, "channel": chat, "text": text}}:
            return Message, text, user, team, chat, "", True
        case {"command": _, "text": text, "user_id": user, "team_id": team, "channel_id": chat}:
            return Message, text or "/help", user, team, chat, "", False
        case {"actions": [{"type": "button", "value": action}], "user": user, "channel": chat, "container": where}:
            return Press, action, user["id"], user["team_id"], chat["id"], where["thread_ts"], False
        case {"view": {"callback_id": blocks.FORM_ID, "state": state}, "user": user}:
            text = state["values"][blocks.FIELD_ID][blocks.FIELD_ID]["value"]
            return Submission, text, user["id"], user["team_id"], "C1", THREAD, False
    return None


async def replay(recording):
    host, bot_user = RecordingHost(), recording["botUserId"]
    async with FakeSlack(pace=0) as fake:
        fake.api.scripted["auth.test"].append(web.json_response({"ok": True, "user_id": bot_user, "bot_id": "B1"}))
        async with running(Slack(settings_for(fake)), fake, host):
            for name, recorded in common.payloads(recording).items():
                for payload in [recorded] if as_ours(recorded) is recorded else [recorded, as_ours(recorded)]:
                    await fake.deliver(ENVELOPES.get(payload.get("type"), "slash_commands"), payload)
                    yield common.verdict(name, expected(payload, bot_user), host, fake)


async def replay_shapes(opened, profile):
    """These samples have Slack's field names with empty values, so only fields that they have are filled in."""
    host = RecordingHost()
    async with FakeSlack(pace=0) as fake, running(Slack(settings_for(fake)), fake, host):
        user = filled(profile["user"], real_name="User 1", tz="Europe/Madrid")
        fake.api.scripted["users.info"].append(web.json_response(filled(profile, ok=True, user=user)))
        await fake.deliver(
            "events_api", filled(opened, type="event_callback", event=filled(opened["event"], user="U1", tab="home"))
        )
        await until(lambda: fake.api.homes, common.REPLAY_SECONDS)
    viewer = host.viewers[0]
    agrees = (viewer.user, viewer.name, viewer.space) == ("slack:U1", "User 1", f"slack:{user['team_id']}")
    agrees &= viewer.zone == "Europe/Madrid"
    return None if agrees else f"app_home_opened: got {viewer}"


def filled(shape, **values):
    assert values.keys() <= shape.keys(), f"the sample has no {values.keys() - shape.keys()}"
    return shape | values


async def check(folder):
    def sample(name):
        return common.load(folder / "samples" / f"slack-{name}.json")

    fake = await make_every_call()
    called = [method for method, _ in fake.requests]
    faults = [
        *fake.violations,
        *common.never_called(METHODS, called),
        *check_requests(fake, common.load(folder / "slack-methods.json.gz")),
        *check_events(common.load(folder / "slack-events.json")),
        *check_rates(common.load(folder / "slack-rate-limit-tiers.json")),
    ]
    replays = [outcome for name in RECORDINGS async for outcome in replay(sample(name))]
    replays.append(await replay_shapes(sample("shape-AppHomeOpenedPayload"), sample("shape-users.info")))
    return common.Findings(called, faults, replays)
