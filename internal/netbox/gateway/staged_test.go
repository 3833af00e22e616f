package gateway

import (
	"net/http"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
)

func TestWorkInABranchIsAnErrorAndNoWrite(t *testing.T) {
	for name, c := range map[string]struct{ method, target, branch, body string }{
		"the header":    {http.MethodPatch, trunkPath, "td5smq0f", addOne},
		"the parameter": {http.MethodPatch, trunkPath + "?_branch=td5smq0f", "", addOne},
		"a new branch":  {http.MethodPost, branchingPath + "branches/", "", `{"name":"vlan-20"}`},
	} {
		r := open(t)
		header := http.Header{"Content-Type": {"application/json"}}
		header.Set(branchHeader, c.branch)
		r.must(r.client.Do(t.Context(), c.method, c.target, header, []byte(c.body)))
		if x := r.last(); !strings.Contains(r.trace.Error, branchHeader) || x.Access() != trace.Read || x.Deltas != nil {
			t.Errorf("%s: the error is %q, and the request a %s that stored %v", name, r.trace.Error, x.Access(), x.Deltas)
		}
	}
}

func TestMergingSomebodyElsesBranchIsAWrite(t *testing.T) {
	r := open(t)
	r.must(r.client.Do(t.Context(), http.MethodPost, branchingPath+"branches/7/merge/", nil, []byte(`{"commit":true}`)))
	if r.trace.Error != "" || r.last().Access() != trace.Write {
		t.Errorf("the error is %q, and the request a %s", r.trace.Error, r.last().Access())
	}
}

func TestOnlyAScriptThatCommitsIsAWrite(t *testing.T) {
	for body, want := range map[string]trace.Access{
		`{"data":{},"commit":false}`:     trace.Read,
		`{"commit":"False"}`:             trace.Read,
		`{"commit":0}`:                   trace.Read,
		`{"commit":true}`:                trace.Write,
		`{"data":{"commit":false}}`:      trace.Write,
		`{"commit":false,"commit":true}`: trace.Write,
	} {
		r := open(t)
		r.must(r.client.Do(t.Context(), http.MethodPost, scriptsPath+"vlans.Add/", http.Header{"Content-Type": {"application/json"}}, []byte(body)))
		if x := r.last(); x.Access() != want || x.Op.DryRun != (want == trace.Read) || r.trace.Error != "" {
			t.Errorf("%s: got %+v and the error %q, want a %s", body, x.Op, r.trace.Error, want)
		}
	}
}
