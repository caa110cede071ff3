"""One request to the configured model. The only module that imports pydantic-ai, which takes seconds."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

os.environ["PYDANTIC_AI_NO_BANNER"] = os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = "1"

from pydantic_ai import Agent, NativeOutput, ToolDefinition, exceptions, messages
from pydantic_ai.direct import model_request
from pydantic_ai.models import ModelRequestParameters, infer_model
from pydantic_ai.providers import Provider, infer_provider_class
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RunUsage

from bot.agents.billing import Bill
from bot.model.dialogue import Call, Dialogue, DialogueSetup, ModelReply
from bot.model.effort import Effort
from bot.model.faults import BadReply, NotSetUp, TooLong, Unavailable
from bot.model.pricing import cost_of, is_free
from bot.settings import Settings

T = TypeVar("T", bound=BaseModel)

_OLLAMA_URL = "http://localhost:11434/v1"
# A provider's own message may quote the key or the prompt, so only its kind is passed on. The status alone would not
# do: Anthropic reports an empty account, and Google a bad key, as a 400.
_REFUSALS = {
    exceptions.ModelAuthenticationError: "it refused the key. Check SPADEWORK_MODEL_KEY",
    exceptions.ModelQuotaExceededError: "the account is out of credit or over its quota. Check its billing",
    exceptions.ModelNotFoundError: "it has no such model. Check SPADEWORK_MODEL and SPADEWORK_MODEL_URL",
    exceptions.ModelRateLimitError: "it is rate-limited. Lower SPADEWORK_MODEL_CALLS_AT_ONCE, or check the account",
}
_BAD_REQUEST = (400, 405, 422)  # each is some endpoint's answer to a response format that it lacks
_AS_JSON = "Answer with one JSON object and nothing else. Its schema: "


class _Rejected(Unavailable):
    """The endpoint did not take the request as it was written."""


class ModelProvider:
    def __init__(self, settings: Settings) -> None:
        """Raises `NotSetUp`."""
        self._settings = settings
        name = settings.model or ""
        self._is_compatible = bool(settings.model_url) and name.startswith("openai:")
        self._refused: set[str] = set()  # the shapes whose schemas the endpoint did not take
        if self._is_compatible:  # such endpoints seldom have the Responses API
            name = name.replace("openai:", "openai-chat:", 1)
        try:
            self.model = infer_model(name, self._provider)
        except ImportError as error:
            raise NotSetUp("its provider's package is missing. Install pydantic-ai-slim with that extra") from error
        except (ValueError, TypeError) as error:
            raise NotSetUp("its provider is unknown, or takes no URL or key. Check SPADEWORK_MODEL") from error
        except exceptions.UserError as error:
            raise NotSetUp("its provider needs a key. Set SPADEWORK_MODEL_KEY") from error

    async def ask(self, instructions: str, prompt: str, shape: type[T], effort: Effort, bill: Bill) -> T:
        """Gets one answer, and writes on the `bill` what is known of its cost. Raises `Unavailable` or `BadReply`."""
        if shape.__name__ not in self._refused:
            try:
                return await self._ask_strictly(instructions, prompt, shape, effort, bill)
            except _Rejected:
                bill.is_void = False
        answer = await self._ask_plainly(instructions, prompt, shape, effort, bill)
        self._refused.add(shape.__name__)
        return answer

    async def _ask_strictly(self, instructions: str, prompt: str, shape: type[T], effort: Effort, bill: Bill) -> T:
        is_native = self.model.profile.get("supports_json_schema_output")
        agent = Agent(self.model, output_type=NativeOutput(shape) if is_native else shape, retries=0)
        options = self._options(effort.output_tokens)
        options["thinking"] = "low" if effort.thinks else False
        with self._metered(bill, effort.output_tokens) as usage:
            return (await agent.run(prompt, instructions=instructions, model_settings=options, usage=usage)).output

    async def _ask_plainly(self, instructions: str, prompt: str, shape: type[T], effort: Effort, bill: Bill) -> T:
        """With only what every endpoint takes: no response format, no tool and no thinking level."""
        instructions = f"{instructions}\n{_AS_JSON}{json.dumps(shape.model_json_schema())}"
        request = messages.ModelRequest([messages.UserPromptPart(prompt)], instructions=instructions)
        options = self._options(effort.output_tokens)
        if self._is_compatible:  # the limit's older name
            options["extra_body"] = {"max_tokens": options.pop("max_tokens")}
        with self._metered(bill, effort.output_tokens) as usage:
            response = await model_request(self.model, [request], model_settings=options)
            usage.incr(response.usage)
        text = response.text or ""
        try:
            return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except ValidationError:
            raise _cut_off(effort.output_tokens) if response.finish_reason == "length" else _misshapen() from None

    async def reply(self, role: DialogueSetup, dialogue: Dialogue, bill: Bill) -> ModelReply:
        """As `ask`, for the next turn of a `dialogue`, to which it adds. The caller runs any tools."""
        news: list[messages.ModelRequestPart] = [
            messages.ToolReturnPart(call.name, result, call.id) for call, result in dialogue.results
        ]
        history = messages.ModelMessagesTypeAdapter.validate_python(dialogue.history)
        request = messages.ModelRequest(
            news or [messages.UserPromptPart(dialogue.prompt)], instructions=role.instructions or None
        )
        offered = ModelRequestParameters(
            function_tools=[
                ToolDefinition(name=tool.name, description=tool.about, parameters_json_schema=tool.schema, strict=False)
                for tool in role.tools
            ]
        )
        options = self._options(role.most_tokens)
        with self._metered(bill, role.most_tokens) as usage:
            response = await model_request(
                self.model, [*history, request], model_settings=options, model_request_parameters=offered
            )
            usage.incr(response.usage)
        dialogue.history = messages.ModelMessagesTypeAdapter.dump_python([*history, request, response], mode="json")
        dialogue.results = []
        calls = [
            Call(id=part.tool_call_id, name=part.tool_name, arguments=part.args_as_json_str())
            for part in response.tool_calls
        ]
        return ModelReply((response.text or "").strip(), calls, is_cut=response.finish_reason == "length")

    def _options(self, most_tokens: int) -> ModelSettings:
        options = ModelSettings(max_tokens=most_tokens)
        if is_free(self._settings):  # hosted reasoning models refuse a temperature
            options["temperature"] = 0
        return options

    @contextmanager
    def _metered(self, bill: Bill, most_tokens: int) -> Iterator[RunUsage]:
        usage = RunUsage()
        try:
            yield usage
        except exceptions.ModelHTTPError as error:
            bill.is_void = True
            raise _refusal(error) from None
        except exceptions.OutputTokenLimitExceeded:
            raise _cut_off(most_tokens) from None
        except exceptions.UnexpectedModelBehavior:
            raise _misshapen() from None
        except exceptions.ModelAPIError as error:
            bill.is_void = not isinstance(error, exceptions.ModelTimeoutError)
            raise Unavailable("it can't be reached. Check that it runs, and SPADEWORK_MODEL_URL") from None
        except Exception as error:  # each provider's SDK has ways of its own to trip over a malformed reply
            raise BadReply(f"its reply could not be read ({type(error).__name__})") from None
        finally:
            if usage.input_tokens or usage.output_tokens:
                bill.cost = cost_of(self._settings, usage.input_tokens, usage.output_tokens)

    def _provider(self, name: str) -> Provider[Any]:
        key, url = self._settings.model_key, self._settings.model_url
        if name == "ollama":
            url = url or os.environ.get("OLLAMA_BASE_URL") or _OLLAMA_URL
            url = url.rstrip("/").removesuffix("/v1") + "/v1"
        given = {"api_key": key and key.get_secret_value(), "base_url": url}
        return infer_provider_class(name)(**{option: value for option, value in given.items() if value})


def _refusal(error: exceptions.ModelHTTPError) -> Unavailable | TooLong:
    if isinstance(error, exceptions.ModelContextWindowExceededError):
        return TooLong("the question was longer than its context window. Raise that, or choose another model")
    if words := next((words for kind, words in _REFUSALS.items() if isinstance(error, kind)), None):
        return Unavailable(words)
    return (_Rejected if error.status_code in _BAD_REQUEST else Unavailable)(f"it answered {error.status_code}")


def _cut_off(most_tokens: int) -> TooLong:
    return TooLong(f"its answer was cut off at {most_tokens:,} tokens, thoughts included")


def _misshapen() -> BadReply:
    return BadReply("its answer was not in the form asked for")
