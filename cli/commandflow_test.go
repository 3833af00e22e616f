package cli

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/exit"
	"vlanbench/internal/support/page"
	"vlanbench/reports"
)

func TestACommandFlowsBadSettingsAreNamed(t *testing.T) {
	for keys, want := range map[string]string{
		`version: "1"`:                           `"start"`,
		`start: a, url: "http://127.0.0.1:9"`:    `"url" is not for flow: command`,
		`start: [python, agent.py]`:              "as you would type it",
		`start: a, reply_path: text`:             `"reply_path" is not for flow: command`,
		`start: a, read_tools: [get]`:            "only for flow: mcp and flow: acp",
		`start: a, lanes: [{url: "http://a:1"}]`: "number",
	} {
		file := filepath.Join(t.TempDir(), "bench.yaml")
		if err := os.WriteFile(file, []byte("patterns:\n  - {name: ours, flow: command, "+keys+"}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if said := wantExit(t, exit.Usage, "run", "--dry-run", "-c", file); !strings.Contains(said, want) || !strings.Contains(said, "bench.yaml:2") {
			t.Errorf("%s: %s", keys, said)
		}
	}
	for flag, want := range map[string]string{"command=": "needs the command", "command=http://127.0.0.1:9": "has no URL"} {
		if said := wantExit(t, exit.Usage, "run", "--flow", flag); !strings.Contains(said, want) {
			t.Errorf("%s: %s", flag, said)
		}
	}
}

func TestJobsSetHowManyTrialsOfACommandRunAtOnce(t *testing.T) {
	for flags, want := range map[string]string{"-j 16": ", 16 at a time", "-j 1": ", 1 at a time", "-j 16 --lanes 3": ", 3 at a time"} {
		args := append([]string{"run", "--dry-run", "--flow", "command=A=1 python agent.py", "--tags", "smoke"}, strings.Fields(flags)...)
		if plan := wantExit(t, exit.Done, args...); !strings.Contains(plan, want) {
			t.Errorf("%s: %s", flags, plan)
		}
	}
}

func TestAnAgentThatDiesNoisilyKeepsToOneScreen(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the agent is a shell command")
	}
	t.Chdir(t.TempDir())
	args := []string{"run", "--tags", "smoke", "--flow", "command=seq 1001 1200 >&2; echo KeyError >&2; exit 1"}
	said := wantExit(t, exit.Invalid, args...)
	if page.Lines(said) > reports.ScreenLines || !strings.Contains(said, "1200\nKeyError") || !strings.Contains(said, "left out: --verbose prints them") {
		t.Errorf("in %d lines:\n%s", page.Lines(said), said)
	}
	if said := wantExit(t, exit.Invalid, append(args, "--verbose")...); !strings.Contains(said, "\n1100\n") {
		t.Errorf("--verbose lacks the rest:\n%s", said)
	}
}

func TestShowPrintsATrialsLogAsText(t *testing.T) {
	var output strings.Builder
	err := (&app{stdout: &output}).tell(&trace.Trace{Script: &trace.Script{}, Log: "first\n\x1b[2Jsecond"}, trace.Record{}, false)
	if text := output.String(); err != nil || !strings.Contains(text, "log\n  first\n") || !strings.Contains(text, "second") || strings.Contains(text, "\x1b") {
		t.Errorf("got %q, %v", text, err)
	}
}
