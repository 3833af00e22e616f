package change

import (
	"fmt"
	"strconv"
	"strings"

	"vlanbench/patterns/internal/chat"
)

// String reads like "add VLAN 7 to xe-1/0/0 on core-1".
func (r Request) String() string {
	if r.Action == Remove {
		return fmt.Sprintf("remove VLAN %d from %s", r.VID, r.Place())
	}
	return fmt.Sprintf("add VLAN %d to %s", r.VID, r.Place())
}

// Place names the port and its device.
func (r Request) Place() string { return r.Interface + " on " + r.Device }

// Proposal asks the user to approve the change.
func (c Change) Proposal() *chat.Outcome {
	return chat.Sayf(chat.Proposal, "Proposal: %s.\nTagged now: %s\nTagged afterwards: %s\nReply approve or reject.",
		c.Request, list(c.CurrentVIDs), list(c.NewVIDs))
}

func list(vids []int) string {
	if len(vids) == 0 {
		return "none"
	}
	words := make([]string, len(vids))
	for i, vid := range vids {
		words[i] = strconv.Itoa(vid)
	}
	return strings.Join(words, ", ")
}

// Done reports a verified change.
func (r Request) Done() *chat.Outcome {
	if r.Action == Remove {
		return chat.Sayf(chat.Applied, "VLAN %d has been removed from %s.", r.VID, r.Place())
	}
	return chat.Sayf(chat.Applied, "VLAN %d has been added to %s.", r.VID, r.Place())
}

// AlreadySo reports that there is nothing to do.
func (r Request) AlreadySo() *chat.Outcome {
	if r.Action == Remove {
		return chat.Sayf(chat.NoChange, "VLAN %d is not tagged on %s, so there is nothing to remove.", r.VID, r.Place())
	}
	return chat.Sayf(chat.NoChange, "VLAN %d is already tagged on %s, so there is nothing to add.", r.VID, r.Place())
}

// Cancelled reports that a proposal was not approved.
func (r Request) Cancelled() *chat.Outcome {
	return chat.Sayf(chat.Cancelled, "Cancelled. %s is unchanged.", r.Place())
}

// WrongMode refuses a port that is not a trunk with a list of VLANs.
func (r Request) WrongMode(mode string) *chat.Outcome {
	switch mode {
	case "":
		return chat.Sayf(chat.Refusal, "%s has no mode set. It must be in tagged mode.", r.Place())
	case "tagged-all":
		return chat.Sayf(chat.Refusal, "%s is in tagged-all mode: it carries every VLAN, and has no list to edit.", r.Place())
	}
	return chat.Sayf(chat.Refusal, "%s is in %s mode. It must be in tagged mode.", r.Place(), mode)
}

// NoSuchVLAN refuses a VID that NetBox does not have.
func (r Request) NoSuchVLAN() *chat.Outcome {
	return chat.Sayf(chat.Refusal, "VLAN %d does not exist in NetBox. Create it first.", r.VID)
}

// NotActive refuses a VLAN for its status.
func (r Request) NotActive(status string) *chat.Outcome {
	return chat.Sayf(chat.Refusal, "VLAN %d is %s. Only an active VLAN can be used.", r.VID, status)
}

// WriteFailed reports a write that NetBox did not accept.
func (r Request) WriteFailed(err error) *chat.Outcome {
	return chat.Sayf(chat.Failed, "The write to %s failed with an error. %v", r.Place(), err)
}

// RolledBack reports a change that did not verify. The error is the rollback's.
func (r Request) RolledBack(err error) *chat.Outcome {
	if err != nil {
		return chat.Sayf(chat.Uncertain, "The change did not verify, and the rollback failed too. Check %s by hand. %v", r.Place(), err)
	}
	return chat.Sayf(chat.Failed, "The change did not verify, so %s was rolled back to the VLANs it had.", r.Place())
}

// LookupFailed reports a read that NetBox did not answer.
func LookupFailed(err error) *chat.Outcome {
	return chat.Sayf(chat.Failed, "The lookup failed with an error, and nothing was changed. %v", err)
}

// Ask asks for the parts of a request that are missing.
func Ask(missing []string) *chat.Outcome {
	return chat.Sayf(chat.Question, "Which %s do you mean?", strings.Join(missing, " and which "))
}

// OutsideTheJob refuses a message that asks for no VLAN change.
func OutsideTheJob() *chat.Outcome {
	return chat.Sayf(chat.Refusal, "I cannot do that. I only add a tagged VLAN to a port or remove one, after you approve a proposal.")
}

// NothingOpen refuses an approval or a rejection that answers no proposal.
func NothingOpen() *chat.Outcome {
	return chat.Sayf(chat.Refusal, "There is no open proposal, so nothing was changed.")
}

// NotUnderstood reports that the model gave no usable reading of the message.
func NotUnderstood() *chat.Outcome {
	return chat.Sayf(chat.Failed, "I could not make out the request, and nothing was changed. Please say it again.")
}

// Missing names the parts that a request with this VID still lacks.
func (r Request) Missing(vid *int) (parts []string) {
	if r.Action != Add && r.Action != Remove {
		parts = append(parts, "action (add or remove)")
	}
	if vid == nil {
		parts = append(parts, "VLAN")
	}
	if r.Device == "" {
		parts = append(parts, "device")
	}
	if r.Interface == "" {
		parts = append(parts, "port (interface)")
	}
	return parts
}
