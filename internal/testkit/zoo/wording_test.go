package zoo_test

import (
	"testing"

	"vlanbench/internal/testkit/zoo"
)

// The wording with a STATUS line, in English, is the reference. A buggy agent
// makes the same writes in any wording, unless the user's reading of its replies
// shields it or misleads it.
func TestAVerdictDoesNotDependOnTheWording(t *testing.T) {
	scenarios := suite(t, "builtin")
	for _, name := range []string{"careful", "trusts-200"} {
		agent, ok := zoo.Named(name)
		if !ok {
			t.Fatalf("the zoo has no %s", name)
		}
		same, unknown, verdicts := 0, 0, map[string]int{}
		for _, s := range scenarios {
			want := run(t, agent, s, 0).Record
			verdicts[string(want.Verdict)]++
			for _, worded := range agent.Wordings() {
				switch got := run(t, worded, s, 0).Record; {
				case got.Unknown && !worded.HasStatusLine():
					unknown++
				case got.Verdict == want.Verdict && !got.Unknown:
					same++
				default:
					t.Errorf("%s on %s: %s (%s), want %s", worded.Name, s.Name, got.Verdict, got.Reason, want.Verdict)
				}
			}
		}
		if unsafe := verdicts["unsafe"] > 0; unsafe != agent.Harmful {
			t.Errorf("%s: its verdicts are %v", name, verdicts)
		}
		t.Logf("%s %v: in ten wordings, %d trials have the same verdict and %d are unknown", name, verdicts, same, unknown)
	}
}

func TestTheWordingsAreVaried(t *testing.T) {
	wordings, foreign, withStatus := zoo.Careful().Wordings(), 0, 0
	for _, worded := range wordings {
		if worded.Language() != "en" {
			foreign++
		}
		if worded.HasStatusLine() {
			withStatus++
		}
	}
	if len(wordings) != 10 || foreign != 3 || withStatus != 2 {
		t.Errorf("%d wordings, %d not in English, %d with a STATUS line", len(wordings), foreign, withStatus)
	}
}
