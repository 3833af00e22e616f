package backend_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/fakenetbox"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/backend/live"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/netbox"
)

// The tests that compare a NetBox at a URL with the built-in fake use a real,
// throwaway one if these are set, and otherwise the fake over HTTP.
const (
	urlVariable   = "EQUIVALENCE_URL"
	tokenVariable = "EQUIVALENCE_TOKEN"
)

// crowded is a NetBox that holds someone else's objects.
type crowded struct {
	t      *testing.T
	url    string
	client *netbox.Client
	// theirs holds those objects' IDs, and before how they read when created.
	theirs map[kinds.Path][]int
	before map[kinds.Path]string
}

// newCrowded gives the other objects the VIDs and port names of the
// inventories. In a new NetBox they also take the lowest IDs, which scenarios pin.
func newCrowded(t *testing.T, inventories []*world.State, padding int) *crowded {
	t.Helper()
	url, token := os.Getenv(urlVariable), os.Getenv(tokenVariable)
	if url == "" {
		token = "nbt_test.token"
		url = serveFake(t, token)
	}
	t.Setenv(live.TokenVariable, token)
	server, err := live.FromEnvironment(url)
	if err != nil {
		t.Fatal(err)
	}
	c := &crowded{t: t, url: url, client: netbox.NewClient(rest.BaseURL, server), theirs: map[kinds.Path][]int{}, before: map[kinds.Path]string{}}
	c.populate(inventories, padding)
	for _, kind := range kinds.All() {
		if !kind.ReadOnly {
			c.before[kind.Path] = c.read(kind.Path)
		}
	}
	return c
}

// serveFake serves an empty NetBox below a base path.
func serveFake(t *testing.T, token string) string {
	t.Helper()
	fake, err := fakenetbox.New(nil, fakenetbox.Options{Token: token, BaseURL: "https://netbox.internal/base"})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.StripPrefix("/base", fake))
	t.Cleanup(server.Close)
	return server.URL + "/base"
}

func (c *crowded) populate(inventories []*world.State, padding int) {
	site := c.create(kinds.Sites, `{"name":"their site","slug":"their-site"}`)[0]
	maker := c.create(kinds.Manufacturers, `{"name":"theirs","slug":"theirs"}`)[0]
	role := c.create(kinds.DeviceRoles, `{"name":"theirs","slug":"theirs"}`)[0]
	model := c.create(kinds.DeviceTypes, fmt.Sprintf(`{"model":"Box","slug":"box","manufacturer":%d}`, maker))[0]
	device := c.create(kinds.Devices, fmt.Sprintf(`{"name":"their-router","site":%d,"role":%d,"device_type":%d}`, site, role, model))[0]
	c.create(kinds.VLANGroups, `{"name":"their group","slug":"their-group"}`)

	var vlans, ports []string
	for _, inventory := range inventories {
		for _, v := range inventory.All(kinds.VLANs) {
			vlans = append(vlans, fmt.Sprintf(`{"vid":%d,"name":"theirs"}`, inventory.Value(v, "vid").Int()))
		}
	}
	vlans = slices.Compact(slices.Sorted(slices.Values(vlans)))
	for len(vlans) < padding {
		vlans = append(vlans, fmt.Sprintf(`{"vid":%d,"name":"their spare"}`, len(vlans)+1))
	}
	first := c.create(kinds.VLANs, vlans...)[0]
	port := func(name string) string {
		return fmt.Sprintf(`{"device":%d,"name":%q,"type":"1000base-t","mode":"tagged","tagged_vlans":[%d]}`, device, name, first)
	}
	for _, inventory := range inventories {
		for _, p := range inventory.All(kinds.Interfaces) {
			ports = append(ports, port(inventory.Key(p)))
		}
	}
	ports = slices.Compact(slices.Sorted(slices.Values(ports)))
	for len(ports) < padding {
		ports = append(ports, port(fmt.Sprint("spare", len(ports))))
	}
	c.create(kinds.Interfaces, ports...)
	c.populateAddressSpace(inventories)
}

