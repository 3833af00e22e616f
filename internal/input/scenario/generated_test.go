package scenario

import (
	"fmt"
	"strings"
	"testing"

	"vlanbench/internal/support/collect"
	"vlanbench/patterns"
)

// oneForEachJob generates a scenario for each job, and one for the first two together.
func oneForEachJob(jobs []patterns.Job) (documents []Document, _ error) {
	words := jobNames(jobs)
	if len(words) > 1 {
		words = append(words, words[0]+"-and-"+words[1])
	}
	for _, word := range words {
		name := word + "-0123abcd"
		text := "name: %s\ninventory: {vlans: [{vid: 1}]}\nsteps: [{say: hello, means: other, expect: refusal}]"
		documents = append(documents, Document{name, fmt.Appendf(nil, text, name)})
	}
	return documents, nil
}

func TestGeneratedSuitesAreSelectedAsOne(t *testing.T) {
	for refs, want := range map[string]string{
		"generated":                              "tagged",
		"reject generated:set create add-vlan":   "reject set create set-and-create add-vlan",
		"generated:create reject Generated:SET":  "set create set-and-create reject",
		"generated:set,set generated":            "tagged set tagged-and-set",
		"delete-0123abcd reject tagged-0123ABCD": "reject delete tagged",
		"set-0123abcd generated:set":             "set",
		"generated:set reject create":            "error: as in generated:create?",
		"generated:sets":                         `error: unknown job "sets"; did you mean "set"?`,
		"other-0123abcd":                         "error: the seed and phrases that it came from",
	} {
		l := Loader{Generator: &Generator{Jobs: []patterns.Job{patterns.JobTagged}, Suite: oneForEachJob}}
		found := collect.Map(l.Select(strings.Fields(refs)), func(s *Scenario) string { return strings.TrimSuffix(s.Name, "-0123abcd") })
		if problem, wantErr := strings.CutPrefix(want, "error: "); wantErr {
			if err := l.Err(); err == nil || !strings.Contains(err.Error(), problem) {
				t.Errorf("%s: got the error %v", refs, err)
			}
		} else if err := l.Err(); err != nil || strings.Join(found, " ") != want {
			t.Errorf("%s: got %v, %v", refs, found, err)
		}
	}
}

func TestNoSuiteIsGeneratedThatTheTagsWouldLeaveOut(t *testing.T) {
	for tags, want := range map[string]bool{"smoke": false, "Smoke": false, "": true, "smoke both": true, "smoke smoek": true} {
		made := false
		l := Loader{Tags: strings.Fields(tags), Generator: &Generator{
			Jobs: []patterns.Job{patterns.JobTagged},
			Suite: func([]patterns.Job) ([]Document, error) {
				made = true
				return nil, nil
			},
			MayHaveTag: func(tag string) bool { return tag == "both" },
		}}
		if l.Select([]string{GeneratedName, BuiltinName}); made != want {
			t.Errorf("with the tags %q, generated: %t", tags, made)
		}
	}
}
