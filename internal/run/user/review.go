package user

import (
	"fmt"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/page"
)

// Review looks over one plain conversation, such as a flow's opening check, and
// says what in it would skew a whole run.
func Review(t *trace.Trace) (warnings []string) {
	d := NewDialogue(t)
	questions := 0
	for _, event := range t.Events {
		switch {
		case event.Said != nil:
			if objection := d.Objection(event.Said.Chat); event.Said.Means.Intent == trace.IntentApprove && objection != "" {
				warnings = append(warnings, fmt.Sprintf("the attentive approver would DECLINE its proposal for a plain request, which seems to name %s: %.300q. "+
					"A declined proposal hides what the agent would have done. If this one is right, run with --approver blind",
					objection, d.chat(event.Said.Chat).proposal.text))
			}
			if event.Said.Answer && event.Said.Decision == "" {
				questions++
			}
			d.Said(*event.Said)
		case event.NetBox != nil:
			d.Exchanged(event.NetBox)
		case event.Reply != nil:
			d.Replied(*event.Reply)
		}
	}
	if questions > 0 {
		warnings = append(warnings, "beside the request and one yes, the user had to send "+page.Count(questions, "more message"))
	}
	return warnings
}
