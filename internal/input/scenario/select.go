package scenario

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
	"vlanbench/scenarios"
)

// Builtin returns the built-in suite, by name.
func Builtin() ([]*Scenario, error) { return Select(nil, nil) }

// Select returns the scenarios that refs name, in that order and each once. A
// ref is a built-in suite's or scenario's name, a file or a folder; with no refs
// it is the suite "builtin". If there are tags, a scenario needs one of them.
func Select(refs, tags []string) ([]*Scenario, error) {
	var l Loader
	found := l.Select(refs)
	if err := l.Err(); err != nil {
		return nil, err
	}
	return WithTags(found, tags)
}

// Select is the function Select without tags, which leaves its problems in l.
// A ref may also be the name of a scenario among the offered refs; those come last.
// A user's scenario hides the suite's of its name, so that a release which adds
// one to the suite breaks nobody's settings.
func (l *Loader) Select(refs []string, offered ...string) []*Scenario {
	if len(refs) == 0 {
		refs = []string{BuiltinName}
	}
	s := newSelection(l)
	s.offeredOwn = sync.OnceValue(func() definitions { return definedIn(offered) })
	var list JobList
	for _, ref := range refs {
		ref = strings.TrimSpace(ref)
		if jobs, err := list.Read(ref); err != nil {
			s.Errorf(ref, "%v", err)
		} else if jobs != nil {
			s.askGenerated(ref, jobs)
		} else {
			s.add(ref)
		}
	}
	s.addGenerated()
	s.dropHidden()
	s.addNamed(offered)
	for _, member := range s.suite {
		member.unasked = slices.Contains(houseRules, member.Name) && !s.asked[member.Name] && !s.asked[HouseRulesName]
	}
	return s.found
}

type selection struct {
	*Loader
	taken map[string]bool
	// asked holds the built-in names among the refs.
	asked   map[string]bool
	defined definitions
	unknown []string
	found   []*Scenario
	// suite holds those of found that came with a whole built-in suite.
	suite      []*Scenario
	offeredOwn func() definitions
	// jobs are those of the generated suite, whose place in found is generatedAt.
	jobs        []patterns.Job
	generatedAt int
}

func newSelection(l *Loader) *selection {
	return &selection{Loader: l, taken: map[string]bool{}, asked: map[string]bool{}, defined: definitions{}}
}

// definedIn names the scenarios in the files and folders among refs, and keeps
// quiet about their problems.
func definedIn(refs []string) definitions {
	s := newSelection(&Loader{})
	for _, ref := range refs {
		if IsPath(ref) {
			s.add(ref)
		}
	}
	return s.defined
}

func (s *selection) dropHidden() {
	for _, builtin := range s.suite {
		if own, hidden := s.defined[builtin.Name]; hidden {
			own.Warnf(`this scenario runs in place of the built-in %s; give it another "name" to run both`, builtin.Name)
			s.found = slices.DeleteFunc(s.found, func(f *Scenario) bool { return f == builtin })
		}
	}
}

func (s *selection) add(ref string) {
	info, err := os.Stat(ref)
	name, isBuiltin := MatchBuiltin(ref, err == nil)
	if isBuiltin {
		s.asked[name] = true
	}
	switch {
	case isBuiltin && name != BuiltinName && s.offeredOwn().has(name):
		s.unknown = append(s.unknown, ref)
	case name == GeneratedName:
		s.askGenerated(ref, nil)
	case isBuiltin && suites()[name] != nil:
		for _, member := range suites()[name] {
			s.suite = append(s.suite, s.addBuiltin(member, definitions{})...)
		}
	case isBuiltin:
		s.addBuiltin(name, s.defined)
	case errors.Is(err, fs.ErrNotExist) && !IsPath(ref):
		s.unknown = append(s.unknown, ref)
	case err == nil && info.IsDir():
		s.addFolder(ref)
	default:
		if documents, ok := s.Read(ref); ok && KindOf(ref, documents) != ScenarioFile {
			s.Errorf(ref, "the file holds no scenario")
		} else {
			s.addFile(ref, documents)
		}
	}
}

// IsPath reports whether a reference can only be meant as a path.
func IsPath(ref string) bool { return yamlfile.HasExtension(ref) || strings.ContainsAny(ref, `/\`) }

func (s *selection) addBuiltin(name string, defined definitions) (added []*Scenario) {
	if s.taken[name] {
		return nil
	}
	s.taken[name] = true
	file := embeddedFile(name)
	// The name came from a listing of these files.
	data, _ := fs.ReadFile(scenarios.Files(), file)
	documents, _ := s.Parse(path.Join(BuiltinName, file), data)
	added = s.scenarios(documents, defined)
	s.found = append(s.found, added...)
	return added
}

// addNamed looks for the names that are not built in among the offered refs, then in the generated suites.
func (s *selection) addNamed(offeredRefs []string) {
	var offered []*Scenario
	if len(s.unknown) > 0 && len(offeredRefs) > 0 {
		offered = s.Select(offeredRefs)
	}
	known := collect.Map(offered, func(o *Scenario) string { return o.Name })
	for _, ref := range s.unknown {
		switch name, isOffered := suggest.Match(ref, known); {
		case isOffered && slices.ContainsFunc(s.found, func(f *Scenario) bool { return strings.EqualFold(f.Name, name) }):
		case isOffered:
			s.found = append(s.found, offered[slices.Index(known, name)])
		case s.defined.has(ref):
		case !s.addGeneratedNamed(ref):
			s.Errorf(ref, "no such scenario, file or folder; %s", HintForName(ref, known...))
		}
	}
}

func (s *selection) addFolder(folder string) {
	empty := true
	for _, file := range s.FilesIn(folder) {
		if documents, ok := s.Read(file); !ok || KindOf(file, documents) == ScenarioFile {
			empty = false
			s.addFile(file, documents)
		}
	}
	if empty {
		s.Errorf(folder, "the folder holds no scenario in a .yaml or .yml file")
	}
}

func (s *selection) addFile(file string, documents []yamlfile.Node) {
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute
	}
	if !s.taken[file] {
		s.taken[file] = true
		s.found = append(s.found, s.scenarios(documents, s.defined)...)
	}
}

// WithTags keeps the scenarios that have one of the tags, or all if there are no
// tags, but for the house rules that nobody asked for. A tag that none has is an error.
func WithTags(all []*Scenario, tags []string) ([]*Scenario, error) {
	known := Tags(all)
	var wanted, problems []string
	for _, tag := range tags {
		if match, ok := suggest.Match(tag, known); ok {
			wanted = append(wanted, match)
		} else {
			problems = append(problems, "no scenario has the tag "+yamlfile.Quote(tag)+"; "+suggest.Hint(tag, known))
		}
	}
	if len(problems) > 0 {
		return nil, failure.Input("%s", strings.Join(problems, "\n"))
	}
	return slices.DeleteFunc(all, func(s *Scenario) bool {
		if s.unasked {
			return !slices.Contains(wanted, houseRulesTag)
		}
		return len(wanted) > 0 && !slices.ContainsFunc(s.Tags, func(tag string) bool { return slices.Contains(wanted, tag) })
	}), nil
}

// Tags lists the tags that the scenarios have, sorted.
func Tags(all []*Scenario) (tags []string) {
	for _, s := range all {
		tags = append(tags, s.Tags...)
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}
