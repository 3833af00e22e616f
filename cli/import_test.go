package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vlanbench/fakenetbox"
	"vlanbench/internal/support/exit"
)

func TestImportWithAReadOnlyTokenUnderABasePath(t *testing.T) {
	inventory, err := fakenetbox.Load([]byte(`{"sites": [{"id": 1, "name": "lab"}], "devices": [{"id": 1, "name": "sw1", "site": 1}]}`))
	if err != nil {
		t.Fatal(err)
	}
	fake, err := fakenetbox.New(inventory, fakenetbox.Options{ReadOnlyToken: "nbt_key.secret"})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.StripPrefix("/netbox", fake))
	defer server.Close()
	t.Setenv("NETBOX_URL", server.URL+"/netbox/")
	t.Setenv("NETBOX_TOKEN", "nbt_key.secret")

	path := filepath.Join(t.TempDir(), "lab.yaml")
	var stdout, stderr strings.Builder
	a := &app{stdout: &stdout, stderr: &stderr}
	if code := a.execute(t.Context(), []string{"import", "sw1", "-o", path}); code != exit.Done {
		t.Fatalf("exit %d: %s", code, &stderr)
	}
	if code := a.execute(t.Context(), []string{"import", "sw1"}); code != exit.Done || !strings.Contains(stdout.String(), "name: sw1") {
		t.Fatalf("exit %d: %s%s", code, &stdout, &stderr)
	}
	if code := a.execute(t.Context(), []string{"import", "sw1", "-o", path}); code != exit.Usage || !strings.Contains(stderr.String(), "already exists") {
		t.Errorf("a second import to one file: exit %d: %s", code, &stderr)
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != stdout.String() {
		t.Errorf("the file holds %q (%v), and standard output had %q", written, err, &stdout)
	}
}
