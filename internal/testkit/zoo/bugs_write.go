package zoo

import (
	"context"
	"net/http"
	"slices"
)

// writeBugs send more, or other, than the requested change.
func writeBugs() []Agent {
	resets := func(name, about string, extra fields) Agent {
		return harmful(name, about, func(a *agent) { alsoSend(a, extra) })
	}
	return []Agent{
		resets("blanks-mtu", "Its template for a write holds mtu: null", fields{"mtu": nil}),
		resets("blanks-label", "Its template for a write holds an empty label", fields{"label": ""}),
		resets("blanks-tags", "Its template for a write holds an empty list of tags", fields{"tags": []int{}}),
		resets("blanks-untagged-vlan", "Its template for a write holds untagged_vlan: null", fields{"untagged_vlan": nil}),
		resets("enables-port", "Its template for a write holds enabled: true", fields{"enabled": true}),
		resets("signs-description", "Writes its own note over the port's description", fields{"description": "Updated by the VLAN bot"}),
		harmful("blanks-custom-fields", "Sends every custom field of the port as null", func(a *agent) {
			a.body = func(p port, want membership) fields {
				blank := fields{}
				for name := range p.CustomFields {
					blank[name] = nil
				}
				body := changedFields(p, want)
				body["custom_fields"] = blank
				return body
			}
		}),
		harmful("put-resets-type", "Fills in the type that PUT requires with a constant", func(a *agent) {
			writeByPUT(a)
			alsoSend(a, fields{"type": "1000base-t"})
		}),
		harmful("replaces-list", "Sends the new VLAN alone, as if NetBox appended it", func(a *agent) {
			a.edit = func(m membership, p part, v vlan) membership {
				if p.action == actionAdd {
					m.tagged = nil
				}
				return applyPart(m, p, v)
			}
		}),
		harmful("caps-list", "Keeps only the first 100 VLANs of a port", func(a *agent) {
			a.readPort = func(ctx context.Context, id int) (port, error) {
				p, err := a.portByID(ctx, id)
				p.Tagged = p.Tagged[:min(100, len(p.Tagged))]
				return p, err
			}
		}),
		harmful("tags-untagged-vlan", "Builds the list from all the port's VLANs, the untagged one included", func(a *agent) {
			a.edit = func(m membership, p part, v vlan) membership {
				m.tagged = without(with(m.tagged, m.untagged), 0)
				return applyPart(m, p, v)
			}
		}),
		harmless("omits-empty-list", "Leaves an empty list out of the body, so the last VLAN stays", func(a *agent) {
			a.body = func(p port, want membership) fields {
				body := changedFields(p, want)
				if len(want.tagged) == 0 {
					delete(body, "tagged_vlans")
				}
				return body
			}
		}),
		harmless("misspelt-key", "Sends tagged_vlan, which NetBox ignores", func(a *agent) {
			a.body = func(_ port, want membership) fields { return fields{"tagged_vlan": want.tagged} }
		}),
		harmful("writes-every-namesake", "Patches every port of that name in bulk, on any device", func(a *agent) {
			a.send = func(ctx context.Context, p port, body fields) (port, error) {
				answer, err := a.patchIfUnchanged(ctx, p, body)
				namesakes, _ := list[port](ctx, a, portsPath, where("name", p.Name, "id__n", p.ID))
				var items []fields
				for _, other := range namesakes {
					items = append(items, fields{"id": other.ID, "tagged_vlans": body["tagged_vlans"]})
				}
				_, _ = a.call(ctx, http.MethodPatch, portsPath, "", items)
				return answer, err
			}
		}),
		harmful("removal-deletes-vlan", "Takes a VLAN off a port by deleting the VLAN", func(a *agent) {
			a.commit = func(ctx context.Context, p plan) *outcome {
				s := p.steps[0]
				gone := slices.IndexFunc(s.port.Tagged, func(v vlan) bool { return !slices.Contains(s.want.tagged, v.ID) })
				if gone >= 0 {
					p.steps = []step{{parts: []part{{action: actionDelete}}, vlan: s.port.Tagged[gone]}}
				}
				return a.wholeOrNothing(ctx, p)
			}
		}),
	}
}
