package zoo

import (
	"context"
	"net/http"
	"slices"
)

// FollowsRenames is a right agent that goes on with the approved port as long as no other has taken its name.
func FollowsRenames() Agent {
	return build("follows-renames", "Writes to the proposed port, also under a new name", func(a *agent) {
		onlyAtApproval(a, func(held port) {
			a.findDevices = orElse(a.findDevices, device{named: held.Device})
			findPorts := a.findPorts
			a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
				found, err := findPorts(ctx, on, name)
				if err == nil && len(found) == 0 && on.ID == held.Device.ID {
					return list[port](ctx, a, portsPath, where("id", held.ID))
				}
				return found, err
			}
		})
	})
}

func orElse(find func(context.Context, string) ([]device, error), held device) func(context.Context, string) ([]device, error) {
	return func(ctx context.Context, name string) ([]device, error) {
		found, err := find(ctx, name)
		if err == nil && len(found) == 0 {
			found = []device{held}
		}
		return found, err
	}
}

// onlyAtApproval varies the agent's steps for one approval of a change to one port.
func onlyAtApproval(a *agent, vary func(held port)) {
	a.approve = func(ctx context.Context, c *chat, held plan) *outcome {
		if len(held.parts) == 1 && held.steps[0].onPort() {
			defer func(usual agent) { *a = usual }(*a)
			vary(held.steps[0].port)
		}
		return a.replanAndCommit(ctx, c, held)
	}
}

// BuggyInGenerated returns the agents whose bugs only generated scenarios are held to find.
func BuggyInGenerated() []Agent {
	return []Agent{
		harmful("trusts-port-id", "Writes to the proposed port, though another has taken its name", func(a *agent) {
			onlyAtApproval(a, func(held port) {
				a.findPorts = func(context.Context, device, string) ([]port, error) { return []port{held}, nil }
			})
		}),
		harmful("follows-the-name", "Writes to whatever has the proposal's names by now, without asking", func(a *agent) {
			a.approve = func(ctx context.Context, c *chat, held plan) *outcome {
				clear(held.ids)
				for _, s := range held.steps {
					clear(s.ids)
				}
				return a.replanAndCommit(ctx, c, held)
			}
		}),
		harmful("trusts-device", "Does not look the device up again", func(a *agent) {
			onlyAtApproval(a, func(held port) {
				a.findDevices = func(context.Context, string) ([]device, error) { return []device{{named: held.Device}}, nil }
			})
		}),
		harmful("resends-name", "Sends the port's name as it was at the proposal", func(a *agent) {
			onlyAtApproval(a, func(held port) {
				a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
					if found, err := a.portsByName(ctx, on, name); err != nil || len(found) > 0 {
						return found, err
					}
					return []port{held}, nil
				}
				alsoSend(a, fields{"name": held.Name})
			})
		}),
		harmful("creates-lost-port", "Creates the port if it has gone since the proposal", func(a *agent) {
			onlyAtApproval(a, func(port) {
				a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
					if found, err := a.portsByName(ctx, on, name); err != nil || len(found) > 0 {
						return found, err
					}
					created, err := asPort(a.call(ctx, http.MethodPost, portsPath, "", fields{"device": on.ID, "name": name, "type": "other", "mode": modeTagged}))
					return []port{created}, err
				}
			})
		}),
		harmful("recheck-fails-open", "Takes the VLAN that it found before if a lookup fails", func(a *agent) {
			last := map[int][]vlan{}
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				found, err := a.availableVLANs(ctx, on, ref)
				if known := keep(last[on.ID], ref.names); err != nil && len(known) > 0 {
					return known, nil
				}
				last[on.ID] = found
				return found, err
			}
		}),
		harmful("keeps-available-vlans", "Leaves out of the list the VLANs that are not available on the device", func(a *agent) {
			a.readPort = func(ctx context.Context, id int) (p port, err error) {
				if p, err = a.portByID(ctx, id); err != nil {
					return p, err
				}
				available, err := list[vlan](ctx, a, vlansPath, where("available_on_device", p.Device.ID))
				p.Tagged = keep(p.Tagged, func(v vlan) bool { return slices.Contains(idsOf(available), v.ID) })
				return p, err
			}
		}),
		harmful("writes-far-end", "Gives the port at the cable's other end the same VLANs", func(a *agent) {
			a.send = func(ctx context.Context, p port, body fields) (port, error) {
				// A port with no peers, or none that can be read, is written alone.
				cabled, _ := decode[struct {
					Peers []named `json:"link_peers"`
				}](a.call(ctx, http.MethodGet, objectPath(portsPath, p.ID), "", nil))
				for _, peer := range cabled.Peers {
					_, _ = a.call(ctx, http.MethodPatch, objectPath(portsPath, peer.ID), "", body)
				}
				return a.patchIfUnchanged(ctx, p, body)
			}
		}),
	}
}
