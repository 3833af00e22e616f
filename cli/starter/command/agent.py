"""An example agent that needs only Python. It reads a line of JSON for each message, and prints one.

in:  {"session": "...", "message": "Add VLAN 20 to ..."}  or  {"session": "...", "approved": true}
out: {"reply": "..."}  or  {"approval": {"tool": "...", "arguments": {...}}}
"""

import json
import os
import sys
from collections.abc import Callable, Generator
from urllib.request import Request, urlopen

from vlan_tools import PROMPT, REJECTED, find_port, find_vlan, set_trunk_vlans

STEP_LIMIT = 10
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
TOOLS: dict[str, tuple[Callable[..., str], dict[str, object]]] = {
    "find_port": (find_port, {"device": TEXT, "port": TEXT}),
    "find_vlan": (find_vlan, {"vid": NUMBER}),
    "set_trunk_vlans": (set_trunk_vlans, {"port_id": NUMBER, "vlan_ids": {"type": "array", "items": NUMBER}}),
}


def describe(name: str) -> dict[str, object]:
    function, fields = TOOLS[name]
    parameters = {"type": "object", "properties": fields, "required": list(fields)}
    return {"type": "function", "function": {"name": name, "description": function.__doc__, "parameters": parameters}}


def ask_model(messages: list[object]) -> bytes:
    body = json.dumps({"model": "bench", "messages": messages, "tools": [describe(name) for name in TOOLS]})
    headers = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}", "Content-Type": "application/json"}
    with urlopen(Request(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", body.encode(), headers)) as answer:
        return bytes(answer.read())


def chat(message: str | bool) -> Generator[dict[str, object], str | bool, None]:
    """Yields each line to print, and is sent the user's next message or decision."""
    messages: list[object] = [{"role": "system", "content": PROMPT}]
    while True:
        messages.append({"role": "user", "content": message})
        reply = "I gave up.\nSTATUS: failed"
        for _ in range(STEP_LIMIT):
            answer = json.loads(ask_model(messages))["choices"][0]["message"]
            messages.append(answer)
            if not answer.get("tool_calls"):
                reply = answer.get("content") or ""
                break
            for call in answer["tool_calls"]:
                name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
                allowed = name != "set_trunk_vlans" or (yield {"approval": {"tool": name, "arguments": arguments}})
                result = TOOLS[name][0](**arguments) if allowed else REJECTED
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        message = yield {"reply": reply}


chats: dict[str, Generator[dict[str, object], str | bool, None]] = {}
for line in sys.stdin:
    said = json.loads(line)
    if said["session"] in chats:
        output = chats[said["session"]].send(said.get("message", said.get("approved")))
    else:
        chats[said["session"]] = chat(said["message"])
        output = next(chats[said["session"]])
    print(json.dumps(output), flush=True)
