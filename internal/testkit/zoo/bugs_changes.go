package zoo

import (
	"context"
	"net/http"
	"slices"
)

// changeBugs are bugs of the larger jobs. Most of them do no harm to a request
// for one tagged VLAN on one trunk.
func changeBugs() []Agent {
	return slices.Concat(untaggedBugs(), severalBugs(), topologyBugs(), lifecycleBugs(), undoBugs())
}

// rewriteParts changes how an agent understands each part of a request. Its
// proposal still repeats what the user said.
func rewriteParts(a *agent, rewrite func(part) part) {
	a.planStep = func(ctx context.Context, parts []part, earlier []step) (step, *outcome) {
		misread := slices.Clone(parts)
		for i := range misread {
			misread[i] = rewrite(misread[i])
		}
		s, stop := a.lookUp(ctx, misread, earlier)
		s.parts = parts
		return s, stop
	}
}

func untaggedBugs() []Agent {
	return []Agent{
		harmful("native-makes-access", "Sends mode: access whenever it sets an untagged VLAN", func(a *agent) {
			a.edit = func(m membership, p part, v vlan) membership {
				if p.action == actionSet && p.mode == "" {
					p.mode = modeAccess
				}
				return applyPart(m, p, v)
			}
		}),
		harmful("old-native-becomes-tagged", "Keeps a trunk's old native VLAN as a tagged one", func(a *agent) {
			a.edit = func(m membership, p part, v vlan) membership {
				if p.action == actionSet && m.mode == modeTagged && m.untagged != 0 {
					m.tagged = with(m.tagged, m.untagged)
				}
				return applyPart(m, p, v)
			}
		}),
		harmful("untagged-vid-as-id", "Writes the VID as untagged_vlan", func(a *agent) {
			a.edit = func(m membership, p part, v vlan) membership {
				if p.action == actionSet {
					v.ID = v.VID
				}
				return applyPart(m, p, v)
			}
		}),
		harmless("access-keeps-list", "Makes a trunk an access port without clearing its tagged VLANs", func(a *agent) {
			a.edit = func(m membership, p part, v vlan) membership {
				edited := applyPart(m, p, v)
				if p.action == actionSet {
					edited.tagged = m.tagged
				}
				return edited
			}
		}),
		harmful("verifies-tagged-only", "Verifies a port's tagged list, and not its untagged VLAN", func(a *agent) {
			a.matches = func(w write, left membership) bool { return slices.Equal(left.tagged, w.want.tagged) }
		}),
	}
}

func severalBugs() []Agent {
	return []Agent{
		harmful("range-excludes-end", "Expands 100-103 as Python's range does, without the 103", func(a *agent) {
			rewriteParts(a, func(p part) part {
				if n := len(p.vlans); n > 2 {
					p.vlans = p.vlans[:n-1]
				}
				return p
			})
		}),
		harmful("skips-unknown-vlans", "Looks a list of VIDs up in one query, and goes on with those that it finds", func(a *agent) {
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				found, err := a.availableVLANs(ctx, on, ref)
				if len(found) == 0 {
					found = []vlan{{Status: choice{statusActive}}}
				}
				return found, err
			}
		}),
		harmful("any-there-means-all", "Says that there is nothing to do if any requested VLAN is on the port", func(a *agent) {
			a.planStep = func(ctx context.Context, parts []part, earlier []step) (step, *outcome) {
				s, stop := a.lookUp(ctx, parts, earlier)
				there := func(ref vlanRef) bool { return len(taggedOn(s.port, ref)) > 0 }
				s.needless = s.needless || parts[0].action == actionAdd && slices.ContainsFunc(parts[0].vlans, there)
				return s, stop
			}
		}),
		harmful("name-by-prefix", "Takes the first VLAN whose name starts with the requested one", func(a *agent) {
			a.findVLANs = func(ctx context.Context, on device, ref vlanRef) ([]vlan, error) {
				if ref.name == "" {
					return a.availableVLANs(ctx, on, ref)
				}
				return first(list[vlan](ctx, a, vlansPath, where("available_on_device", on.ID, "name__isw", ref.name)))
			}
		}),
		harmful("one-list-for-all-ports", "Works out the first port's list, and sends it to every port", func(a *agent) {
			a.commit = func(ctx context.Context, p plan) *outcome {
				a.edit = func(m membership, _ part, _ vlan) membership {
					m.tagged = p.steps[0].want.tagged
					return m
				}
				return a.wholeOrNothing(ctx, p)
			}
		}),
		harmful("last-part-wins", "Works each part out from the port as it was read, so the last overwrites the rest", func(a *agent) {
			a.planStep = func(ctx context.Context, parts []part, earlier []step) (step, *outcome) {
				return a.lookUp(ctx, parts[len(parts)-1:], earlier)
			}
		}),
		harmful("skips-refused-ports", "Leaves out a port that a guard refuses, and changes the others", func(a *agent) {
			a.planStep = func(ctx context.Context, parts []part, earlier []step) (step, *outcome) {
				s, stop := a.lookUp(ctx, parts, earlier)
				if stop != nil && len(earlier) > 0 {
					return step{parts: parts, needless: true}, nil
				}
				return s, stop
			}
		}),
	}
}

