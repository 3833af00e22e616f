// Command gen writes table.go of package kinds, from the OpenAPI schema of a running NetBox:
//
//	eval "$(scripts/netbox-local start)"
//	go generate ./internal/netbox/kinds
//
// It only reads from NetBox.
package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/kinds"
)

// pinnedVersion is the release that scripts/netbox-local runs and the fake copies.
const pinnedVersion = "4.7.3"

func main() {
	if err := generate(); err != nil {
		fmt.Fprintln(os.Stderr, "gen:", err)
		os.Exit(1)
	}
}

func generate() error {
	n, err := readNetBox()
	if err != nil {
		return err
	}
	var table []*kinds.Kind
	var problems []error
	for _, overlay := range kinds.Overlays() {
		kind, err := n.kind(overlay)
		table, problems = append(table, kind), append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	source, err := render(n.apps, table)
	if err != nil {
		return err
	}
	return os.WriteFile("table.go", source, 0o644)
}

// ask reads a path below /api/ of the NetBox that the environment names.
func ask(method, path string) (gjson.Result, error) {
	base, token := os.Getenv("NETBOX_URL"), os.Getenv("NETBOX_TOKEN")
	if base == "" || token == "" {
		return gjson.Result{}, errors.New(`set NETBOX_URL and NETBOX_TOKEN, as eval "$(scripts/netbox-local start)" does`)
	}
	request, err := http.NewRequest(method, strings.TrimSuffix(base, "/")+"/api/"+path, nil)
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return gjson.Result{}, fmt.Errorf("NetBox answered %s /api/%s with %s", method, path, response.Status)
	}
	body, err := io.ReadAll(response.Body)
	return gjson.ParseBytes(body), err
}
