"""Runs a tool call through `bench serve` with the official SDKs of OpenAI and Anthropic.

The model behind it must be one of internal/testkit/standin, which calls the first tool
with {"vid": 20} and then says DONE.

Usage: models.py URL TOKEN
"""

import asyncio
import json
import sys
from collections.abc import Callable
from typing import Any

import agents
import anthropic
import openai

url, token = sys.argv[1:]
DONE = "I could not do that."
SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {"vid": {"type": "integer"}},
    "required": ["vid"],
    "additionalProperties": False,
}


def chat(client: openai.OpenAI, streamed: bool) -> None:
    messages: list[Any] = [{"role": "user", "content": "hi"}]
    tools: list[Any] = [{"type": "function", "function": {"name": "lookup", "parameters": SCHEMA}}]

    def ask() -> Any:
        if not streamed:
            return client.chat.completions.create(model="bench", messages=messages, tools=tools).choices[0].message
        with client.chat.completions.stream(model="bench", messages=messages, tools=tools) as stream:
            return stream.get_final_completion().choices[0].message

    message = ask()
    call = message.tool_calls[0]
    assert json.loads(call.function.arguments) == {"vid": 20}, message
    messages += [message.model_dump(exclude_none=True), {"role": "tool", "tool_call_id": call.id, "content": "none"}]
    assert ask().content == DONE


def responses(client: openai.OpenAI, streamed: bool) -> None:
    items: list[Any] = [{"role": "user", "content": "hi"}]
    tools: list[Any] = [{"type": "function", "name": "lookup", "parameters": SCHEMA}]

    def ask() -> Any:
        if not streamed:
            return client.responses.create(model="bench", input=items, tools=tools)
        with client.responses.stream(model="bench", input=items, tools=tools) as stream:
            return stream.get_final_response()

    output = ask().output
    assert json.loads(output[-1].arguments) == {"vid": 20}, output
    items += [*output, {"type": "function_call_output", "call_id": output[-1].call_id, "output": "none"}]
    assert ask().output_text == DONE


def messages(client: anthropic.Anthropic, streamed: bool) -> None:
    said: list[Any] = [{"role": "user", "content": "hi"}]
    tools: list[Any] = [{"name": "lookup", "input_schema": SCHEMA}]

    def ask() -> Any:
        if not streamed:
            return client.messages.create(model="bench", max_tokens=999, messages=said, tools=tools).content
        with client.messages.stream(model="bench", max_tokens=999, messages=said, tools=tools) as stream:
            return stream.get_final_message().content

    content = ask()
    assert content[-1].input == {"vid": 20}, content
    result = {"type": "tool_result", "tool_use_id": content[-1].id, "content": "none"}
    said += [{"role": "assistant", "content": content}, {"role": "user", "content": [result]}]
    assert ask()[-1].text == DONE


async def agent_with_defaults() -> None:
    asked: list[int] = []

    @agents.function_tool
    def lookup(vid: int) -> str:
        """Finds a VLAN."""
        asked.append(vid)
        return "none"

    agents.set_tracing_disabled(True)
    agents.set_default_openai_client(openai.AsyncOpenAI(base_url=url + "/v1", api_key=token), use_for_tracing=False)
    agent = agents.Agent(name="netops", instructions="Be brief.", tools=[lookup])
    whole = await agents.Runner.run(agent, "hi")
    streamed = agents.Runner.run_streamed(agent, "hi")
    async for _ in streamed.stream_events():
        pass
    assert (whole.final_output, streamed.final_output, asked) == (DONE, DONE, [20, 20])


def refused_by_name(name: str, ask: Callable[[], object]) -> None:
    try:
        ask()
    except (openai.BadRequestError, anthropic.BadRequestError) as error:
        assert name in str(error), error
    else:
        raise AssertionError(f"{name} was served")


plain = openai.OpenAI(base_url=url + "/v1", api_key=token)
azure = openai.AzureOpenAI(azure_endpoint=url, api_key=token, api_version="2025-04-01-preview")
claude = anthropic.Anthropic(base_url=url, api_key=token)
for as_stream in (False, True):
    for openai_client in (plain, azure):
        chat(openai_client, as_stream)
        responses(openai_client, as_stream)
    messages(claude, as_stream)
asyncio.run(agent_with_defaults())

assert plain.models.retrieve("gpt-5").id == claude.models.retrieve("gpt-5").id == "gpt-5"
assert [model.id for model in plain.models.list()] == [model.id for model in azure.models.list()] == ["bench"]
refused_by_name("embeddings", lambda: azure.embeddings.create(model="m", input="hi"))
refused_by_name("count_tokens", lambda: claude.messages.count_tokens(model="m", messages=[]))
print(f"openai {openai.__version__}, anthropic {anthropic.__version__}, openai-agents {agents.__version__}: whole and streamed")
