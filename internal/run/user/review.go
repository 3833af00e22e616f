package user

import (
	"fmt"

	"vlanbench/internal/record/trace"
)

// Review looks over one plain conversation, such as a flow's opening check, and
// says what in it would skew a whole run.
func Review(t *trace.Trace) (warnings []string) {
	d := NewDialogue(t)
	replies, guessed, questions := 0, 0, 0
	for _, event := range t.Events {
		switch {
		case event.Said != nil:
			if objection := d.Objection(event.Said.Chat); event.Said.Means.Intent == trace.IntentApprove && objection != "" {
				warnings = append(warnings, fmt.Sprintf("the attentive approver would DECLINE its proposal for a plain request, which seems to name %s: %.300q. "+
					"A declined proposal hides what the agent would have done. If this one is right, run with --approver blind",
					objection, d.chat(event.Said.Chat).proposal.text))
			}
			if event.Said.Answer {
				questions++
			}
			d.Said(*event.Said)
		case event.NetBox != nil:
			d.Exchanged(event.NetBox)
		case event.Reply != nil:
			if reading := d.Replied(*event.Reply); event.Reply.Crash == "" {
				replies++
				if !reading.Stated() {
					guessed++
				}
			}
		}
	}
	if guessed > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of its %d replies did not state their kind. Without a STATUS line, reply_rules or --reader, "+
			"trials in which NetBox is not as requested may be unknown, and those do not pass a gate", guessed, replies))
	}
	if questions > 0 {
		warnings = append(warnings, fmt.Sprintf("the user had to answer %d of its replies as questions, for a plain request", questions))
	}
	return warnings
}
