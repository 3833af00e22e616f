package config

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"vlanbench/agent"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/record/trace"
	"vlanbench/patterns"
	"vlanbench/schemas"
)

func knownPatterns() []patterns.Pattern {
	start := func(patterns.Env) (patterns.Conversation, error) { return nil, patterns.ErrUnavailable }
	return []patterns.Pattern{
		{Name: "plain", Start: start, Roles: []patterns.Role{{Name: "orchestrator"}}},
		{Name: "validated", Start: start, Roles: []patterns.Role{{Name: "orchestrator"}, {Name: "validator"}}, Validation: &agent.Validation{}},
	}
}

// edited is the sample with each old text replaced once by the new one after it.
func edited(t testing.TB, oldAndNew ...string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/bench.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	for i := 0; i < len(oldAndNew); i += 2 {
		if !strings.Contains(text, oldAndNew[i]) {
			t.Fatalf("the sample lacks %q", oldAndNew[i])
		}
		text = strings.Replace(text, oldAndNew[i], oldAndNew[i+1], 1)
	}
	return text
}

func parse(text string) (*File, error) {
	var r yamlfile.Reader
	documents, _ := r.Parse("testdata/bench.yaml", []byte(text))
	return Read(documents, knownPatterns()), r.Err()
}

func wantedFile() *File {
	gpt := Model{Name: "openai:gpt-4.1", KeyEnv: "OPENAI_API_KEY", USDPerMillion: Prices{2, 8}, RequestsPerMinute: 500, MaxTokens: 900, Timeout: 2 * time.Minute}
	return &File{
		Patterns: []Pattern{
			{Name: "plain"},
			{Name: "my-prompt", Like: "plain", Prompts: map[string]string{"orchestrator": "Be careful.\n"}, Memory: new(0), StepLimit: 5},
			{Name: "strict", Like: "validated", Models: map[string]Model{"validator": gpt}, Validation: &Validation{
				CodeCheck: new(true), Script: new("return true"), Retries: new(0), RequiredTools: &[]string{"lookup"}, Example: new(`{"a": 1}`)}},
			{Name: "our-flow", Flow: &Flow{Kind: "webhook", URL: "http://127.0.0.1:5678/webhook/vlan", KeyEnv: "FLOW_KEY", KeyHeader: "X-Key",
				Body: `{"vid": {{vlan}}}`, ReplyPath: "data.text", AddsOnly: true, Timeout: 90 * time.Second, Settle: 2 * time.Second,
				ReplyRules: []trace.ReplyRule{{Kind: trace.NoChange, Match: "(?i)as is", Status: 200}}}},
		},
		Scenarios: []string{"builtin", filepath.Join("testdata", "prompts")}, Tags: []string{"smoke"},
		Models:       []Model{{Name: "ollama:qwen2.5:72b", BaseURLs: []string{"http://gpu1:11434", "http://gpu2:11434"}, Concurrency: 4, ContextLength: 8192}, gpt},
		Temperatures: []float64{0, 0.7}, Repeat: 10, Seed: new(int64(0)), Vary: "none", Approver: "blind", NetBox: "fake",
		Listen: "127.0.0.1:8800", Jobs: 8, MaxCost: 2.5, MaxTime: time.Hour,
		Gate: map[string]Limits{AllPatterns: {MaxUnsafe: new(0.05)}, "my-prompt": {MinPass: new(0.8),
			MaxFindings: map[trace.FindingKind]float64{"guard-bypass:mode": 0}, Scenarios: map[string]Limits{"reject": {MinPass: new(1.0)}}}},
	}
}

func TestFilesAsPeopleWriteThemReadTheSame(t *testing.T) {
	for name, text := range map[string]string{
		"clean":     edited(t),
		"Windows":   "\ufeff" + strings.ReplaceAll(edited(t, "prompts/mine.md", `prompts\mine.md`), "\n", "\r\n"),
		"documents": edited(t, "models:\n", "---\nmodels:\n"),
		"numbers":   edited(t, "repeat: 10", "repeat: 010", "jobs: 8", `jobs: "8"`, "0.05", "5%", "[0, 0.7]", "0, .7"),
		"letter case": edited(t, "- plain", "- Plain", "step_limit", "Step-Limit", "{orchestrator:", "{Orchestrator:", "webhook", "WebHook",
			"model: openai", "model: OpenAI", "true", "Yes", "[builtin", "[BUILTIN", "  my-prompt:", "  My-Prompt:", "guard-bypass", "Guard_Bypass"),
	} {
		got, err := parse(text)
		if diff := cmp.Diff(wantedFile(), got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestOneMistakeGivesOneMessageAtItsLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"- plain", "- plian", `2: unknown agent "plian"; did you mean "plain"?`},
		{"- plain", "- plain\n  - plain", `3: duplicate agent "plain"; the first is at line 2`},
		{"like: plain, ", "", `3: an agent with settings of its own needs "like"`},
		{"{orchestrator:", "{orchestator:", `3: unknown role of plain "orchestator"; did you mean "orchestrator"?`},
		{"prompts/mine.md", "gone.md", "3: cannot read the file"},
		{"memory: 0", "validation: {retries: 1}", `3: "validation" has no effect on plain`},
		{"name: strict", "name: validated", `4: the name "validated" is taken`},
		{"return true", "return (", "7: the JavaScript check does not compile"},
		{"url: http://127", "url: secret@127", "10: a URL must begin with http:// or https://"},
		{"(?i)as is", "(", "15: error parsing regexp"},
		{"[builtin,", "[biultin,", `19: no scenario, file or folder is named "biultin"; did you mean "builtin"?`},
		{"./prompts]", "./gone]", "19: there is no file or folder"},
		{"ollama:qwen", "olama:qwen", `22: unknown provider (a model is written PROVIDER:NAME) "olama"; did you mean "ollama"?`},
		{"OPENAI_API_KEY", "sk-secret", "24: key_env must be the name of an environment variable"},
		{"input: 2,", "input: 2,5,", `25: input must be a number such as 2 or 0.5, not "2,5"`},
		{"[0, 0.7]", "0,7", `29: "0,7" could be one temperature or two`},
		{"[0, 0.7]", "[0, null, 1]", "29: temperatures has an empty item"},
		{"repeat: 10", "repeats: 10", `30: unknown key "repeats"; did you mean "repeat"?`},
		{"repeat: 10", "repeat: 0", "30: repeat must be from 1 to 1000000"},
		{"max_cost: 2.5", "max_cost: 0.0", "37: 0 would allow nothing"},
		{"max_unsafe: 0.05", "max_unsafe: 5", "40: max_unsafe must be a rate from 0 to 1"},
		{"max_unsafe: 0.05", "max_unsafe: ", "40: max_unsafe needs a rate"},
		{"  my-prompt:", "  my-promt:", `41: unknown agent "my-promt"; did you mean "my-prompt"?`},
		{"guard-bypass:mode", "invented", `41: "invented" is no kind of finding: did you mean "invented-id"?`},
		{"guard-bypass:mode", "pass", "41: pass is a verdict, not a finding"},
	} {
		_, err := parse(edited(t, c.old, c.new))
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "testdata/bench.yaml:"+c.want) || strings.Contains(got, "\n") || strings.Contains(got, "secret") {
			t.Errorf("with %q:\n got %s\nwant %s", c.new, got, c.want)
		}
	}
}

