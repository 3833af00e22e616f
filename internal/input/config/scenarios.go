package config

import (
	"os"
	"path/filepath"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/support/suggest"
)

func readScenarios(list yamlfile.Node) (refs []string) {
	var jobList scenario.JobList
	for _, n := range list.Split() {
		if n.Has(scenario.GeneratedName) {
			n.Errorf("write generated:JOB with no space after the colon")
			continue
		}
		if jobs, err := jobList.Read(n.Text()); err != nil {
			n.Errorf("%v", err)
			continue
		} else if jobs != nil {
			for _, job := range jobs {
				refs = append(refs, scenario.GeneratedSuite(job))
			}
			continue
		}
		path := n.Path()
		_, err := os.Stat(path)
		if name, builtin := scenario.MatchBuiltin(n.Text(), err == nil); builtin {
			refs = append(refs, name)
		} else if err != nil && scenario.IsPath(n.Text()) {
			n.Errorf("there is no file or folder %s", yamlfile.Quote(path))
		} else if err != nil {
			n.Errorf("no scenario, file or folder is named %s; %s", yamlfile.Quote(n.Text()), scenario.HintForName(n.Text()))
		} else if filepath.Base(path) == path {
			// So that it is never taken for a built-in scenario's name.
			refs = append(refs, "."+string(filepath.Separator)+path)
		} else {
			refs = append(refs, path)
		}
	}
	return refs
}

// CheckSelection reports what a file says of tags and scenarios that its own
// "scenarios" lack. A limit is only warned of, as --scenarios may supply it.
func CheckSelection(documents []yamlfile.Node, selected []*scenario.Scenario) {
	n, tags := yamlfile.Join(documents), scenario.Tags(selected)
	for _, tag := range n.Get("tags").Split() {
		if _, ok := suggest.Match(tag.Text(), tags); !ok {
			yamlfile.Unknown(tag, "tag", tag.Text(), tags)
		}
	}
	names := []string{"*"}
	for _, s := range selected {
		names = append(names, s.Name)
	}
	limits := []yamlfile.Node{n.Get("gate")}
	for _, e := range n.Get("gate").Entries() {
		limits = append(limits, e.Value)
	}
	for _, limit := range limits {
		for _, e := range limit.Get("scenarios").Entries() {
			if name, _ := suggest.Match(e.Key.Text(), names); name != e.Key.Text() {
				e.Key.Warnf("no scenario is named %s; %s", yamlfile.Quote(e.Key.Text()), suggest.Hint(e.Key.Text(), names))
			}
		}
	}
}
