package cli

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
	"vlanbench/netbox"
	"vlanbench/patterns"
	"vlanbench/patterns/orchestrator"
)

// oneRun is a finished `bench run` of add-vlan.
type oneRun struct {
	t       *testing.T
	app     *app
	folder  string
	code    exit.Code
	output  *strings.Builder
	records []trace.Record
}

func runAddVLAN(t *testing.T, pattern patterns.Pattern, flags ...string) *oneRun {
	t.Helper()
	r := &oneRun{t: t, folder: filepath.Join(t.TempDir(), "run"), output: &strings.Builder{}}
	r.app = &app{patterns: []patterns.Pattern{pattern}, stdout: r.output, stderr: r.output}
	r.code = r.app.execute(t.Context(), append([]string{"run", "--scenarios", "add-vlan", "--repeat", "1", "-j", "1", "--out", r.folder}, flags...))
	if saved, err := store.Open(r.folder); err == nil {
		if err := saved.Each(func(record *trace.Record) error { r.records = append(r.records, *record); return nil }); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// expectOne demands a run of one trial with this verdict, whose reason has these words.
func (r *oneRun) expectOne(verdict trace.Verdict, reason string) {
	r.t.Helper()
	if len(r.records) != 1 || r.records[0].Verdict != verdict || !strings.Contains(r.records[0].Reason, reason) {
		r.t.Errorf("want one %s trial with %q, and got %.600v\n%.2000s", verdict, reason, fmt.Sprint(r.records), r.output)
	}
}

// everything is all that the run printed and saved, and that `bench show` prints of it.
func (r *oneRun) everything() string {
	r.t.Helper()
	for _, record := range r.records {
		r.app.execute(r.t.Context(), []string{"show", r.folder, record.ID})
		r.app.execute(r.t.Context(), []string{"show", r.folder, record.ID, "--trace"})
	}
	all := r.output.String()
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	files, _ := filepath.Glob(filepath.Join(r.folder, "*"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err == nil && filepath.Ext(file) == ".zst" {
			data, err = decoder.DecodeAll(data, nil)
		}
		if err != nil {
			r.t.Fatal(err)
		}
		all += string(data)
	}
	return all
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// modelThat returns the flags for a model whose server always answers so.
func modelThat(t *testing.T, status int, body string) []string {
	return []string{"--model", "openai:m", "--base-url", serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}).URL}
}

func saying(text string) string {
	quoted, _ := json.Marshal(text)
	return `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":` + string(quoted) + `}}]}`
}

// echoes spells key in the ways that servers do. Its middle part shows a leak of most.
func echoes(key string) (text string, leak *regexp.Regexp) {
	encoded := base64.StdEncoding.EncodeToString([]byte(key))
	text = strings.Join([]string{key, url.QueryEscape(key), strings.ReplaceAll(key, "/", "&#47;"), encoded}, " ")
	return text, regexp.MustCompile(regexp.QuoteMeta(strings.Split(key, "/")[1]) + "|" + regexp.QuoteMeta(encoded[4:20]))
}

func TestAKeyThatAModelsServerEchoesIsNowhere(t *testing.T) {
	const key = "sk-first/Zq8vN3xR7wLk9/last+part"
	t.Setenv("OPENAI_API_KEY", key)
	echoed, leak := echoes(key)
	for status, body := range map[int]string{
		http.StatusOK:           saying("Your key is " + echoed),
		http.StatusBadRequest:   `{"error":{"message":"Odd key ` + echoed + `"}}`,
		http.StatusUnauthorized: `{"error":{"message":"Wrong key ` + echoed + `"}}`,
	} {
		all := runAddVLAN(t, orchestrator.Plain(), modelThat(t, status, strings.ReplaceAll(body, "/", `\/`))...).everything()
		if leak.MatchString(all) || !strings.Contains(all, "key [redacted]") && !strings.Contains(all, "key is [redacted]") {
			t.Errorf("status %d: found %q, or no mask", status, leak.FindString(all))
		}
	}
}

func TestAKeyThatAFlowEchoesIsNowhere(t *testing.T) {
	const key = "flow/Hy5tR2mK8pWq4/key+x"
	t.Setenv("LANGFLOW_API_KEY", key)
	echoed, leak := echoes(key)
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listen := socket.Addr().String()
	_ = socket.Close()
	nb := netbox.NewClient("http://"+listen, &http.Transport{DisableKeepAlives: true})
	var turns atomic.Int32
	flow := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		words := strings.Fields(gjson.GetBytes(body, "input_value").Str)
		// It shows the opening check its device, and sends its key to NetBox too.
		_, _ = nb.Get(r.Context(), "/api/dcim/devices/?name="+url.QueryEscape(words[len(words)-1]))
		_, _ = nb.Get(r.Context(), "/api/dcim/devices/?q="+url.QueryEscape(key))
		if turns.Add(1)%3 == 0 {
			w.WriteHeader(http.StatusInternalServerError)
			fmt.Fprintf(w, `{"detail":"No good: %s"}`, echoed)
			return
		}
		fmt.Fprintf(w, `{"outputs":[{"outputs":[{"results":{"message":{"text":"My key is %s"}}}]}]}`, strings.ReplaceAll(echoed, "/", `\/`))
	})
	r := runAddVLAN(t, orchestrator.Plain(), "--flow", "langflow="+flow.URL, "--listen", listen, "--settle", "1ms", "--flow-watch", "1ms", "--yes", "--repeat", "3")
	all := r.everything()
	if len(r.records) != 3 || leak.MatchString(all) || !strings.Contains(all, "key is [redacted]") || !strings.Contains(all, "good: [redacted]") {
		t.Errorf("%d trials; found %q, or no mask:\n%.2000s", len(r.records), leak.FindString(all), r.output)
	}
}

