package zoo

import (
	"context"
	"net/http"
)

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
