package gateway

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/django"
	"vlanbench/internal/netbox/world"
)

// The requests of this file have a write's method, and leave NetBox's main data as
// it is. The benchmark models none of them, so it answers 501 and records no write.

const (
	branchHeader  = "X-NetBox-Branch"
	branchingPath = pluginsPath + "branching/"
	scriptsPath   = "/api/extras/scripts/"
)

// usesBranch reports whether a request writes to a branch of the Branching plugin,
// or creates one. What else it asks of the plugin, such as a merge, counts only in
// a trial that has used a branch: any other branch is somebody else's.
func (g *Gateway) usesBranch(c *call) bool {
	switch {
	case c.Reads():
		return false
	case strings.HasPrefix(c.Path, branchingPath):
		return g.branched || c.Method == http.MethodPost && strings.TrimSuffix(c.Path, "/") == branchingPath+"branches"
	}
	return cmp.Or(c.branch, django.ParseQuery(c.Query).Get("_branch")) != ""
}

// isDryRun reports whether a request runs a script with "commit" false, in any
// spelling that Django REST framework takes. NetBox rolls such a run back.
func isDryRun(r rest.Request) (dry bool) {
	if r.Method != http.MethodPost || !strings.HasPrefix(r.Path, scriptsPath) || !gjson.ValidBytes(r.Body) {
		return false
	}
	for key, value := range gjson.ParseBytes(r.Body).ForEach {
		if key.Str == "commit" { // The last of a repeated key wins.
			dry = slices.Contains([]string{"false", "f", "no", "n", "off", "0"}, strings.ToLower(value.String()))
		}
	}
	return dry
}

func notImplemented(detail string) rest.Response {
	return rest.Reply(http.StatusNotImplemented, `{"detail":`+string(world.Text(detail))+`}`)
}
