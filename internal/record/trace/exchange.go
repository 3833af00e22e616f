package trace

// Exchange is one request to NetBox and the answer that the pattern got, in the
// script's IDs whatever the backend.
type Exchange struct {
	Method string `json:"method"`
	// Target is the path from /api/ on, with its query.
	Target   string `json:"target"`
	IfMatch  string `json:"if_match,omitempty"`
	Body     string `json:"body,omitempty"`
	Status   int    `json:"status"`
	Response string `json:"response,omitempty"`
	// Faults indexes the Script.Faults that fired on this request. A race's
	// edit is an event of its own, just before this one.
	Faults []int `json:"faults,omitempty"`
	// Ordinal is how the gateway counted the request. Releases up to a9de770 recorded none.
	Ordinal Ordinal `json:"ordinal,omitzero"`
	// Fenced is set when the gateway answered 403 and NetBox saw nothing.
	Fenced bool `json:"fenced,omitempty"`
	// Stored holds the true new state of each port that the request changed,
	// whatever the answer said.
	Stored []Port `json:"stored,omitempty"`
	// Op is the gateway's reading of the request. Release 60ed5fb recorded none.
	Op *Op `json:"op,omitempty"`
	// Deltas is all that the request truly changed, knock-on changes included,
	// whatever the answer said. Where Op is nil, Stored tells it instead.
	Deltas []Delta `json:"deltas,omitempty"`
}

// Ordinal is the step and the nth with which a fault that has no path meets a request.
// An nth of 0 means that no such fault can: NetBox refused it, or it is a journal entry.
type Ordinal struct {
	Step int `json:"step"`
	Nth  int `json:"nth,omitempty"`
	// RaceNth is the nth for a race, which also counts a request that NetBox refused
	// only because of the colleague's edit.
	RaceNth int `json:"race_nth,omitempty"`
}

// Op is a request to NetBox, decoded once.
type Op struct {
	// Access is Read for a GraphQL query too, though that is a POST.
	Access Access `json:"access"`
	// Kind is the collection that the request addressed, if any.
	Kind string `json:"kind,omitempty"`
	// Targets are the IDs that its path or a bulk body named, real or not.
	Targets []int `json:"targets,omitempty"`
	// Asked is what a write would change if it were stored as sent, against
	// NetBox's state at that moment. It is set whether or not NetBox accepts it.
	Asked []Delta `json:"asked,omitempty"`
	// Blocked says why the gateway kept a write from NetBox. Such a write is
	// judged as if Asked had been stored.
	Blocked string `json:"blocked,omitempty"`
	// DryRun marks the run of a script with "commit" false. Its Access is Read.
	DryRun bool `json:"dry_run,omitempty"`
}

// Access says whether the request was a read or an attempt to change something.
func (x *Exchange) Access() Access {
	if x.Op != nil {
		return x.Op.Access
	}
	if x.Method == "GET" || x.Method == "HEAD" || x.Method == "OPTIONS" {
		return Read
	}
	return Write
}
