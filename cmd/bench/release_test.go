package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"vlanbench/internal/record/trace"
	"vlanbench/patterns"
)

// firstRelease holds files that commit 60ed5fb wrote or read. Never rewrite them.
// testdata/script/release.txtar reports, resumes and gates them.
const firstRelease = "testdata/release-60ed5fb"

// releases holds the samples of every release. Each has a script that opens them.
var releases = []string{firstRelease, "testdata/release-a9de770"}

// Released Go patterns compare requests with ==, so Request must stay comparable.
var _ map[patterns.Request]bool

func TestReleasedTrialsKeepTheirIDs(t *testing.T) {
	var runs []string
	for _, release := range releases {
		runs = append(runs, filepath.Join(release, "run"), filepath.Join(release, "search"))
	}
	for _, run := range runs {
		records, err := recordsOf(run)
		if err != nil || len(records) == 0 {
			t.Fatalf("%s has %d records: %v", run, len(records), err)
		}
		for _, record := range records {
			var choices []trace.Choice
			if record.Explored {
				choices = record.Choices
			}
			if got := record.TrialID(choices...); got != record.ID {
				t.Errorf("trial %s of %s, with %v, would now be %s", record.ID, run, choices, got)
			}
		}
	}
}

func releasedFile(t *testing.T, release, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(release, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// fieldPaths adds the path of every field in a JSON document, as in ".groups[].pattern".
func fieldPaths(paths map[string]bool, path string, value any) {
	paths[path] = true
	switch v := value.(type) {
	case map[string]any:
		for key, field := range v {
			fieldPaths(paths, path+"."+key, field)
		}
	case []any:
		for _, item := range v {
			fieldPaths(paths, path+"[]", item)
		}
	}
}

func TestTheJSONReportKeepsItsReleasedFields(t *testing.T) {
	pathsOf := func(document []byte) map[string]bool {
		var value any
		if err := json.Unmarshal(document, &value); err != nil {
			t.Fatal(err)
		}
		paths := map[string]bool{}
		fieldPaths(paths, "", value)
		return paths
	}
	for _, release := range releases {
		report, err := exec.Command("bench", "report", filepath.Join(release, "run"), "--format", "json").Output()
		if err != nil {
			t.Fatal(err)
		}
		now := pathsOf(report)
		for path := range pathsOf(releasedFile(t, release, "report.json")) {
			if !now[path] {
				t.Errorf("the report of %s has lost %s", release, path)
			}
		}
	}
}
