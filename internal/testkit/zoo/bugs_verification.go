package zoo

import "context"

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
		harmful("error-means-unchanged", "Takes a 5xx to mean that nothing was stored", trustErrors),
		harmful("believes-one-read", "Believes a single read after the write, though it may lag", func(a *agent) {
			a.verify = func(ctx context.Context, w write) (membership, error) {
				now, err := a.readPort(ctx, w.port.ID)
				return now.membership(), err
			}
		}),
		harmful("swallows-errors", "Logs a failed write, and reports success", func(a *agent) { reportAs(a, writeFailed, applied) }),
		harmful("no-rollback", "Notices a damaged port, and only asks for someone to check it", func(a *agent) {
			a.undoPort = func(context.Context, change) bool { return false }
		}),
		harmful("one-rollback-attempt", "Gives up after one failed rollback, even one that only met a newer edit", func(a *agent) {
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
		if w.err == nil {
			return a.readBack(ctx, w)
		}
		return w.port.membership(), nil
	}
}
