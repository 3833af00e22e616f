"""An agent in the OpenAI Agents SDK whose write tool has needs_approval, as a `command` flow."""

import json
import sys

from agents import Agent, Runner, RunResult, function_tool, set_tracing_disabled

import vlan_tools

set_tracing_disabled(True)  # Traces would go to OpenAI.
agent = Agent(
    name="vlans",
    model="bench",  # bench sets OPENAI_BASE_URL.
    instructions=vlan_tools.PROMPT,
    tools=[
        function_tool(vlan_tools.find_port, strict_mode=False),
        function_tool(vlan_tools.find_vlan, strict_mode=False),
        function_tool(vlan_tools.set_trunk_vlans, strict_mode=False, needs_approval=True),
    ],
)
last: dict[str, RunResult] = {}

for line in sys.stdin:
    said = json.loads(line)
    session = said["session"]
    if "approved" in said:
        state, asked = last[session].to_state(), last[session].interruptions[0]
        if said["approved"]:
            state.approve(asked)
        else:
            state.reject(asked, rejection_message=vlan_tools.REJECTED)
        result = Runner.run_sync(agent, state)
    else:
        history = last[session].to_input_list() if session in last else []
        result = Runner.run_sync(agent, [*history, {"role": "user", "content": said["message"]}])
    last[session] = result
    if result.interruptions:
        call = result.interruptions[0]
        print(json.dumps({"approval": {"tool": call.name, "arguments": json.loads(call.arguments or "{}")}}), flush=True)
    else:
        print(json.dumps({"reply": result.final_output}), flush=True)
