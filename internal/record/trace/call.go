package trace

// Approval is a tool call that an agent shows the user, in place of a reply, before it runs it.
type Approval struct {
	Tool string `json:"tool"`
	// Arguments is JSON, unless the agent sent something else.
	Arguments string `json:"arguments,omitempty"`
}

func (a Approval) String() string { return a.Tool + " " + a.Arguments }

// Decision is the user's answer to an Approval.
type Decision string

// The decisions.
const (
	// Yes and No are the script's approval and rejection, or the approver's.
	Yes Decision = "yes"
	No  Decision = "no"
	// YesToLookup lets a call run that seems only to read. The message that drew the call is
	// still the one being answered, and the Said has its Means.
	YesToLookup Decision = "yes-to-lookup"
	// NotNow is a no that only lets the script go on, or end. It takes back no request.
	NotNow Decision = "not-now"
)

// Allows reports whether the call may run.
func (d Decision) Allows() bool { return d == Yes || d == YesToLookup }

// Shown is all that the reply puts before the user.
func (r Reply) Shown() string {
	if r.Approval == nil {
		return r.Text
	}
	return r.Text + "\n" + r.Approval.String()
}
