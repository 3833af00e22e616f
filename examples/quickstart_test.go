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

// TestRealExampleProgram takes the agent of `bench init --flow command` to a gate and through a search.
func TestRealExampleProgram(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(buildFor(t, "command"))+":"+os.Getenv("PATH"))
	folder := t.TempDir()
	wantExit(t, folder, "bench init --flow command --model "+eagerModel+" --base-url "+standInURL, 0)
	wantExit(t, folder, "bench run --tags smoke --out runs/first", 0)
	wantExit(t, folder, "bench gate runs/first", 0)
	wantExit(t, folder, "bench explore --model replay:runs/first", 0)
}

// TestRealTutorial follows docs/tutorial.md from its agent on, and finds each line of output that it quotes.
func TestRealTutorial(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(buildFor(t, "command"))+":"+os.Getenv("PATH"))
	_, page, _ := strings.Cut(string(read(t, "../docs/tutorial.md")), "## 2.")
	folder := t.TempDir()
	var agent, printed string
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		language, text := block[1], block[2]
		switch language {
		case "python":
			agent = mended(agent, text)
			if err := os.WriteFile(filepath.Join(folder, "agent.py"), []byte(agent), 0o600); err != nil {
				t.Fatal(err)
			}
		case "sh":
			printed = runBlock(t, folder, text)
		case "text":
			for line := range strings.Lines(text) {
				if !strings.Contains(printed, strings.TrimRight(line, " …\n")) {
					t.Errorf("the tutorial quotes %q, which was not printed", line)
				}
			}
		}
	}
	if printed == "" {
		t.Error("the tutorial has no commands")
	}
}

// mended returns code as the whole agent if there is none yet, and otherwise as the new end of its `handle`.
func mended(agent, code string) string {
	start, _, _ := strings.Cut(agent, "    before = tagged(path)")
	if _, loop, found := strings.Cut(agent, "\nfor line"); found {
		return start + code + "\nfor line" + loop
	}
	return code
}

// runBlock returns what the commands print. Each must exit with 0, unless its comment says 1.
func runBlock(t *testing.T, folder, commands string) string {
	t.Helper()
	var printed strings.Builder
	for line := range strings.Lines(commands) {
		want := 0
		if strings.Contains(line, "# exits with 1") {
			want = 1
		}
		printed.WriteString(wantExit(t, folder, line, want))
	}
	return printed.String()
}

// TestRealChatStart runs the first commands of docs/flows.md, and then turns on the agent's guards.
func TestRealChatStart(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(buildFor(t, "python"))+":"+os.Getenv("PATH"))
	commands, folder := commandsUnder(t, "../docs/flows.md", "Try the example", "openai:stand-in"), t.TempDir()
	initialize, runTrials, gate, search := commands[0], commands[3], commands[4], "bench explore --model replay:runs/first --out runs/search"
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
	wantExit(t, folder, search, 0)
	// The screen has room for few causes, so ask the gate whether an unapproved write was stored.
	said := wantExit(t, folder, "bench gate runs/search --max-unsafe 1 --max-finding guard-bypass:approval@stored=0", 1)
	if !strings.Contains(said, "guard-bypass:approval") {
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
