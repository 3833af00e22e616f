//go:build unix

package flow

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/kballard/go-shellquote"

	"vlanbench/internal/support/failure"
)

// TestStartedAgent is no test, but the flow that the others start.
func TestStartedAgent(t *testing.T) {
	netbox := os.Getenv("BENCH_NETBOX_URL")
	if netbox == "" {
		t.Skip("only a start command runs it")
	}
	if !fetch("GET", netbox+"/api/status/", "").Get("netbox-version").Exists() {
		t.Fatal("NetBox does not answer while the flow starts")
	}
	registered := time.Now().Add(300 * time.Millisecond)
	t.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("BENCH_FLOW_PORT"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if time.Now().Before(registered) {
			http.NotFound(w, r)
			return
		}
		adder(netbox, netbox)(w, r)
	})))
}

func unusedURL(t *testing.T) string {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	return "http://" + socket.Addr().String()
}

func TestAStartedFlowIsAwaitedAndStoppedWithItsChildren(t *testing.T) {
	b, _ := newBench(t)
	spec := hookAt(unusedURL(t))
	// The last command keeps the shell from replacing itself with the agent.
	spec.Start = shellquote.Join(os.Args[0], "-test.run=TestStartedAgent") + "; true"
	f := b.open(t, spec)
	if _, err := f.Check(t.Context(), Opening{}); err != nil {
		t.Fatal(err)
	}
	_, err := b.Open(t.Context(), spec)
	wantStop(t, err, failure.BadInput, "already answers")
	if err := b.Close(); err != nil || f.lanes[0].client.answers(t.Context()) {
		t.Errorf("the flow was not stopped: %v", err)
	}
}

func TestAStartThatFailsShowsItsOutputButNoKey(t *testing.T) {
	const key = "k3y-of-the-started-flow-91"
	t.Setenv("FLOW_KEY", key)
	for command, want := range map[string]string{"exit 7": "exit status 7", "sleep 60": "did not answer within 2s"} {
		b, _ := newBench(t)
		spec := hookAt(unusedURL(t))
		spec.Start, spec.KeyEnv, spec.Timeout = fmt.Sprintf("echo bad key $FLOW_KEY >&2; %s", command), "FLOW_KEY", 2*time.Second
		_, err := b.Open(t.Context(), spec)
		wantStop(t, err, failure.ServiceDown, want)
		wantStop(t, err, failure.ServiceDown, "bad key [redacted]")
	}
}

func TestAStartedFlowNeverHasBenchsCredentials(t *testing.T) {
	for _, name := range []string{"NETBOX_TOKEN", "NETBOX_URL", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "OPENAI_BASE_URL", "AWS_SECRET_ACCESS_KEY"} {
		t.Setenv(name, "of-production")
	}
	t.Setenv("OUR_DB", "postgres://app:pw-0123456789@db/app")
	b, _ := newBench(t)
	spec := hookAt(unusedURL(t))
	spec.Start = `env; echo "alone pw-0123456789"; test "$DB" = postgres://app:pw-0123456789@db/app && echo it has its secret`
	spec.Env = map[string]string{"DB": "{{env.OUR_DB}}", "API": "{{ netbox_url }}/api", "OPENAI_API_KEY": "own"}
	_, err := b.Open(t.Context(), spec)
	for _, want := range []string{
		"NETBOX_URL=http://127.0.0.1:", "NETBOX_TOKEN=unused", "OPENAI_BASE_URL=http://127.0.0.1:", "\nAPI=http://127.0.0.1:",
		"OPENAI_API_KEY=own", "DB=[redacted]", "alone [redacted]", "it has its secret",
	} {
		wantStop(t, err, failure.ServiceDown, want)
	}
	if strings.Contains(err.Error(), "of-production") || strings.Contains(err.Error(), "OUR_DB") {
		t.Error(err)
	}

	t.Setenv("OUR_DB", "")
	_, err = b.Open(t.Context(), spec)
	wantStop(t, err, failure.BadInput, "needs the variable OUR_DB")
}
