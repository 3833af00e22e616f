package suggest

import "testing"

func TestHint(t *testing.T) {
	valid := []string{"expect", "end", "step_limit", "inventory"}
	for word, want := range map[string]string{
		"expcet":     `did you mean "expect"?`,
		"Step-Limti": `did you mean "step_limit"?`,
		"inv":        `did you mean "inventory"?`,
		"端口名称":       "use one of expect, end, step_limit, inventory",
		"x":          "use one of expect, end, step_limit, inventory",
		"":           "use one of expect, end, step_limit, inventory",
	} {
		if got := Hint(word, valid); got != want {
			t.Errorf("Hint(%q) = %s, want %s", word, got, want)
		}
	}
}

func TestMatchPrefersTheExactWord(t *testing.T) {
	valid := []string{"no_change", "no-change"}
	for word, want := range map[string]string{"no-change": "no-change", " No Change ": "no_change", "nochange": ""} {
		if got, _ := Match(word, valid); got != want {
			t.Errorf("Match(%q) = %q, want %q", word, got, want)
		}
	}
}
