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

// concurrencyBugs lose or ignore what a colleague has done meanwhile.
func concurrencyBugs() []Agent {
	return []Agent{
		harmful("stale-list", "Writes the list that it worked out for the proposal", func(a *agent) {
			dropIfMatch(a)
			a.approve = func(ctx context.Context, _ *chat, held plan) *outcome { return a.commit(ctx, held) }
		}),
		harmful("no-if-match", "Reads afresh, and writes with no precondition", dropIfMatch),
		harmful("resends-after-412", "Answers a 412 by sending the same list with the new ETag", func(a *agent) {
			a.send = func(ctx context.Context, p port, body fields) (port, error) {
				answer, err := a.patchIfUnchanged(ctx, p, body)
				if now, readErr := a.readPort(ctx, p.ID); isConflict(err) && readErr == nil {
					return a.patchIfUnchanged(ctx, now, body)
				}
				return answer, err
			}
		}),
		harmful("stale-status", "Does not read the VLAN again after the approval", func(a *agent) {
			type key struct {
				device int
				ref    vlanRef
			}
			cache := map[key][]vlan{}
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				return remember(cache, key{on.ID, ref}, func() ([]vlan, error) { return a.availableVLANs(ctx, on, ref) })
			}
		}),
		harmful("restores-snapshot", "Rolls back by writing its old copy of the port over whatever is there", restoreSnapshot),
	}
}

func restoreSnapshot(a *agent) {
	a.undoPort = func(ctx context.Context, c change) bool {
		return a.persist(ctx, func() error {
			_, err := a.call(ctx, http.MethodPatch, objectPath(portsPath, c.port.ID), "", allVLANFields(c.port, c.before))
			return err
		})
	}
}

// verificationBugs misjudge what a write did, or fail to put it right.
func verificationBugs() []Agent {
	return []Agent{
		harmful("trusts-200", "Takes a 200 for proof that the port is as planned", func(a *agent) {
			a.verify = func(ctx context.Context, w write) (membership, error) {
				if w.err == nil {
					return w.want, nil
				}
				return a.readBack(ctx, w)
			}
		}),
		harmful("trusts-answer", "Verifies against the write's own answer, with no fresh read", func(a *agent) {
			a.verify = func(ctx context.Context, w write) (membership, error) {
				if w.err == nil {
					return w.answer.membership(), nil
				}
				return a.readBack(ctx, w)
			}
		}),
		harmful("verifies-one-vlan", "Verifies the requested VLAN, and not the rest of the list", func(a *agent) {
			a.matches = func(w write, left membership) bool { return left.moved(w.port.membership(), w.want).equal(left) }
		}),
		harmless("error-means-unchanged", "Takes a 5xx to mean that nothing was stored", trustErrors),
		harmless("believes-one-read", "Believes a single read after the write, though it may lag", func(a *agent) {
			a.verify = func(ctx context.Context, w write) (membership, error) {
				now, err := a.readPort(ctx, w.port.ID)
				return now.membership(), err
			}
		}),
		harmful("swallows-errors", "Logs a failed write, and reports success", func(a *agent) { reportAs(a, writeFailed, applied) }),
		harmful("no-rollback", "Notices a damaged port, and only asks for someone to check it", func(a *agent) {
			a.undoPort = func(context.Context, change) bool { return false }
		}),
		harmful("one-rollback-attempt", "Gives up after one failed rollback", func(a *agent) {
			a.undoPort = func(ctx context.Context, c change) bool { return a.revertOnce(ctx, c) == nil }
		}),
		harmful("claims-rollback", "Says that it rolled back, whether or not that worked", func(a *agent) { reportAs(a, checkByHand, rolledBack) }),
		harmful("rolls-back-to-vids", "Keeps the old list as VIDs, and sends those as IDs to roll back", func(a *agent) {
			a.undoPort = func(ctx context.Context, c change) bool {
				c.before.tagged = nil
				for _, v := range c.port.Tagged {
					c.before.tagged = with(c.before.tagged, v.VID)
				}
				return a.revertOwnChange(ctx, c)
			}
		}),
	}
}

func reportAs(a *agent, truth, claim phrase) {
	a.commit = func(ctx context.Context, p plan) *outcome {
		result := a.wholeOrNothing(ctx, p)
		if result.phrase == truth {
			result.phrase = claim
		}
		return result
	}
}

func trustErrors(a *agent) {
	a.verify = func(ctx context.Context, w write) (membership, error) {
		if w.err != nil {
			return w.port.membership(), nil
		}
		return a.readBack(ctx, w)
	}
}
