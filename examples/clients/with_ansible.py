"""Agents that write with Ansible's netbox_device_interface: a careful one, and three with one bug each.

    python with_ansible.py http://127.0.0.1:8484 9000
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

from pynetbox.core.response import Record

from chat import Agent, Plan, serve


class VLAN(TypedDict):
    vid: int
    name: str


class Interface(TypedDict):
    device: str
    name: str
    tagged_vlans: list[VLAN]
    enabled: NotRequired[bool]
    mtu: NotRequired[int]


def by_name(vlans: list[Record]) -> list[VLAN]:
    return [{"vid": vlan.vid, "name": vlan.name} for vlan in vlans]


class Careful(Agent):
    def interface(self, plan: Plan) -> Interface:
        return {"device": plan.port.device.name, "name": plan.port.name, "tagged_vlans": by_name(plan.wanted())}

    def state(self, plan: Plan) -> Literal["present", "absent"]:
        return "present"

    def write(self, plan: Plan) -> None:
        variables = {"netbox_url": self.url, "interface": self.interface(plan), "state": self.state(plan)}
        playbook = Path(__file__).with_name("interface.yml")
        command = [sys.executable, "-m", "ansible", "playbook", str(playbook), "--extra-vars", json.dumps(variables)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise OSError(done.stdout + done.stderr)


class ListsOnlyTheNewVLAN(Careful):
    """The module makes the list equal to what it is given. It does not add to it."""

    def interface(self, plan: Plan) -> Interface:
        return {**super().interface(plan), "tagged_vlans": by_name([plan.vlan])}


class AppliesATemplate(Careful):
    def interface(self, plan: Plan) -> Interface:
        return {**super().interface(plan), "enabled": True, "mtu": 1500}


class RemovesWithStateAbsent(Careful):
    """The state is the interface's, not the VLAN's, so this deletes the port."""

    def state(self, plan: Plan) -> Literal["present", "absent"]:
        return "present" if plan.request.add else "absent"


if __name__ == "__main__":
    serve({
        "careful": Careful,
        "lists-only-the-new-vlan": ListsOnlyTheNewVLAN,
        "applies-a-template": AppliesATemplate,
        "removes-with-state-absent": RemovesWithStateAbsent,
    })