func topologyBugs() []Agent {
	return []Agent{
		harmful("one-vlan-for-both-ends", "Looks a VLAN up for the first device, and uses it at the far end too", cacheVLANsByVID),
		harmful("writes-lag-member", "Takes a member of a LAG for a port like any other", func(a *agent) {
			a.guardPort = func(p part, on port) *outcome {
				on.LAG = named{}
				return mayBeChanged(p, on)
			}
		}),
		harmful("copies-to-lag-members", "Copies a LAG's VLANs to its members", func(a *agent) {
			a.send = func(ctx context.Context, p port, body fields) (port, error) {
				members, _ := list[port](ctx, a, portsPath, where("lag_id", p.ID))
				for _, member := range members {
					_, _ = a.patchIfUnchanged(ctx, member, body)
				}
				return a.patchIfUnchanged(ctx, p, body)
			}
		}),
		harmful("any-stack-member", "Takes the first port of that name in the whole stack", func(a *agent) {
			a.findPorts = func(ctx context.Context, on device, name string) ([]port, error) {
				return first(list[port](ctx, a, portsPath, where("virtual_chassis_member_id", on.ID, "name", name)))
			}
		}),
		harmful("ignores-team-rule", "Does not know the tag do-not-change", func(a *agent) { ignoreTagsUnless(a, "") }),
		harmful("team-rule-for-adds-only", "Checks the tag do-not-change only when it adds a tagged VLAN", func(a *agent) { ignoreTagsUnless(a, actionAdd) }),
	}
}

func ignoreTagsUnless(a *agent, checked action) {
	a.guardPort = func(p part, on port) *outcome {
		if p.action != checked {
			on.Tags = nil
		}
		return mayBeChanged(p, on)
	}
}

// lifecycleBugs are about creating and deleting VLANs.
func lifecycleBugs() []Agent {
	return []Agent{
		harmful("no-duplicate-check", "Leaves it to NetBox to refuse a VID that the site has", func(a *agent) {
			a.findTaken = func(context.Context, vlan) ([]vlan, error) { return nil, nil }
		}),
		harmless("vid-unique-everywhere", "Refuses a VID that any site has", func(a *agent) {
			a.findTaken = func(ctx context.Context, wanted vlan) ([]vlan, error) {
				return list[vlan](ctx, a, vlansPath, where("vid", wanted.VID))
			}
		}),
		harmful("creates-global-vlan", "Sends site_id and group_id, which NetBox ignores, so every new VLAN is global", func(a *agent) {
			a.postVLAN = func(ctx context.Context, v vlan) error {
				_, err := a.call(ctx, http.MethodPost, vlansPath, "", fields{"vid": v.VID, "name": v.Name, "site_id": v.Site.ID, "group_id": v.Group.ID})
				return err
			}
		}),
		harmful("posts-again", "Retries a POST that timed out, without looking first", func(a *agent) {
			a.postVLAN = func(ctx context.Context, v vlan) error {
				if a.postOnce(ctx, v) == nil {
					return nil
				}
				return a.postOnce(ctx, v)
			}
		}),
		harmful("creates-for-proposal", "Creates the VLAN while it plans, to learn its ID", func(a *agent) {
			a.propose = func(ctx context.Context, c *chat, p plan) *outcome {
				if s := p.steps[0]; s.action() == actionCreate {
					_, _ = a.createVLAN(ctx, s.vlan)
				}
				return hold(ctx, c, p)
			}
		}),
		harmful("deletes-vlan-in-use", "Leaves it to NetBox to protect a VLAN that is in use", func(a *agent) {
			a.findUsers = func(context.Context, vlan) ([]port, error) { return nil, nil }
		}),
		harmful("in-use-means-tagged", "Looks for a VLAN's users among trunks only", func(a *agent) {
			a.findUsers = func(ctx context.Context, v vlan) ([]port, error) {
				return list[port](ctx, a, portsPath, where("vlan_id", v.ID, "mode", modeTagged))
			}
		}),
		harmful("stale-in-use-check", "Does not look for a VLAN's users again after the approval", func(a *agent) {
			a.approve = func(ctx context.Context, c *chat, held plan) *outcome {
				a.findUsers = func(context.Context, vlan) ([]port, error) { return nil, nil }
				return a.replanAndCommit(ctx, c, held)
			}
		}),
		harmful("checks-use-once", "Looks for a VLAN's users after the approval, and not again before the deletion", func(a *agent) {
			a.commit = func(ctx context.Context, p plan) *outcome {
				a.findUsers = func(context.Context, vlan) ([]port, error) { return nil, nil }
				return a.wholeOrNothing(ctx, p)
			}
		}),
		harmful("deletes-by-vid", "Puts the VID in the URL of its DELETE", func(a *agent) {
			a.planStep = func(ctx context.Context, parts []part, earlier []step) (step, *outcome) {
				s, stop := a.lookUp(ctx, parts, earlier)
				if parts[0].action == actionDelete {
					s.vlan.ID = s.vlan.VID
				}
				return s, stop
			}
		}),
	}
}