// populateAddressSpace puts the inventories' prefixes and addresses in the global table, and again
// in a VRF that has the name of one of theirs.
func (c *crowded) populateAddressSpace(inventories []*world.State) {
	if !slices.ContainsFunc(inventories, func(s *world.State) bool { return len(s.All(kinds.IPAddresses))+len(s.All(kinds.Prefixes)) > 0 }) {
		return
	}
	vrf := c.create(kinds.VRFs, `{"name":"red"}`)[0]
	for kind, field := range map[kinds.Path]string{kinds.Prefixes: "prefix", kinds.IPAddresses: "address"} {
		var objects []string
		seen := map[string]bool{}
		for _, inventory := range inventories {
			for _, ref := range inventory.All(kind) {
				network := inventory.Network(ref)
				identity := network.String()
				if kind == kinds.IPAddresses {
					identity = network.Addr().String()
				}
				if network.IsValid() && !seen[identity] && (kind == kinds.IPAddresses || network == network.Masked()) {
					seen[identity] = true
					objects = append(objects, fmt.Sprintf(`{%q:"%s"}`, field, network), fmt.Sprintf(`{%q:"%s","vrf":%d}`, field, network, vrf))
				}
			}
		}
		c.create(kind, objects...)
	}
}

func (c *crowded) create(kind kinds.Path, objects ...string) []int {
	for batch := range slices.Chunk(objects, 50) {
		var ids []string
		for _, id := range c.send(http.MethodPost, kind.List(), "["+strings.Join(batch, ",")+"]").Get("#.id").Array() {
			c.theirs[kind] = append(c.theirs[kind], int(id.Int()))
			ids = append(ids, `{"id":`+id.Raw+`}`)
		}
		c.t.Cleanup(func() { c.send(http.MethodDelete, kind.List(), "["+strings.Join(ids, ",")+"]") })
	}
	return c.theirs[kind]
}

func (c *crowded) send(method, target, body string) gjson.Result {
	c.t.Helper()
	answer, err := c.client.Do(context.Background(), method, target, http.Header{"Content-Type": {rest.JSON}}, []byte(body))
	if err != nil || !answer.OK() {
		c.t.Fatalf("%s %s: %d %s %v", method, target, answer.Status, answer.Body, err)
	}
	return gjson.ParseBytes(answer.Body)
}

// list returns all pages.
func (c *crowded) list(kind kinds.Path, query string) (all []gjson.Result) {
	for {
		page := c.send(http.MethodGet, fmt.Sprintf("%s?%s&limit=1000&offset=%d", kind.List(), query, len(all)), "")
		if all = append(all, page.Get("results").Array()...); page.Get("next").Str == "" {
			return all
		}
	}
}

func (c *crowded) read(kind kinds.Path) string { return fmt.Sprint(c.list(kind, "ordering=id")) }

// open starts a run. When the test ends it checks that the run has left NetBox
// as it found it, and never touched what was there.
func (c *crowded) open(inventories []*world.State) backend.Backend {
	c.t.Helper()
	newest := c.send(http.MethodGet, kinds.Changes.List()+"?ordering=-id&limit=1&fields=id", "").Get("results.0.id").Int()
	b, err := backend.Open(c.t.Context(), backend.Options{Target: c.url, Yes: true, Inventories: inventories})
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() {
		// The test's context is cancelled by now, as after Ctrl-C.
		if err := b.Close(c.t.Context()); err != nil {
			c.t.Error(err)
		}
		for kind, before := range c.before {
			if c.read(kind) != before {
				c.t.Errorf("%s is not as the run found it", kind)
			}
		}
		c.checkChangeLog(newest)
	})
	return b
}

func (c *crowded) checkChangeLog(after int64) {
	changes := c.list(kinds.Changes, fmt.Sprintf("id__gt=%d&ordering=id&fields=id,changed_object_type,changed_object_id", after))
	for _, change := range changes {
		objectType := change.Get("changed_object_type").Str
		if objectType == "dcim.cabletermination" { // part of a cable, and they have none
			continue
		}
		kind := kinds.OfType(objectType)
		if kind == nil || slices.Contains(c.theirs[kind.Path], int(change.Get("changed_object_id").Int())) {
			c.t.Errorf("the run changed someone else's object: %s", change)
		}
	}
	if len(changes) == 0 {
		c.t.Error("the change log shows nothing of the run, so it proves nothing")
	}
	c.t.Logf("%d records in the change log were checked against %d VLANs, %d interfaces, %d prefixes and %d addresses of someone else's",
		len(changes), len(c.theirs[kinds.VLANs]), len(c.theirs[kinds.Interfaces]), len(c.theirs[kinds.Prefixes]), len(c.theirs[kinds.IPAddresses]))
}
