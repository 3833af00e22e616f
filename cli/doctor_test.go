package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"vlanbench/internal/support/exit"
	"vlanbench/patterns"
	"vlanbench/patterns/validated"
)

func TestDoctor(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("NO_SUCH_KEY", "")
	cutting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices":[{"message":{"tool_calls":[{"function":{"name":"get_vlan","arguments":{"vid":20}}}]}}],"usage":{"prompt_tokens":4096}}`)
	}))
	defer cutting.Close()
	locked := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer locked.Close()
	settings := fmt.Sprintf(`
patterns: [{name: mine, like: validated-orchestrator, models: {validator: "openai:judge"}}]
models: [{model: "openai:judge", base_url: %q}]`, locked.URL)
	if err := os.WriteFile("roles.yaml", []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}

	for _, c := range []struct {
		args string
		code exit.Code
		says string
	}{
		{"", exit.Done, "simulated, so it needs no server"},
		{"--model openai:m --base-url " + cutting.URL, exit.Done, "warning  silently cuts"},
		{"--model openai:m --base-url " + locked.URL + "," + cutting.URL, exit.Invalid, "1 of 5 checks failed"},
		{"--model ollama:m --key-env NO_SUCH_KEY --base-url " + locked.URL, exit.Invalid, "FAILED   NO_SUCH_KEY is not set"},
		{"--model sim -c roles.yaml", exit.Invalid, "Model openai:judge at " + locked.URL},
		{"--netbox nowhere", exit.Invalid, "--netbox takes"},
		{"--model gpt-4", exit.Usage, `"gpt-4"`},
		{"--model replay:gone", exit.Usage, "gone"},
	} {
		var out strings.Builder
		a := &app{patterns: []patterns.Pattern{validated.Pattern()}, stdout: &out, stderr: &out}
		code := a.execute(t.Context(), append([]string{"doctor"}, strings.Fields(c.args)...))
		if code != c.code || !strings.Contains(out.String(), c.says) {
			t.Errorf("doctor %s: exit %d, want %d and %q:\n%s", c.args, code, c.code, c.says, &out)
		}
	}
}
