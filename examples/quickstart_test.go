package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var gateCommands = regexp.MustCompile("(?s)## From your agent to a gate.*?```sh\n(.*?)```")

// TestRealQuickStart runs the README's five commands as they are written, on the example
// agent and with internal/testkit/rulemodel in the model's place.
func TestRealQuickStart(t *testing.T) {
	if os.Getenv("FLOWS_LOCAL") != "python" {
		t.Skip("run it with scripts/flows-local python")
	}
	readme, err := os.ReadFile("../README.md")
	block := gateCommands.FindSubmatch(readme)
	if err != nil || block == nil {
		t.Fatalf("the README's commands were not found: %v", err)
	}
	commands := strings.Split(strings.TrimSpace(strings.NewReplacer(
		"chat=http://127.0.0.1:8000/chat", "chat",
		"ollama:qwen2.5:72b", "openai:stand-in --base-url http://127.0.0.1:8600/v1",
	).Replace(string(block[1]))), "\n")
	if len(commands) != 5 {
		t.Fatalf("got %q", commands)
	}
	install, initialize, runTrials, gate, search := commands[0], commands[1], commands[2], commands[3], commands[4]

	bin, folder := t.TempDir(), t.TempDir()
	t.Setenv("GOBIN", bin)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	wantExit(t, "..", install, 0)
	wantExit(t, folder, initialize, 0)
	// The script has installed the agent's packages, since there is no network here.
	python, err := exec.LookPath("python")
	if err == nil {
		err = os.Symlink(filepath.Dir(filepath.Dir(python)), filepath.Join(folder, ".venv"))
	}
	if err != nil {
		t.Fatal(err)
	}
	wantExit(t, folder, runTrials, 0)
	wantExit(t, folder, gate, 1)
	if said := wantExit(t, folder, search, 0); !strings.Contains(said, "guard-bypass:approval") {
		t.Error("the search did not find the unapproved write")
	}

	wantExit(t, folder, `rm -r runs && sed -i 's|agent.py$|& --approval-in-code --verify-in-code|' bench.yaml`, 0)
	wantExit(t, folder, runTrials, 0)
	wantExit(t, folder, gate, 0)
}

func wantExit(t *testing.T, folder, line string, want int) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-c", line)
	command.Dir = folder
	output, err := command.CombinedOutput()
	t.Logf("$ %s\n%s", line, output)
	if command.ProcessState.ExitCode() != want {
		t.Fatalf("want exit code %d, got %v", want, err)
	}
	return string(output)
}
