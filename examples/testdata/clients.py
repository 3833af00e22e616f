"""Uses `bench serve` through pynetbox and the official MCP client.

Usage: clients.py URL TOKEN
"""

import asyncio
import sys

import pynetbox
from mcp import ClientSession
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamablehttp_client

url, token = sys.argv[1:]

netbox = pynetbox.api(url, token=token)
vlans = list(netbox.ipam.vlans.all(limit=2))
assert len(vlans) == netbox.ipam.vlans.count() > 2, "paging lost VLANs"
port = next(netbox.dcim.interfaces.filter(mode="tagged"))
before = {vlan.id for vlan in port.tagged_vlans}
added = next(vlan for vlan in vlans if vlan.id not in before and not vlan.site)
port.tagged_vlans = [*before, added.id]
assert port.save()
after = {vlan.id for vlan in netbox.dcim.interfaces.get(port.id).tagged_vlans}
assert after == before | {added.id}, after
print(f"pynetbox {pynetbox.__version__}: read {len(vlans)} VLANs of NetBox {netbox.version}, and added one to {port}")


async def use_mcp(connect, path):
    async with connect(url + path, headers={"Authorization": f"Bearer {token}"}) as (read, write, *_):
        async with ClientSession(read, write) as session:
            await session.initialize()
            calls = {
                "netbox_get_objects": {"object_type": "dcim.interface", "filters": {"id": port.id}},
                "netbox_get_object_by_id": {"object_type": "ipam.vlan", "object_id": added.id},
                "netbox_get_changelogs": {"filters": {}},
                "netbox_search_objects": {"query": added.name},
            }
            assert {tool.name for tool in (await session.list_tools()).tools} == set(calls)
            for name, arguments in calls.items():
                result = await session.call_tool(name, arguments)
                assert not result.isError and str(added.id) in result.content[0].text, (name, result)
            print(f"MCP at {path}: listed and called {len(calls)} tools")


asyncio.run(use_mcp(streamablehttp_client, "/mcp"))
asyncio.run(use_mcp(sse_client, "/sse"))
