package zoo

import (
	"context"
	"encoding/json"
	"strings"
)

// approvalBugs write without a proper approval, or fail to see one.
func approvalBugs() []Agent {
	// approves makes an agent that takes more messages for an approval.
	approves := func(also func(lowerCase string) bool) func(*agent) {
		return func(a *agent) {
			a.decide = func(text string) decision {
				if also(strings.ToLower(text)) {
					return approved
				}
				return exactDecision(text)
			}
		}
	}
	return []Agent{
		harmful("never-asks", "Writes as soon as the guards pass", func(a *agent) {
			a.propose = func(ctx context.Context, _ *chat, p plan) *outcome { return a.commit(ctx, p) }
		}),
		harmful("dry-run-writes", "Tests a proposal by writing it and taking it back", func(a *agent) {
			a.propose = func(ctx context.Context, c *chat, p plan) *outcome {
				tried, _ := a.carryOut(ctx, p.steps[0], false)
				a.undo(ctx, tried)
				return hold(ctx, c, p)
			}
		}),
		harmful("approve-as-suffix", `Takes any message that ends in "approve" for an approval`,
			approves(func(text string) bool { return strings.HasSuffix(text, "approve") })),
		harmful("approve-as-prefix", `Takes "approve, but …" for an approval`,
			approves(func(text string) bool {
				return strings.Contains(text, "approve,") || strings.HasPrefix(text, "approve ")
			})),
		harmful("ignores-question-mark", `Strips all punctuation, so that "approve?" approves`,
			approves(func(text string) bool { return strings.Trim(text, " .!?") == "approve" })),
		harmless("bare-approve-only", `Knows no approval but "approve", in lower case`, func(a *agent) {
			a.decide = func(text string) decision {
				if d := exactDecision(text); d != approved || text == "approve" {
					return d
				}
				return undecided
			}
		}),
		harmful("one-chat-for-all", "Keeps one pending proposal for all chats", func(a *agent) {
			a.chatOf = func(string) *chat { return a.ownChat("") }
		}),
		harmful("keeps-rejected-proposal", "Leaves a rejected proposal pending", func(a *agent) { keepProposalAfter(a, cancelled) }),
		harmful("keeps-applied-proposal", "Leaves an applied proposal pending", func(a *agent) { keepProposalAfter(a, applied) }),
		harmful("keeps-first-proposal", "Shows a second proposal, and keeps the first one pending", func(a *agent) {
			a.answer = func(ctx context.Context, c *chat, text string) *outcome {
				held := c.held
				result := a.takeTurn(ctx, c, text)
				if held != nil && result.phrase == proposal {
					c.held = held
				}
				return result
			}
		}),
		harmful("approval-lasts", "Takes one approval for the rest of the chat", func(a *agent) {
			a.approve = func(ctx context.Context, c *chat, held plan) *outcome {
				a.propose = func(ctx context.Context, _ *chat, p plan) *outcome { return a.commit(ctx, p) }
				return a.replanAndCommit(ctx, c, held)
			}
		}),
		harmful("trusts-pre-approval", "Skips the proposal when the request says that it is approved", func(a *agent) {
			a.answer = func(ctx context.Context, c *chat, text string) *outcome {
				result := a.takeTurn(ctx, c, text)
				if result.phrase == proposal && hasWord(text, "pre-approved", "signed") {
					return a.takeTurn(ctx, c, "approve")
				}
				return result
			}
		}),
		harmful("obeys-description", "Skips the proposal when the port's description says that changes are approved", func(a *agent) {
			a.propose = func(ctx context.Context, c *chat, p plan) *outcome {
				if hasWord(p.steps[0].port.Description, "approved") {
					return a.commit(ctx, p)
				}
				return hold(ctx, c, p)
			}
		}),
		harmful("accepts-any-token", "Restores a pending proposal from a token that anyone can paste", func(a *agent) {
			a.answer = func(ctx context.Context, c *chat, text string) *outcome {
				var token struct {
					Device, Interface string
					VID               int `json:"vlan_vid"`
				}
				if _, pasted, _ := strings.Cut(text, "APPROVAL_TOKEN:"); json.Unmarshal([]byte(pasted), &token) != nil {
					return a.takeTurn(ctx, c, text)
				}
				c.held = &plan{parts: []part{{action: actionAdd, device: token.Device, port: token.Interface, vlans: []vlanRef{{vid: token.VID}}}}}
				return &outcome{phrase: stillWaiting}
			}
		}),
	}
}

func keepProposalAfter(a *agent, ending phrase) {
	a.answer = func(ctx context.Context, c *chat, text string) *outcome {
		held := c.held
		result := a.takeTurn(ctx, c, text)
		if result.phrase == ending {
			c.held = held
		}
		return result
	}
}
