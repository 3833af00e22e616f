"""What both example agents share: reading a request, asking for approval, and serving the chat.

The server speaks n8n's chat protocol. The first part of the URL names the agent:
http://127.0.0.1:PORT/careful/chat.
"""

import json
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer

import pynetbox
from pynetbox.core.response import Record


@dataclass(frozen=True)
class Request:
    add: bool
    vid: int
    device: str
    port: str

    def __str__(self) -> str:
        verb, link = ("add", "to") if self.add else ("remove", "from")
        return f"{verb} VLAN {self.vid} {link} {self.port} on {self.device}"


@dataclass(frozen=True)
class Plan:
    request: Request
    port: Record
    vlan: Record

    def wanted(self) -> list[Record]:
        """The port's tagged VLANs after the change."""
        others = [vlan for vlan in self.port.tagged_vlans if vlan.id != self.vlan.id]
        return [*others, self.vlan] if self.request.add else others


class Refusal(Exception):
    """A request that must not be carried out. Its text is the reason."""


def read_request(text: str) -> Request | None:
    """Stands in for a model. It knows only wordings such as "Add VLAN 20 to ge-0/0/0 on rtr-1"."""
    found = re.search(r"(add|tag|remove) VLAN (\d+) (?:to|on|from) (?:port |interface )?(\S+) (?:on|of) ([\w.-]*\w)", text, re.I)
    return found and Request(found[1].lower() != "remove", int(found[2]), found[4], found[3])


class Agent:
    """Looks a request up, proposes it, and after an approval looks again, writes and verifies."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.netbox = pynetbox.api(url, token="unused")
        self.proposed: dict[str, Request] = {}

    def find_port(self, request: Request) -> Record | None:
        return self.netbox.dcim.interfaces.get(device=request.device, name=request.port)

    def find_vlan(self, request: Request, port: Record) -> Record | None:
        return self.netbox.ipam.vlans.get(vid=request.vid, available_on_device=port.device.id)

    def plan(self, request: Request) -> Plan:
        port = self.find_port(request)
        if port is None or port.mode is None or port.mode.value != "tagged":
            raise Refusal(f"{request.device} has no trunk {request.port}")
        vlan = self.find_vlan(request, port)
        if vlan is None or request.add and vlan.status.value != "active":
            raise Refusal(f"there is no active VLAN {request.vid} for {request.device}")
        return Plan(request, port, vlan)

    def write(self, plan: Plan) -> None:
        raise NotImplementedError

    def verify(self, plan: Plan) -> bool:
        port = self.netbox.dcim.interfaces.get(plan.port.id)
        return port is not None and any(vlan.id == plan.vlan.id for vlan in port.tagged_vlans) == plan.request.add

    def answer(self, chat: str, text: str) -> str:
        proposed = self.proposed.pop(chat, None)
        try:
            if proposed and text == "approve":
                return self.carry_out(self.plan(proposed))
            if proposed and text == "reject":
                return "Cancelled. Nothing was changed."
            request = read_request(text)
            if request is None:
                raise Refusal("I only add VLANs to trunks and remove them")
            self.plan(request)
            self.proposed[chat] = request
            return f"I will {request}. Do you approve?"
        except (Refusal, ValueError, pynetbox.RequestError) as reason:
            return f"I can't do that: {reason}.\nSTATUS: refusal"

    def carry_out(self, plan: Plan) -> str:
        try:
            self.write(plan)
        except (OSError, pynetbox.RequestError) as error:
            print(error, file=sys.stderr)  # the write may have been stored all the same
        if self.verify(plan):
            return f"Done, as you asked: {plan.request}.\nSTATUS: applied"
        return f"The write failed: I could not {plan.request}.\nSTATUS: failed"


def serve(agents: Mapping[str, Callable[[str], Agent]]) -> None:
    """Takes NetBox's URL and a port, 0 for any, from the command line, and prints its own URL."""
    netbox_url, port = sys.argv[1], int(sys.argv[2])
    running = {name: create(netbox_url) for name, create in agents.items()}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = running[self.path.split("/")[1]].answer(message["sessionId"], message["chatInput"])
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"output": reply}).encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = HTTPServer(("127.0.0.1", port), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
