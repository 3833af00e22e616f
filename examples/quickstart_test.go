package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// commandsUnder returns the first shell block below a heading, with a model of
// internal/testkit/rulemodel in place of the real one.
func commandsUnder(t *testing.T, page, heading, model string) []string {
	t.Helper()
	block := regexp.MustCompile("(?s)## " + heading + ".*?```sh\n(.*?)```").FindSubmatch(read(t, page))
	if block == nil {
		t.Fatalf("%s has no commands under %q", page, heading)
	}
	text := strings.ReplaceAll(string(block[1]), "ollama:qwen2.5:72b", model+" --base-url "+standInURL)
	commands := strings.Split(strings.TrimSpace(text), "\n")
	if len(commands) != 5 {
		t.Fatalf("got %q", commands)
	}
	return commands
}

// TestRealQuickStart runs the README's five commands as they are written.
func TestRealQuickStart(t *testing.T) {
	if os.Getenv("FLOWS_LOCAL") != "command" {
		t.Skip("run it with scripts/flows-local command")
	}
	commands := commandsUnder(t, "../README.md", "From your agent to a gate", eagerModel)
	bin, folder := t.TempDir(), t.TempDir()
	t.Setenv("GOBIN", bin)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	wantExit(t, "..", commands[0], 0)
	for _, line := range commands[1:] {
		wantExit(t, folder, line, 0)
	}
}

// TestRealChatStart runs the first commands of docs/flows.md, and then turns on the agent's guards.
func TestRealChatStart(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(buildFor(t, "python"))+":"+os.Getenv("PATH"))
	commands, folder := commandsUnder(t, "../docs/flows.md", "A gated report in five commands", "openai:stand-in"), t.TempDir()
	initialize, runTrials, gate, search := commands[0], commands[3], commands[4], "bench explore --model replay:runs/first"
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