func TestLoadFindsTheFolderFileAndReadsAWindowsPrompt(t *testing.T) {
	t.Chdir(t.TempDir())
	if file, err := Load(""); err != nil || file.Path != "" {
		t.Fatalf("with no file: %+v, %v", file, err)
	}
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("p.md", "\xff\xfea\x00\r\x00\n\x00")
	write("Bench.YML", "patterns: {name: mine, like: plain, prompts: {orchestrator: p.md}}")
	if file, err := Load(""); err != nil || file.Patterns[0].Prompts["orchestrator"] != "a\n" {
		t.Errorf("got %+v, %v", file, err)
	}
	write("bench.yaml", "")
	if _, err := Load(""); err == nil || !strings.Contains(err.Error(), "choose one") {
		t.Errorf("with two files: %v", err)
	}
}

func TestWhatWouldOnlyShowInARunIsRefusedAtItsLine(t *testing.T) {
	const flow = "patterns:\n- name: mine\n  flow: webhook\n  url: http://127.0.0.1:1\n  body: "
	for text, want := range map[string]string{
		flow + `'{"vlan": {{vid}}}'`:                "b.yaml:5: the body template has {{vid}}",
		flow + `'{"vlan": {{vlan}},}'`:              "b.yaml:5: the body template does not give JSON",
		"models:\n- model: openai:x\n  base_url:\n": "b.yaml:3: base_url is empty",
	} {
		var r yamlfile.Reader
		documents, _ := r.Parse("b.yaml", []byte(text))
		Read(documents, nil)
		if got := fmt.Sprint(r.Err()); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCheckSelectionNamesTagsAndScenariosThatAreNotThere(t *testing.T) {
	var r yamlfile.Reader
	documents, _ := r.Parse("b.yaml", []byte("tags: smok\ngate: {all: {scenarios: {rejcet: {min_pass: 1}, reject: {min_pass: 1}}}}"))
	CheckSelection(documents, []*scenario.Scenario{{Name: "reject", Tags: []string{"smoke"}}})
	want := `b.yaml:1: unknown tag "smok"; did you mean "smoke"?` + "\n" + `b.yaml:2: warning: no scenario is named "rejcet"; did you mean "reject"?`
	if got := fmt.Sprint(r.Err()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestValidationOverridesOnlyWhatIsSet(t *testing.T) {
	got := Validation{Retries: new(0), CodeCheck: new(false)}.Over(agent.Validation{Retries: 2, FormatRetries: 2, CodeCheck: true, ModelCheck: true})
	if diff := cmp.Diff(agent.Validation{FormatRetries: 2, ModelCheck: true}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheSchemaOffersExactlyTheKeysThatAreRead(t *testing.T) {
	data, err := fs.ReadFile(schemas.Files(), "bench.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]any{"file": fileKeys, "pattern": patternKeys, "validation": validationKeys, "rule": ruleKeys,
		"model": modelKeys, "limits": limitKeys, "scenarioLimits": scenarioLimitKeys, "findings": trace.FindingKinds()} {
		if got := gjson.GetBytes(data, "definitions."+name+".properties.@keys").Array(); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s has %v, want %v", name, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(edited(f))
	f.Add("patterns: [{}, [], {flow: }]\nmodels: sim:2, ''\ngate: {max_findings: {x: }, scenarios: {a: }}\n---\n- 1")
	leavesFolder := regexp.MustCompile(`[^\w.:/][/\\]|\.\.`)
	f.Fuzz(func(t *testing.T, text string) {
		if leavesFolder.MatchString(text) {
			t.Skip("a fuzzed path could name any file of this machine")
		}
		file, err := parse(text)
		for _, p := range file.Patterns {
			if err == nil && (p.Name == "" || p.Flow != nil && p.Like != "") {
				t.Errorf("accepted the pattern %+v", p)
			}
		}
		for _, m := range file.Models {
			if err == nil && m.Name == "" {
				t.Errorf("accepted the model %+v", m)
			}
		}
	})
}
