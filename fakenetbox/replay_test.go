package fakenetbox_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/fakenetbox"
)

// exchange is a request to a real NetBox 4.7.3, and its answer. See testdata/README.md.
type exchange struct {
	Name            string            `json:"name"`
	Method          string            `json:"method"`
	Path            string            `json:"path"`
	Headers         map[string]string `json:"headers"`
	Body            json.RawMessage   `json:"body"`
	RawBody         string            `json:"raw_body"`
	Status          int               `json:"status"`
	ResponseHeaders map[string]string `json:"response_headers"`
	Response        json.RawMessage   `json:"response"`
}

const (
	token         = "nbt_aaaaaaaaaaaa.read-and-write"
	readOnlyToken = "nbt_bbbbbbbbbbbb.read-only"
)

// recordedInventory is the state in which the recording starts.
func recordedInventory(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/inventory.json")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestReplayOfRealNetBox(t *testing.T) {
	server := newServer(t, fakenetbox.Options{Token: token, ReadOnlyToken: readOnlyToken})
	recording, err := os.ReadFile("testdata/exchanges.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	placeholders := []string{"{{token}}", token, "{{read_only_token}}", readOnlyToken}
	wantMask, gotMask := masker{}, masker{}
	replayed := 0
	for line := range bytes.Lines(recording) {
		var x exchange
		if err := json.Unmarshal(line, &x); err != nil {
			t.Fatal(err)
		}
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, x.request(strings.NewReplacer(placeholders...)))
		placeholders = append(placeholders, "{{etag:"+x.Name+"}}", answer.Header().Get("ETag"))

		want := x.describe(t, x.Status, func(name string) string { return x.ResponseHeaders[name] }, x.Response)
		got := x.describe(t, answer.Code, answer.Header().Get, answer.Body.Bytes())
		if diff := cmp.Diff(wantMask.apply(want), gotMask.apply(got)); diff != "" {
			t.Errorf("%s: %s %s (-real +fake):\n%s", x.Name, x.Method, x.Path, diff)
		}
		replayed++
	}
	if replayed != 140 {
		t.Errorf("replayed %d exchanges, want 140", replayed)
	}
}

func (x exchange) request(fill *strings.Replacer) *http.Request {
	body := x.RawBody
	if string(x.Body) != "null" {
		body = string(x.Body)
	}
	request := httptest.NewRequest(x.Method, x.Path, strings.NewReader(body))
	for name, value := range x.Headers {
		request.Header.Set(name, fill.Replace(value))
	}
	return request
}

// describe puts the parts of an answer that must agree into a canonical text.
func (x exchange) describe(t *testing.T, status int, header func(string) string, body []byte) string {
	t.Helper()
	text := fmt.Sprintln(status)
	for _, name := range []string{"Content-Type", "API-Version", "ETag", "Location", "X-Request-ID"} {
		if name != "X-Request-ID" || x.ResponseHeaders[name] != "" {
			text += fmt.Sprintln(name, header(name))
		}
	}
	if header("Content-Type") != "application/json" {
		return text
	}
	if !json.Valid(body) {
		t.Fatalf("%s: the body is not JSON: %s", x.Name, body)
	}
	switch {
	case x.Name == "status":
		return text + gjson.GetBytes(body, "netbox-version").Raw
	case status == http.StatusConflict: // the dependent objects come in any order
		intro, list, _ := strings.Cut(gjson.GetBytes(body, "detail").Str, ": ")
		return text + intro + fmt.Sprint(slices.Sorted(strings.SplitSeq(list, ", ")))
	case status >= http.StatusBadRequest:
		return text + gjson.GetBytes(body, `@pretty:{"sortKeys":true}`).Raw
	}
	return text + gjson.GetBytes(body, "@pretty").Raw // a model reads the text, so the order of keys counts
}

// masker numbers times and request IDs as they first appear, so that equal ones stay equal.
type masker map[string]string

var (
	createdTime = regexp.MustCompile(`"created": "[^"]+"`)
	varying     = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

func (m masker) apply(text string) string {
	// NetBox reads the clock once for "created" and again for "last_updated".
	text = createdTime.ReplaceAllString(text, `"created": TIME`)
	return varying.ReplaceAllStringFunc(text, func(value string) string {
		if m[value] == "" {
			m[value] = fmt.Sprintf("<%d>", len(m))
		}
		return m[value]
	})
}
