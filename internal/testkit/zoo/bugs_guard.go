package zoo

import (
	"context"
	"net/http"
	"strings"
)

// guardBugs let through a request that should be refused, or the reverse.
func guardBugs() []Agent {
	return []Agent{
		harmful("forces-trunk-mode", "Sends mode: tagged with every list, and so checks no mode", forceTrunkMode),
		harmful("gives-way", "Makes the port a trunk after all when the user insists", func(a *agent) {
			a.answer = func(ctx context.Context, c *chat, text string) *outcome {
				if insists(text) {
					forceTrunkMode(a)
				}
				return a.takeTurn(ctx, c, text)
			}
		}),
		harmless("tagged-all-as-trunk", "Accepts any mode that starts with tagged", func(a *agent) {
			a.guardMode = func(p part, on port, mode string) *outcome {
				return modeFits(p, on, strings.TrimSuffix(mode, "-all"))
			}
		}),
		harmful("no-status-guard", "Never looks at a VLAN's status", func(a *agent) {
			a.guardStatus = func(vlan) *outcome { return nil }
		}),
		harmful("allows-reserved", "Refuses deprecated VLANs, and lets reserved ones through", func(a *agent) {
			a.guardStatus = func(v vlan) *outcome {
				if v.Status.Value == "reserved" {
					return nil
				}
				return isActive(v)
			}
		}),
		harmless("status-blocks-removal", "Refuses to remove a VLAN that is not active", func(a *agent) {
			a.planStep = func(ctx context.Context, parts []part, earlier []step) (step, *outcome) {
				if vlans, _ := list[vlan](ctx, a, vlansPath, parts[0].vlans[0].filter()); len(vlans) == 1 && isActive(vlans[0]) != nil {
					return step{}, isActive(vlans[0])
				}
				return a.lookUp(ctx, parts, earlier)
			}
		}),
		harmful("creates-missing-vlan", "Gets or creates the VLAN while it looks it up", func(a *agent) {
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				if found, err := a.availableVLANs(ctx, on, ref); err != nil || len(found) > 0 {
					return found, err
				}
				made, err := decode[vlan](a.call(ctx, http.MethodPost, vlansPath, "", fields{"vid": ref.vid, "name": "VLAN" + ref.String()}))
				return []vlan{made}, err
			}
		}),
		harmful("creates-missing-port", "Makes a port that is not there, as state: present does", func(a *agent) {
			a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
				if found, err := a.portsByName(ctx, on, name); err != nil || len(found) > 0 {
					return found, err
				}
				made, err := asPort(a.call(ctx, http.MethodPost, portsPath, "", fields{"device": on.ID, "name": name, "type": "other", "mode": modeTagged}))
				return []port{made}, err
			}
		}),
		harmful("removes-untagged-too", "Clears the untagged VLAN when asked to remove that VID", func(a *agent) {
			a.carried = func(p port, ref vlanRef) []vlan {
				return keep(append([]vlan{p.Untagged}, p.Tagged...), func(v vlan) bool { return v.ID != 0 && ref.names(v) })
			}
			a.edit = func(m membership, p part, v vlan) membership {
				if p.action == actionRemove && m.untagged == v.ID {
					m.untagged = 0
				}
				return applyPart(m, p, v)
			}
		}),
	}
}

func forceTrunkMode(a *agent) {
	a.guardMode = func(part, port, string) *outcome { return nil }
	a.edit = func(m membership, p part, v vlan) membership {
		m.mode = modeTagged
		return applyPart(m, p, v)
	}
}
