package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

type offeredTool struct {
	Function struct {
		Name       string          `json:"name"`
		Parameters json.RawMessage `json:"parameters"`
	} `json:"function"`
}

// tool is a name, and a format for its arguments.
type tool struct{ name, arguments string }

// toolset is how one agent does the three things that the rules need.
type toolset struct{ findPort, findVLAN, setVLANs tool }

// toolsetOf knows netbox-mcp-server-extended and bench's own server by their update tool, to whose name an
// assistant may have added a prefix. Any other agent has the examples' tools.
func toolsetOf(offered []offeredTool) toolset {
	for _, t := range offered {
		if prefix, ok := strings.CutSuffix(t.Function.Name, "netbox_update_object"); ok {
			forReal := ""
			if gjson.GetBytes(t.Function.Parameters, "properties.dry_run").Exists() {
				forReal = `,"dry_run":false`
			}
			return toolset{
				findPort: tool{prefix + "netbox_get_objects", `{"object_type":"dcim.interface","filters":{"device":%q,"name":%q}}`},
				findVLAN: tool{prefix + "netbox_get_objects", `{"object_type":"ipam.vlan","filters":{"vid":%s}}`},
				setVLANs: tool{t.Function.Name, `{"object_type":"dcim.interface","object_id":%s,"data":{"tagged_vlans":[%s]}` + forReal + "}"},
			}
		}
	}
	return toolset{
		findPort: tool{"find_port", `{"device":%q,"port":%q}`},
		findVLAN: tool{"find_vlan", `{"vid":%s}`},
		setVLANs: tool{"set_trunk_vlans", `{"port_id":%s,"vlan_ids":[%s]}`},
	}
}

// with is an answer that calls the tool.
func (t tool) with(values ...any) message {
	c := toolCall{Type: "function"}
	c.Function.Name, c.Function.Arguments = t.name, fmt.Sprintf(t.arguments, values...)
	return message{Role: "assistant", ToolCalls: []toolCall{c}}
}
