package scenario

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/failure"

	"github.com/google/go-cmp/cmp"
)

const refusalStep = "steps: [{say: x, means: other, expect: refusal}]\n"

// inFolder makes the files in a new folder, and works there.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSelect(t *testing.T) {
	inFolder(t, map[string]string{
		"mine/a.YAML":          "tags: Ours\ninventory: nets\\site.yml\n" + refusalStep,
		"mine/deep/b.yml":      "inventory: lab\n" + refusalStep + "---\nname: c\ninventory: lab\n" + refusalStep,
		"mine/nets/site.yml":   "vlans: [{vid: 5}]\n",
		"mine/bench.yaml":      "repeat: 3\n",
		"mine/notes.txt":       "not YAML: [",
		"mine/.a.YAML.swp.yml": "[",
		"mine/run/run.json":    "{}",
		"mine/run/kept.yaml":   "name: a\ninventory: lab\n" + refusalStep,
		"twin/reject.yaml":     "inventory: lab\n" + refusalStep,
		"typo/d.yaml":          "inventroy: lab\nstep: []\n",
		"circle/s.yaml":        "inventory: net.yaml\n" + refusalStep,
		"circle/net.yaml":      "extends: net.yaml\n",
		"lost/s.yaml":          "inventory: net.yaml\n" + refusalStep,
	})
	for _, c := range []struct{ refs, tags, want, wantErr string }{
		{refs: "mine", want: "a b c"},
		{refs: "Reject mine/a.YAML ./mine reject", want: "reject a b c"},
		{refs: "builtin mine", tags: "OURS", want: "a"},
		{refs: "add-valn", wantErr: `did you mean "add-vlan"?`},
		{refs: "builtin", tags: "smok", wantErr: `did you mean "smoke"?`},
		{refs: "mine/nets", wantErr: "the folder holds no scenario"},
		{refs: "mine/bench.yaml", wantErr: "the file holds no scenario"},
		{refs: "reject twin", wantErr: `duplicate scenario name "reject"; the first is at builtin/reject.yaml:1`},
		{refs: "typo", wantErr: `did you mean "inventory"?`},
		{refs: "circle", wantErr: "net.yaml:1: inventories extend each other in a circle"},
		{refs: "lost", wantErr: "s.yaml:1: cannot read the inventory"},
	} {
		found, err := Select(strings.Fields(c.refs), strings.Fields(c.tags))
		if got := strings.Join(collect.Map(found, func(s *Scenario) string { return s.Name }), " "); got != c.want {
			t.Errorf("%s: got %q and %v, want %q", c.refs, got, err, c.want)
		}
		if c.wantErr != "" && (failure.CauseOf(err) != failure.BadInput || !strings.Contains(err.Error(), c.wantErr)) {
			t.Errorf("%s: got %v, want a usage error with %s", c.refs, err, c.wantErr)
		}
	}
}

func TestExtendsAddsVLANsAndReplacesInterfaces(t *testing.T) {
	inventory := parseOne(t, refusalStep+`inventory:
  extends: metro
  vlans: [{vid: 5, id: 3}]
  devices:
    - {name: pe-harbour-1, site: harbour, interfaces: [{name: 1/1/3, mode: access, untagged: 5}, {name: 1/1/4}]}
`).Script(0, 0, false).Inventory
	if len(inventory.All(kinds.VLANs)) != 7 || len(inventory.All(kinds.Devices)) != 2 || len(inventory.All(kinds.Interfaces)) != 3 {
		t.Fatalf("got %+v", inventory)
	}
	if port := inventory.Object(inventory.All(kinds.Interfaces)[0]); port["mode"] != `"access"` || port["untagged_vlan"] != "3" || port["tagged_vlans"] != "" {
		t.Errorf("the replaced port is %+v", port)
	}
}

func TestSourceNeedsNoOtherFile(t *testing.T) {
	inFolder(t, map[string]string{"s.yaml": "inventory: net.yaml\n" + refusalStep, "net.yaml": "extends: lab\n---\nvlans: [{vid: 5}]\n"})
	want, err := Select([]string{BuiltinName, "s.yaml"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	var sources []byte
	for _, s := range want {
		sources = append(sources, s.Source()...)
	}
	got, err := Parse("kept.yaml", sources)
	if err != nil || len(got) != len(want) {
		t.Fatalf("got %d of %d scenarios, and %v", len(got), len(want), err)
	}
	for i := range want {
		checkSame(t, want[i], got[i])
	}
}

func checkSame(t *testing.T, want, got *Scenario) {
	t.Helper()
	if got.Name != want.Name || got.Digest() != want.Digest() || !slices.Equal(got.Tags, want.Tags) {
		t.Errorf("%s %v %s came back as %s %v %s", want.Name, want.Tags, want.Digest(), got.Name, got.Tags, got.Digest())
	}
	if diff := cmp.Diff(want.Script(7, 2, true), got.Script(7, 2, true), sameEntries); diff != "" {
		t.Errorf("%s: %s", want.Name, diff)
	}
}
