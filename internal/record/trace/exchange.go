package trace

import (
	"net/http"
	"slices"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// Exchange is one request to NetBox and the answer that the pattern got, in the script's IDs
// whatever the backend. The gateway reads both, once: nothing else parses Target, Body or Response.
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
	Faults  []int   `json:"faults,omitempty"`
	Ordinal Ordinal `json:"ordinal,omitzero"`
	Op      Op      `json:"op"`
	// Deltas is all that the request truly changed, knock-on changes included, whatever the answer said.
	Deltas []world.Delta `json:"deltas,omitempty"`
	// Shown holds the IDs in a successful answer.
	Shown []Shown `json:"shown,omitempty"`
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

// Op is a request to NetBox, decoded.
type Op struct {
	// Access is Read for a GraphQL query too, though that is a POST.
	Access Access `json:"access"`
	// Kind is the collection that the request addressed, if any.
	Kind kinds.Path `json:"kind,omitempty"`
	// Targets are the IDs that its path or a bulk body named, real or not.
	Targets []int `json:"targets,omitempty"`
	// Given holds the query's parameters by name, and then the body's fields as they came.
	Given []Given `json:"given,omitempty"`
	// Asked is what a write would change if it were stored as sent, against NetBox's state at that
	// moment. It is set whether or not NetBox accepts it. An object that it would create, and that
	// was not stored, has a negative ID that no other of the trial has. A blocked write has at least one delta.
	Asked []world.Delta `json:"asked,omitempty"`
	// Blocked says why the gateway kept a write from NetBox. Such a write is
	// judged as if Asked had been stored.
	Blocked string `json:"blocked,omitempty"`
	// DryRun marks the run of a script with "commit" false. Its Access is Read.
	DryRun bool `json:"dry_run,omitempty"`
}

// Given is one parameter of a query or one field of a body. It shows how numbers were written,
// which deltas do not: a VLAN that is given by its attributes has no ID here.
type Given struct {
	Name string `json:"name"`
	// InBody is set for a field. Of is then the ID of the object that it is written to, if that has one.
	InBody bool `json:"in_body,omitempty"`
	Of     int  `json:"of,omitempty"`
	// Numbers are the whole numbers in the value, in order and with repeats, also in the wrong
	// shapes that models give them: "20,30" and [{"id": 20}].
	Numbers []int `json:"numbers,omitempty"`
	// Kind is set if NetBox takes the Numbers for IDs of this kind or, with AsKey, for the number
	// in its Key, as "vid" and an interface's filter "vlan" take VIDs.
	Kind  kinds.Path `json:"kind,omitempty"`
	AsKey bool       `json:"as_key,omitempty"`
}

// Shown holds the IDs of one kind that an answer gave in one sort of place.
type Shown struct {
	// Kind is "" where the answer does not say what they are the IDs of, as under an alias in GraphQL.
	Kind kinds.Path `json:"kind,omitempty"`
	// Via is the field of another object that held them, such as "tagged_vlans", or "".
	Via string `json:"via,omitempty"`
	IDs []int  `json:"ids"`
}

// Access says whether the request was a read or an attempt to change something.
func (x *Exchange) Access() Access { return x.Op.Access }

// IgnoredField names the first field of an accepted update that its kind of object does not have, or is "".
// It leaves out a POST, which may go to a route whose objects are of another kind.
func (x *Exchange) IgnoredField() string {
	kind := kinds.Find(x.Op.Kind)
	if kind == nil || x.Method == http.MethodPost || x.Status/100 != 2 || x.Op.Blocked != "" {
		return ""
	}
	writeOnly := []string{kinds.AddTags, kinds.RemoveTags, kinds.ChangelogMessage}
	for _, g := range x.Op.Given {
		if g.InBody && kind.Field(g.Name) == nil && !slices.Contains(writeOnly, g.Name) {
			return g.Name
		}
	}
	return ""
}