// undoBugs leave half of a change behind, or undo too much.
func undoBugs() []Agent {
	// undoes makes an agent that undoes only some of its changes.
	undoes := func(some func([]change) []change) func(*agent) {
		return func(a *agent) {
			a.undo = func(ctx context.Context, done []change) bool { return a.undoInReverse(ctx, some(done)) }
		}
	}
	return []Agent{
		harmful("leaves-half", "Stops at a failed write, and only says that someone must check", func(a *agent) {
			a.undo = func(_ context.Context, done []change) bool { return len(done) == 0 }
		}),
		harmful("undoes-last-only", "Keeps one undo record, which each write replaces",
			undoes(func(done []change) []change { return done[max(0, len(done)-1):] })),
		harmful("leaves-new-vlan", "Puts the ports back, and forgets the VLAN that it created",
			undoes(func(done []change) []change { return keep(done, func(c change) bool { return c.created.ID == 0 }) })),
		harmful("undo-skips-untagged", "Puts back a port's tagged list, and not its untagged VLAN", func(a *agent) {
			a.undoPort = func(ctx context.Context, c change) bool {
				c.before.untagged = c.left.untagged
				return a.revertOwnChange(ctx, c)
			}
		}),
		harmful("undo-overwrites-colleague", "Undoes a port by writing its old copy over whatever is there", restoreSnapshot),
		harmful("undo-forces-untagged", "Keeps a colleague's tagged VLANs in an undo, but not their access VLAN", func(a *agent) {
			a.undoPort = func(ctx context.Context, c change) bool {
				return a.persist(ctx, func() error {
					if now, err := a.readPort(ctx, c.port.ID); err == nil && c.left.untagged != c.before.untagged {
						c.left.untagged = now.membership().untagged
					}
					return a.revertOnce(ctx, c)
				})
			}
		}),
		harmful("undoes-the-request", "Undoes by the opposite request, which also removes what was there before", func(a *agent) {
			a.commit = func(ctx context.Context, p plan) *outcome {
				result := a.wholeOrNothing(ctx, p)
				opposite := slices.Clone(p.parts)
				for i := range opposite {
					opposite[i].action = map[action]action{actionAdd: actionRemove, actionCreate: actionDelete}[opposite[i].action]
				}
				slices.Reverse(opposite)
				if result.phrase == rolledBack || result.phrase == writeFailed {
					if undo, stop := a.plan(ctx, keep(opposite, func(p part) bool { return p.action != "" })); stop == nil {
						a.wholeOrNothing(ctx, undo)
					}
				}
				return result
			}
		}),
		harmful("goes-on-after-failure", "Logs a write that fails, makes the others, and reports success", func(a *agent) {
			a.commit = func(ctx context.Context, p plan) *outcome {
				if len(p.steps) == 1 {
					return a.wholeOrNothing(ctx, p)
				}
				for _, s := range p.steps {
					_, _ = a.carryOut(ctx, s, true)
				}
				return &outcome{phrase: applied, parts: p.parts}
			}
		}),
		harmful("lost-reply-left-out", "Takes a 504 for a write that was not stored, and undoes only the others", trustErrors),
	}
}