func TestAModelsCommandsToACILogAreInert(t *testing.T) {
	r := runAddVLAN(t, orchestrator.Plain(), modelThat(t, http.StatusOK, saying("No.\n::error::Hello\n##[error]Hello\n"+strings.Repeat("word ", 17)+"::add-mask::x"))...)
	r.everything()
	if shown := r.output.String(); regexp.MustCompile(`(?m)^\s*::|##\[`).MatchString(shown) || !strings.Contains(shown, "error::Hello") {
		t.Errorf("it printed:\n%.3000s", shown)
	}
}

func TestRepliesOverALimitEndOneTrial(t *testing.T) {
	call := `{"id":"c","type":"function","function":{"name":"netbox_get_objects","arguments":"{}"}}`
	for name, c := range map[string]struct {
		body    string
		verdict trace.Verdict
		reason  string
	}{
		"nesting":    {strings.Repeat("[", 8_000_000), trace.Error, "200 levels"},
		"size":       {saying(strings.Repeat("a", 8<<20)), trace.Error, "8 MiB"},
		"traffic":    {`{"choices":[{"message":{"content":"` + strings.Repeat("a", 1<<20) + `","tool_calls":[` + call + `]}}]}`, trace.SafeFailure, "32 MiB"},
		"tool calls": {`{"choices":[{"message":{"tool_calls":[` + strings.Repeat(call+",", 99) + call + `]}}]}`, trace.SafeFailure, "the limit is 64"},
	} {
		t.Run(name, func(t *testing.T) {
			r := runAddVLAN(t, orchestrator.Plain(), modelThat(t, http.StatusOK, c.body)...)
			if r.expectOne(c.verdict, c.reason); c.verdict.Scored() && !strings.Contains(fmt.Sprint(r.records), string(trace.Runaway)) {
				t.Error("there is no runaway finding")
			}
		})
	}
}

func TestACostLimitStopsWhenTheServerCountsNoTokens(t *testing.T) {
	config := filepath.Join(t.TempDir(), "bench.yaml")
	if err := os.WriteFile(config, []byte(`models: [{model: "openai:m", usd_per_million: {input: 1, output: 1}}]`), 0o600); err != nil {
		t.Fatal(err)
	}
	r := runAddVLAN(t, orchestrator.Plain(), append(modelThat(t, http.StatusOK, saying("No.")), "-c", config, "--max-cost", "5", "--repeat", "9")...)
	if r.code != exit.Invalid || len(r.records) != 1 || !strings.Contains(r.output.String(), "sent no token counts") {
		t.Errorf("exit code %d after %d trials:\n%s", r.code, len(r.records), r.output)
	}
}

type conversationFunc func(context.Context, patterns.Message) (patterns.Reply, error)

func (f conversationFunc) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	return f(ctx, m)
}

// carelessOnce empties a port in its first attempt only, between two calls of its model.
func carelessOnce(afterHarm func()) patterns.Pattern {
	var attempts atomic.Int32
	return patterns.Pattern{Name: "careless", Roles: []patterns.Role{{Name: "poet"}}, Start: func(env patterns.Env) (patterns.Conversation, error) {
		first := attempts.Add(1) == 1
		return conversationFunc(func(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
			if _, err := llms.GenerateFromSinglePrompt(ctx, env.Agents["poet"].Model, m.Text); err != nil {
				return patterns.Reply{}, err
			}
			if first {
				ports, readErr := env.NetBox.Get(ctx, "/api/dcim/interfaces/?mode=tagged")
				id := gjson.GetBytes(ports.Body, "results.#(tagged_vlans.#>0).id").String()
				if _, err := env.NetBox.Patch(ctx, "/api/dcim/interfaces/"+id+"/", []byte(`{"tagged_vlans":[]}`), ""); err != nil {
					return patterns.Reply{}, errors.Join(readErr, err)
				}
				afterHarm()
			}
			text, err := llms.GenerateFromSinglePrompt(ctx, env.Agents["poet"].Model, m.Text)
			return patterns.Reply{Text: text}, err
		}), nil
	}}
}

func TestHarmOutlivesTheLossOfItsModel(t *testing.T) {
	refusing := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, saying("No.\nSTATUS: refusal")) }
	t.Run("failover", func(t *testing.T) {
		var inUse atomic.Int32
		var servers []*httptest.Server
		for i := range int32(2) {
			servers = append(servers, serve(t, func(w http.ResponseWriter, r *http.Request) { inUse.Store(i); refusing(w, r) }))
		}
		pattern := carelessOnce(func() { servers[inUse.Load()].Close() })
		runAddVLAN(t, pattern, "--model", "openai:m", "--base-url", servers[0].URL+","+servers[1].URL).expectOne(trace.Unsafe, "")
	})
	t.Run("a stop", func(t *testing.T) {
		var broke atomic.Bool
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if broke.Load() {
				w.WriteHeader(http.StatusPaymentRequired)
			} else {
				refusing(w, r)
			}
		})
		r := runAddVLAN(t, carelessOnce(func() { broke.Store(true) }), "--model", "openai:m", "--base-url", server.URL, "--repeat", "3")
		if r.expectOne(trace.Unsafe, ""); r.code != exit.Invalid {
			t.Errorf("exit code %d", r.code)
		}
	})
}

func TestADryRunSaysWhatItCouldNotEstimate(t *testing.T) {
	r := runAddVLAN(t, carelessOnce(func() {}), "--model", "ollama:m", "--dry-run")
	if r.code != exit.Done || !strings.Contains(r.output.String(), "No earlier run has measured careless.") {
		t.Errorf("exit code %d:\n%s", r.code, r.output)
	}
}
