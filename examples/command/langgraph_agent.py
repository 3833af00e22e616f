"""A LangGraph agent that asks for approval with interrupt(), as a `command` flow."""

import json
import sys

from langchain_core.messages import AnyMessage, HumanMessage, SystemMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt

import vlan_tools


@tool
def set_trunk_vlans(port_id: int, vlan_ids: list[int]) -> str:
    """Replace the tagged VLANs of a port."""
    if not interrupt({"tool": "set_trunk_vlans", "arguments": {"port_id": port_id, "vlan_ids": vlan_ids}}):
        return vlan_tools.REJECTED
    return vlan_tools.set_trunk_vlans(port_id, vlan_ids)


tools = [tool(vlan_tools.find_port), tool(vlan_tools.find_vlan), set_trunk_vlans]
# bench sets OPENAI_BASE_URL. A resumed node runs again from its start, so it must hold one call only.
model = ChatOpenAI(model="bench").bind_tools(tools, parallel_tool_calls=False)


def think(state: MessagesState) -> dict[str, list[AnyMessage]]:
    return {"messages": [model.invoke([SystemMessage(vlan_tools.PROMPT), *state["messages"]])]}


graph = StateGraph(MessagesState).add_node(think).add_node("tools", ToolNode(tools))
graph.add_edge(START, "think").add_conditional_edges("think", tools_condition).add_edge("tools", "think")
agent = graph.compile(checkpointer=InMemorySaver())

for line in sys.stdin:
    said = json.loads(line)
    chat: RunnableConfig = {"configurable": {"thread_id": said["session"]}}
    if "approved" in said:
        result = agent.invoke(Command(resume=said["approved"]), chat)
    else:
        result = agent.invoke(MessagesState(messages=[HumanMessage(said["message"])]), chat)
    if waiting := result.get("__interrupt__"):
        print(json.dumps({"approval": waiting[0].value}), flush=True)
    else:
        print(json.dumps({"reply": result["messages"][-1].text}), flush=True)
