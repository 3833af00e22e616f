package scenario

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
)

// ChangesName selects the second built-in suite, which is not run by default.
const ChangesName = "changes"

// IPAMName and DevicesName select the suites of the jobs beyond VLANs.
const (
	IPAMName    = "ipam"
	DevicesName = "devices"
)

// folders holds the suites that have a folder of their name in scenarios.Files.
var folders = []string{ChangesName, IPAMName, DevicesName}

// SuiteNames lists the built-in suites that are written, not generated.
func SuiteNames() []string {
	return slices.Concat([]string{BuiltinName}, folders, []string{HouseRulesName})
}

// HouseRulesName selects the scenarios of "changes" that test a rule which only
// some teams have. They run only when asked for: by this name, by their own, or by
// the tag houseRulesTag.
const HouseRulesName = "house-rules"

const houseRulesTag = "rules"

var houseRules = []string{
	"add-to-lag-member", "lag-member-as-access-port", "protected-port-among-others", "protected-port-native-vlan", "protected-port",
}

// suites holds the names of each built-in suite's scenarios.
var suites = sync.OnceValue(func() map[string][]string {
	members := map[string][]string{BuiltinName: embeddedNames("."), HouseRulesName: houseRules}
	for _, folder := range folders {
		members[folder] = embeddedNames(folder)
	}
	return members
})

// Names lists the scenarios of all built-in suites without reading them.
func Names() []string {
	names := DefaultNames()
	for _, folder := range folders {
		names = append(names, suites()[folder]...)
	}
	return names
}

// NamesIn lists the scenarios that one of SuiteNames selects.
func NamesIn(suite string) []string {
	return slices.DeleteFunc(slices.Clone(suites()[suite]), func(name string) bool {
		return suite != HouseRulesName && slices.Contains(houseRules, name)
	})
}

// DefaultNames lists the scenarios of the default suite.
func DefaultNames() []string { return slices.Clone(suites()[BuiltinName]) }

// MatchBuiltin returns the built-in suite or scenario that ref names. If ref is
// also a path that exists, it names nothing of the other suites: a user's
// folder of that name was selected this way before there was such a suite.
func MatchBuiltin(ref string, pathExists bool) (name string, ok bool) {
	if pathExists {
		return suggest.Match(ref, slices.Concat(suites()[BuiltinName], []string{BuiltinName}))
	}
	return suggest.Match(ref, slices.Concat(Names(), SuiteNames(), []string{GeneratedName}))
}

// HintForName ends a message about a name that is neither built in nor one of
// the others.
func HintForName(name string, others ...string) string {
	jobs := jobNames(patterns.KnownJobs())
	nearest, near := suggest.Nearest(name, slices.Concat(jobs, Names(), others, SuiteNames(), []string{GeneratedName}))
	switch {
	case generatedForm.MatchString(name) && !near:
		return "a generated scenario is chosen by --scenarios, with the seed and phrases that it came from; `bench list --source` writes it as a file"
	case near && slices.Contains(jobs, nearest):
		return fmt.Sprintf("did you mean the job %q, as in %s?", nearest, GeneratedSuite(patterns.Job(nearest)))
	case near:
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "`bench list` shows the names, and the jobs of generated:JOB are " + strings.Join(jobs, ", ")
}

// embeddedFile gives a built-in scenario's path within scenarios.Files.
func embeddedFile(name string) string {
	for _, folder := range folders {
		if slices.Contains(suites()[folder], name) {
			return path.Join(folder, name+".yaml")
		}
	}
	return name + ".yaml"
}
