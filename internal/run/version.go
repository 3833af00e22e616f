package run

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"vlanbench/internal/agents/agentversion"
	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/internal/record/trace"
)

// findVersions asks git for the version of each started flow that states none. It runs
// before any flow does, since a flow may write files.
func (r *request) findVersions() {
	for _, c := range r.patterns {
		if c.isFlow() && c.flow.Version == "" && c.flow.Started() {
			c.flow.Version, c.versionFromGit = r.gitVersion(c.flow), true
		}
	}
}

// gitVersion joins the versions of the repositories that hold the flow's folder, and
// the files that its start commands name.
func (r *request) gitVersion(s *flow.Spec) string {
	home, commands := cmp.Or(s.Folder, "."), s.Start
	for _, c := range s.Copies {
		commands += " " + c.Start
	}
	words, _ := shellquote.Split(commands) // The shell reports a bad command.
	var versions []string
	for _, path := range append([]string{"."}, words...) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(home, path)
		}
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if !info.IsDir() {
			path = filepath.Dir(path)
		}
		if version := agentversion.Of(path, r.isOwnFile); version != "" && !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	return strings.Join(versions, ",")
}

// ownNames are the files and folders that bench init and the CI jobs write.
var ownNames = []string{".schemas", ".vlanbench", "vlanbench.yml", "vlanbench.gitlab-ci.yml", "junit.xml", "signoff.html",
	store.ReportFile, store.FlowLogFile, store.NotesFile, config.WordingsFile}

// isOwnFile reports whether path is bench's and not the agent's: the config, a scenario,
// a baseline, a report or a part of a run folder.
func (r *request) isOwnFile(path string) bool {
	folder := filepath.Dir(path)
	_, _, ofRun := store.Owner(path)
	if ofRun || slices.Contains(ownNames, filepath.Base(path)) || filepath.Base(folder) == ".schemas" {
		return true
	}
	switch filepath.Ext(path) {
	case ".jsonl":
		return store.HoldsRecords(path)
	case ".yaml", ".yml":
		return slices.ContainsFunc(slices.Concat([]string{r.file.Path}, r.file.Scenarios, r.flags.Scenarios), func(given string) bool {
			return sameFile(given, path) || sameFile(given, folder)
		})
	}
	return false
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// refuseStaleResume keeps a finished run from passing for a test of today's agent, where
// the user has not said that it is the same agent: git cannot see all that an agent runs.
// m and plan are from planRun.
func (r *request) refuseStaleResume(resumed *store.Run, m *store.Manifest, plan *trialPlan) error {
	i := slices.IndexFunc(m.Patterns, func(p store.Pattern) bool {
		fromGit := func(c *chosenPattern) bool { return c.Name == p.Name && c.versionFromGit }
		return p.Flow != "" && (p.Version == "" || slices.ContainsFunc(r.patterns, fromGit))
	})
	if resumed == nil || i < 0 {
		return nil
	}
	if finished, err := isFinished(resumed, m, plan); err != nil || !finished {
		return err
	}
	return fmt.Errorf("cannot resume %s: nothing is left to do, and nothing proves the version of agent %s, which may have changed since. "+
		"Start a new run; give the agent a `version` in bench.yaml to make that one resumable", resumed.Path, m.Patterns[i].Name)
}

func isFinished(resumed *store.Run, m *store.Manifest, plan *trialPlan) (bool, error) {
	if resumed.Manifest.Planned == 0 {
		return false, nil // An unfinished search, or an empty shard.
	}
	if m.Settings.Depth == 0 {
		err := plan.Skip(resumed)
		return plan.Left() == 0, err
	}
	finished := reflect.DeepEqual(m.Matrices, resumed.Manifest.Matrices)
	err := resumed.Each(func(record *trace.Record) error {
		finished = finished && (!worthRetrying(record) || record.Fate == trace.FateUndetermined)
		return nil
	})
	return finished, err
}
