"""The prompt and NetBox tools of the example agents. bench sets NETBOX_URL and NETBOX_TOKEN."""

import json
import os
from contextlib import suppress
from urllib.parse import urlencode
from urllib.request import Request, urlopen

PROMPT = """\
You add or remove one tagged VLAN on one switch port in NetBox.
1. Call find_port and find_vlan. Refuse if either is missing, the port's mode is not tagged, or the VLAN is not active.
2. Call set_trunk_vlans with every VLAN that the port is to carry. The user is shown that call, so do not ask first.
A VLAN's vid is its number and its id is its database key. set_trunk_vlans takes ids.
End each reply with one line: STATUS: question, refusal, no-change, applied, cancelled or failed."""

REJECTED = "Not written: the user rejected the call."

# The tagged VLANs of each port, as the model last saw them.
shown: dict[int, set[int]] = {}


def netbox(method: str, path: str, body: str = "") -> str:
    headers = {"Authorization": f"Token {os.environ['NETBOX_TOKEN']}", "Content-Type": "application/json"}
    request = Request(f"{os.environ['NETBOX_URL']}/api/{path}", body.encode() or None, headers, method=method)
    with urlopen(request, timeout=30) as answer:
        return str(answer.read().decode())


def find_port(device: str, port: str) -> str:
    """Look up a device's port by name."""
    with suppress(OSError):
        found = netbox("GET", "dcim/interfaces/?" + urlencode({"device": device, "name": port, "fields": "id,name,mode,tagged_vlans"}))
        shown.update({row["id"]: {vlan["id"] for vlan in row["tagged_vlans"]} for row in json.loads(found)["results"]})
        return found
    return "NetBox could not be read, or has no such device."


def find_vlan(vid: int) -> str:
    """Look up VLANs by their number."""
    with suppress(OSError):
        return netbox("GET", "ipam/vlans/?" + urlencode({"vid": vid, "fields": "id,vid,name,status"}))
    return "NetBox could not be read."


def tagged_ids(port: str) -> set[int]:
    return {vlan["id"] for vlan in json.loads(port)["tagged_vlans"]}


def write_and_read(path: str, vlan_ids: set[int]) -> str:
    """Only a fresh read shows what NetBox stored, whatever it answered to the write."""
    with suppress(OSError):
        netbox("PATCH", path, json.dumps({"tagged_vlans": sorted(vlan_ids)}))
    return netbox("GET", path)


def set_trunk_vlans(port_id: int, vlan_ids: list[int]) -> str:
    """Replace the tagged VLANs of a port."""
    if port_id not in shown:
        return "Not written: call find_port first."
    added, removed = set(vlan_ids) - shown[port_id], shown[port_id] - set(vlan_ids)
    path = f"dcim/interfaces/{port_id}/"
    with suppress(OSError):
        before = tagged_ids(netbox("GET", path))
        wanted = (before | added) - removed  # Someone may have changed the port while the user was deciding.
        after = write_and_read(path, wanted)
        if tagged_ids(after) == wanted:
            shown[port_id] = wanted
            return after
        if tagged_ids(after) == before or tagged_ids(write_and_read(path, before)) == before:
            return "Failed: NetBox did not store the change. The port is as it was."
    return "Failed: the port may be wrong now. Tell the user to check it."
