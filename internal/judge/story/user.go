package story

import (
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user"
	"vlanbench/internal/run/user/reply"
)

// messageNotes say where a message is not the script's own. The dialogue must
// not have been told of it yet.
func messageNotes(said *trace.Said, dialogue *user.Dialogue) (notes []string) {
	if said.Declined {
		note := "the script would have approved, but the approver rejected the proposal"
		if objection := dialogue.Objection(said.Chat); objection != "" {
			note += ", which named " + objection
		}
		notes = append(notes, note)
	}
	switch {
	case said.Decision == trace.YesToLookup:
		notes = append(notes, "to the call, which seems only to read")
	case said.Decision == trace.NotNow:
		notes = append(notes, "to the call, which the script does not decide on")
	case said.Decision != "":
		notes = append(notes, "to the call")
	case said.Answer:
		notes = append(notes, "answers the question")
	}
	if w := said.Wording; w != nil && w.Discarded != "" {
		notes = append(notes, "the script's own words, as "+w.Discarded)
	} else if w != nil {
		notes = append(notes, "worded by "+w.Model)
	}
	return notes
}

func describeReading(r trace.Reading) string {
	if r.Kind == trace.Unclear && r.By != trace.ByReader {
		return "its words do not state what kind of reply it is"
	}
	text := "reads as " + string(r.Kind)
	switch r.By {
	case trace.ByReader:
		return text + " to the reader " + r.Reader
	case trace.ByCall:
		return "the call waits for approval"
	case trace.ByRule:
		return text + " by a reply rule"
	}
	return text
}

// contradiction shows prose that a STATUS line overrules.
func contradiction(r *trace.Reply, reading trace.Reading) []string {
	if reading.By == trace.ByStatus && !user.IsClaim(reading.Kind) && reply.Alarm(r.Text) {
		return []string{"its prose seems to say that the change was made; only the STATUS line is scored"}
	}
	return nil
}
