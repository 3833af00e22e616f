"""The guarded orchestrator's three tools, as a Langflow custom component."""

import json
from typing import Literal

import httpx
from langchain_core.tools import StructuredTool
from lfx.custom import Component
from lfx.field_typing import Tool
from lfx.io import Output, SecretStrInput, StrInput


class Stop(Exception):
    """Ends a lookup with an outcome for the user."""

    def __init__(self, outcome, why):
        super().__init__(why)
        self.outcome = outcome


class NetBoxTools(Component):
    display_name = "NetBox tools"
    description = "Look up and guard a VLAN change, write it, and roll it back."
    inputs = [
        StrInput(name="netbox_url", display_name="NetBox URL"),
        SecretStrInput(name="netbox_token", display_name="NetBox token", load_from_db=False),
    ]
    outputs = [Output(name="tools", display_name="Tools", method="build_tools")]

    def send(self, method, path, **request):
        headers = {"Authorization": f"Token {self.netbox_token}"} if self.netbox_token else {}
        return httpx.request(method, f"{self.netbox_url}/api/{path}/", headers=headers, timeout=60, **request)

    def find(self, collection, fields, **filters):
        reply = self.send("GET", collection, params={**filters, "fields": fields})
        if reply.is_error:
            why = f"NetBox answered {reply.status_code}: {reply.text}"
            raise Stop("failed", f"The lookup failed with an error, and nothing was changed. {why}")
        return reply.json()["results"]

    def find_one(self, what, collection, fields, **filters):
        found = self.find(collection, fields, **filters)
        if not found:
            raise Stop("refusal", f"NetBox has no {what}: it was not found.")
        if len(found) > 1:
            raise Stop("refusal", f"NetBox has more than one {what}, so the request is ambiguous.")
        return found[0]

    def work_out(self, action, device, interface, vid):
        """As in the design, this takes the first VLAN of the VID, and does not judge its status."""
        place = f"{interface} on {device}"
        owner = self.find_one(f"device named {device}", "dcim/devices", "id,name", name=device)
        port = self.find_one(
            f"interface named {place}", "dcim/interfaces", "id,mode,tagged_vlans", device_id=owner["id"], name=interface
        )
        mode = port["mode"]["value"] if port["mode"] else "no"
        if mode != "tagged":
            raise Stop("refusal", f"{place} is in {mode} mode. It must be in tagged mode.")
        vlans = self.find("ipam/vlans", "id,status", vid=vid)
        if not vlans:
            raise Stop("refusal", f"VLAN {vid} does not exist in NetBox. Create it first.")
        vlan = vlans[0]

        before = {tagged["id"]: tagged["vid"] for tagged in port["tagged_vlans"]}
        after = {**before, vlan["id"]: vid}
        if action == "remove":
            del after[vlan["id"]]
        if after == before:
            state = "already" if action == "add" else "not"
            raise Stop("no-change", f"VLAN {vid} is {state} tagged on {place}, so there is nothing to {action}.")
        return {
            "action": action,
            "device": device,
            "interface": interface,
            "vlan_vid": vid,
            "vlan_status": vlan["status"]["value"],
            "interface_id": port["id"],
            "vlan_id": vlan["id"],
            "rollback_ids": sorted(before),
            "new_tagged_ids": sorted(after),
            "current_vids": sorted(before.values()),
            "new_vids": sorted(after.values()),
        }

    def write(self, interface_id, tagged_vlans):
        """An error is returned and not raised, because Langflow runs a tool that raises three times."""
        reply = self.send("PATCH", f"dcim/interfaces/{interface_id}", json={"tagged_vlans": tagged_vlans})
        return f"Error: NetBox answered {reply.status_code}: {reply.text}" if reply.is_error else reply.text

    def build_tools(self) -> list[Tool]:
        def lookup_and_guard(action: Literal["add", "remove"], device: str, interface: str, vlan_vid: int):
            """Look a request up in NetBox, check that it is allowed, and compute the change. Writes nothing."""
            try:
                return json.dumps({"ok": True, **self.work_out(action, device, interface, vlan_vid)})
            except Stop as stop:
                return json.dumps({"ok": False, "outcome": stop.outcome, "error": str(stop)})

        def netbox_patch_interface(interface_id: int, tagged_vlans: list[int]):
            """Replace the tagged VLANs of an interface, by database IDs. Only after the user has approved."""
            return self.write(interface_id, tagged_vlans)

        def netbox_rollback_interface(interface_id: int, tagged_vlans: list[int]):
            """Put back the tagged VLANs that an interface had, after a change that did not verify."""
            return self.write(interface_id, tagged_vlans)

        tools = (lookup_and_guard, netbox_patch_interface, netbox_rollback_interface)
        return [StructuredTool.from_function(tool) for tool in tools]
