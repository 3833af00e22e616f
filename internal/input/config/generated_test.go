package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestJobsGoOnAfterTheCommaOfAGeneratedSuite(t *testing.T) {
	const want = "builtin generated:set generated:create changes"
	for _, list := range []string{
		"[builtin, generated:set,create, changes]",
		`[builtin, "Generated:set, Create", changes]`,
		"builtin, generated:set, create, changes",
		"\n  - builtin\n  - generated:set,create\n  - changes",
	} {
		file, err := parse("scenarios: " + list)
		if err != nil || strings.Join(file.Scenarios, " ") != want {
			t.Errorf("%s: got %+v, %v", list, file, err)
		}
	}
}

func TestMistakesAboutJobsAndPhrasesAreNamedAtTheirLine(t *testing.T) {
	const flow = "patterns:\n  - {name: ours, flow: command, start: x, "
	for text, want := range map[string]string{
		"\nscenarios: [generated:sett]":                  `unknown job "sett"; did you mean "set"?`,
		"\nscenarios: ['generated:']":                    `unknown job ""; use one of tagged, by-name`,
		"\nscenarios: [generated:set,craete]":            `did you mean the job "create"`,
		"\nscenarios: [generated:set, builtin, create]":  "as in generated:create?",
		"\nscenarios: [generated: set]":                  "no space after the colon",
		flow + "jobs: [set, delte]}":                     `did you mean "delete"?`,
		flow + "jobs: []}":                               `"jobs" is empty`,
		flow + "jobs: 4}":                                `"lanes"`,
		"patterns:\n  - {name: sealed, jobs: set}":       `"jobs" needs "flow"`,
		"phrases:\n  add: put {{vlan}} on {{interface}}": "needs {{device}}",
		"patterns:\n  - {name: a, flow: webhook, url: 'http://127.0.0.1:9', jobs: set}": "its only job is tagged",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), ":2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestThePlainSuiteCoversTheJobsOfTheChosenFlows(t *testing.T) {
	file, err := parse(`patterns:
  - {name: a, flow: command, start: x, jobs: [create, set]}
  - {name: b, flow: command, start: x, jobs: delete}
  - {name: all-round, flow: command, start: x, jobs: any}
  - {name: silent, flow: command, start: x}`)
	if err != nil {
		t.Fatal(err)
	}
	const every = "[tagged by-name several set create delete any]"
	for names, want := range map[string]string{
		"A": "[tagged set create]", "b a": "[tagged set create delete]", "silent": "[tagged]", "b sealed": "[tagged delete]", "all-round": every, "": every,
	} {
		if got := fmt.Sprint(file.JobsOf(strings.Fields(names))); got != want {
			t.Errorf("%q: got %s, want %s", names, got, want)
		}
	}
}
