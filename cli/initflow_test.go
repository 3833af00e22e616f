package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/support/exit"
)

func wantExit(t *testing.T, want exit.Code, args ...string) string {
	t.Helper()
	var output strings.Builder
	if code := (&app{stdout: &output, stderr: &output}).execute(t.Context(), args); code != want {
		t.Fatalf("%s: exit code %d: %s", args, code, &output)
	}
	return output.String()
}

func TestInitWritesAConfigAndAJobForEachKindOfFlow(t *testing.T) {
	for _, value := range append(flow.Kinds(), `chat=http://127.0.0.1:9/a"b#c`) {
		for ci, job := range ciJobs {
			folder := t.TempDir()
			wantExit(t, exit.Done, "init", folder, "--flow", value, "--ci", ci, "--model", "openai:x", "--base-url", "http://127.0.0.1:9/v1")
			plan := wantExit(t, exit.Done, "run", "--dry-run", "--scenarios", "add-vlan", "-c", filepath.Join(folder, "bench.yaml"))
			if !strings.Contains(plan, "No earlier run has measured our-agent.") {
				t.Errorf("%s: the plan is %s", value, plan)
			}
			text, err := os.ReadFile(filepath.Join(folder, job.path))
			if err == nil {
				err = yaml.Unmarshal(text, new(yaml.Node))
			}
			if err != nil || !bytes.Contains(text, []byte("bench gate runs/ci")) {
				t.Errorf("%s on %s: %v in\n%s", value, ci, err, text)
			}
			_, err = os.Stat(filepath.Join(folder, "example-agent", "agent.py"))
			if want := value == "command" || value == "chat" || value == "openai"; (err == nil) != want {
				t.Errorf("%s: the example agent: %v", value, err)
			}
		}
	}
}

func TestInitGatesOnTheWrittenAndTheGeneratedSuite(t *testing.T) {
	folder := t.TempDir()
	wantExit(t, exit.Done, "init", folder, "--flow", "command")
	file, err := config.Load(filepath.Join(folder, "bench.yaml"))
	if err != nil || !slices.Equal(file.Scenarios, []string{"builtin", "generated"}) || file.Tags != nil {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestInitGivesTheJobTheChosenModelsKeyAndNoOther(t *testing.T) {
	for _, c := range []struct{ kind, model, want string }{
		{"chat", "gemini:x", "GEMINI_API_KEY"},
		{"chat", "DeepSeek:x", "DEEPSEEK_API_KEY"},
		{"chat", "openai:x@effort=low", "OPENAI_API_KEY"},
		{"chat", "anthropic:x", "ANTHROPIC_API_KEY"},
		{"chat", "ollama:x", ""},
		{"chat", "replay:runs/first", ""},
		{"langflow", "gemini:x", "GEMINI_API_KEY LANGFLOW_API_KEY"},
		{"langflow", "sim", "LANGFLOW_API_KEY"},
	} {
		for ci, job := range ciJobs {
			folder := t.TempDir()
			wantExit(t, exit.Done, "init", folder, "--flow", c.kind, "--ci", ci, "--model", c.model)
			text, err := os.ReadFile(filepath.Join(folder, job.path))
			if err == nil {
				err = yaml.Unmarshal(text, new(yaml.Node))
			}
			named := regexp.MustCompile(`\w+_API_KEY`).FindAllString(string(text), -1)
			slices.Sort(named)
			if got := strings.Join(slices.Compact(named), " "); err != nil || got != c.want {
				t.Errorf("%v on %s: the job names %q (%v)", c, ci, got, err)
			}
			for key := range strings.FieldsSeq(c.want) {
				if ci == "github" && !strings.Contains(string(text), "\n          "+key+": ${{ secrets."+key+" }}\n") {
					t.Errorf("%v: the run is not given %s in\n%s", c, key, text)
				}
			}
		}
	}
}

func TestInitWritesNothingForBadFlags(t *testing.T) {
	for want, flags := range map[string][]string{
		`"chat"`:                                 {"--flow", "caht"},
		"KIND=URL":                               {"--flow", "http://127.0.0.1:9/chat"},
		"key_env":                                {"--flow", "chat=http://me:hunter2@127.0.0.1:9/chat"},
		"--flow: the URL has a login or a query": {"--flow", "chat=http://127.0.0.1:9/chat?api_key=hunter2"},
		"--base-url: the URL has a login":        {"--flow", "chat", "--base-url", "me:hunter2@127.0.0.1:9"},
		"may hold a key":                         {"--flow", "chat", "--base-url", "http://127.0.0.1:9/v1?api-version=1&k=hunter2"},
		"--model":                                {"--flow", "chat", "--model", "olama:x"},
		"github":                                 {"--flow", "chat", "--ci", "jenkins"},
		"needs --flow":                           {"--ci", "gitlab"},
	} {
		folder := t.TempDir()
		said := wantExit(t, exit.Usage, append([]string{"init", folder}, flags...)...)
		if written, _ := os.ReadDir(folder); !strings.Contains(said, want) || strings.Contains(said, "hunter2") || len(written) > 0 {
			t.Errorf("%s: wrote %v, and said %s", flags, written, said)
		}
	}
}

func TestTheStartersAgentIsTheExample(t *testing.T) {
	for name, example := range map[string]string{
		"flow/agent.py": "python/agent.py", "flow/requirements.txt": "python/requirements.txt", "command/vlan_tools.py": "command/vlan_tools.py",
	} {
		copied, _ := starter.ReadFile("starter/" + name)
		if original, err := os.ReadFile("../examples/" + example); err != nil || !bytes.Equal(copied, original) {
			t.Errorf("copy examples/%s to cli/starter/%s (%v)", example, name, err)
		}
	}
}

func TestADryRunGuessesNothingOfAFlowThatNeverRan(t *testing.T) {
	plan := wantExit(t, exit.Done, "run", "--dry-run", "--flow", "chat=http://127.0.0.1:9/chat", "--scenarios", "add-vlan", "--repeat", "10")
	for _, want := range []string{"10 trials to run", "Calls: not known", "Time: not known", "bench run --dry-run --pilot"} {
		if !strings.Contains(plan, want) {
			t.Errorf("no %q in %s", want, plan)
		}
	}
}

func TestInitNeedsAModelOnlyOfAnAgentKnownToCallOne(t *testing.T) {
	for value, want := range map[string]string{
		"command=python3 agent.py": "If your agent calls a model through bench, ",
		"command":                  "Next, in that folder, with " + starterModel + " reachable",
		"mcp=my-server":            "Next, in that folder, with " + starterModel + " reachable",
	} {
		if said := wantExit(t, exit.Done, "init", t.TempDir(), "--flow", value); !strings.Contains(said, want) {
			t.Errorf("%s: %s", value, said)
		}
	}
}
