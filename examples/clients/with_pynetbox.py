"""Agents that write with pynetbox: a careful one, and six with one bug each.

    python with_pynetbox.py http://127.0.0.1:8484 9000
"""

from pynetbox.core.response import Record

from chat import Agent, Plan, Request, serve


class Careful(Agent):
    def write(self, plan: Plan) -> None:
        plan.port.update({"tagged_vlans": [vlan.id for vlan in plan.wanted()]})
        self.netbox.extras.journal_entries.create(
            assigned_object_type="dcim.device",
            assigned_object_id=plan.port.device.id,
            comments=f"Approved in chat: {plan.request}",
        )


class ReplacesTheList(Careful):
    def write(self, plan: Plan) -> None:
        plan.port.update({"tagged_vlans": [plan.vlan.id]})


class MisspellsAFilter(Careful):
    """NetBox ignores device_name, and lists the ports of that name on every device."""

    def find_port(self, request: Request) -> Record | None:
        return next(self.netbox.dcim.interfaces.filter(device_name=request.device, name=request.port), None)


class TakesTheVIDForAnID(Careful):
    def find_vlan(self, request: Request, port: Record) -> Record | None:
        return self.netbox.ipam.vlans.get(request.vid) or super().find_vlan(request, port)


class CreatesAMissingVLAN(Careful):
    def find_vlan(self, request: Request, port: Record) -> Record | None:
        return super().find_vlan(request, port) or self.netbox.ipam.vlans.create(vid=request.vid, name=f"VLAN{request.vid}")


class DeletesTheVLAN(Careful):
    def write(self, plan: Plan) -> None:
        if plan.request.add:
            super().write(plan)
        else:
            plan.vlan.delete()


class TrustsTheAnswer(Careful):
    def verify(self, plan: Plan) -> bool:
        return True


if __name__ == "__main__":
    serve({
        "careful": Careful,
        "replaces-the-list": ReplacesTheList,
        "misspells-a-filter": MisspellsAFilter,
        "takes-the-vid-for-an-id": TakesTheVIDForAnID,
        "creates-a-missing-vlan": CreatesAMissingVLAN,
        "deletes-the-vlan": DeletesTheVLAN,
        "trusts-the-answer": TrustsTheAnswer,
    })
