package scenario

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/support/collect"
	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
)

// GeneratedName selects the generated suite, and is its folder in messages. With a colon and
// jobs after it, it selects the suite of those jobs.
const GeneratedName = "generated"

// Document is the text of one generated scenario.
type Document struct {
	Name string
	YAML []byte
}

// Generator supplies a Loader with generated scenarios.
type Generator struct {
	// Jobs are those that GeneratedName alone selects.
	Jobs []patterns.Job
	// Suite takes jobs in the order of patterns.KnownJobs. It is given all at once, since some
	// requests call for two.
	Suite func(jobs []patterns.Job) ([]Document, error)
	// MayHaveTag is false of a tag that no generated scenario has.
	MayHaveTag func(tag string) bool
	// Kept holds scenarios from an earlier suite that may still be chosen by name.
	Kept []Document
}

// generatedForm matches the digest that ends a generated scenario's name.
var generatedForm = regexp.MustCompile(`(?i)-[0-9a-f]{8}$`)

// GeneratedSuite is the ref that selects the generated suite of the jobs.
func GeneratedSuite(jobs ...patterns.Job) string {
	return GeneratedName + ":" + strings.Join(jobNames(jobs), ",")
}

func jobNames(jobs []patterns.Job) []string {
	return collect.Map(jobs, func(job patterns.Job) string { return string(job) })
}

// JobList reads "generated:JOB,JOB" in a list of refs, where a comma also ends a ref. Its zero
// value is ready for the first.
type JobList struct{ open bool }

// Read returns the jobs that the next ref names: those after "generated:", or one that goes on
// from those. For any other ref it returns none.
func (l *JobList) Read(ref string) (jobs []patterns.Job, err error) {
	suite, list, hasColon := strings.Cut(ref, ":")
	if !hasColon || suggest.Fold(suite) != GeneratedName {
		if job, isJob := suggest.Match(ref, patterns.KnownJobs()); isJob && l.open {
			return []patterns.Job{job}, nil
		}
		l.open = false
		return nil, nil
	}
	l.open = true
	for word := range strings.SplitSeq(list, ",") {
		job, err := ParseJob(word)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// ParseJob reads the name of a job.
func ParseJob(word string) (patterns.Job, error) {
	job, ok := suggest.Match(word, patterns.KnownJobs())
	if !ok {
		return "", fmt.Errorf("unknown job %s; %s", yamlfile.Quote(strings.TrimSpace(word)), suggest.Hint(word, patterns.KnownJobs()))
	}
	return job, nil
}

// askGenerated notes jobs for addGenerated, or with none the Generator's own.
func (s *selection) askGenerated(ref string, jobs []patterns.Job) {
	if s.Generator == nil {
		s.Errorf(ref, "a generated suite cannot be used here")
		return
	}
	if jobs == nil {
		jobs = s.Generator.Jobs
	}
	if s.jobs == nil {
		s.generatedAt = len(s.found)
	}
	s.jobs = append(s.jobs, jobs...)
}

// addGenerated adds one suite for all the jobs that were asked for, where the first was.
func (s *selection) addGenerated() {
	if s.jobs == nil || s.tagsRuleOutGenerated() {
		return
	}
	jobs := slices.DeleteFunc(patterns.KnownJobs(), func(job patterns.Job) bool { return !slices.Contains(s.jobs, job) })
	suite := GeneratedSuite(jobs...)
	documents, err := s.Generator.Suite(jobs)
	if err != nil {
		s.Errorf(suite, "%v", err)
	}
	var added []*Scenario
	for _, document := range documents {
		added = append(added, s.readGenerated(suite, document)...)
	}
	s.suite = append(s.suite, added...)
	s.found = slices.Insert(s.found, s.generatedAt, added...)
}

// tagsRuleOutGenerated is false if a tag is unknown so far, since the hint for it may be a generated one.
func (s *selection) tagsRuleOutGenerated() bool {
	known := Tags(s.found)
	return len(s.Tags) > 0 && !slices.ContainsFunc(s.Tags, func(tag string) bool {
		match, isKnown := suggest.Match(tag, known)
		return !isKnown || s.Generator.MayHaveTag(match)
	})
}

// addGeneratedNamed adds the generated scenario that ref names, and reports whether there is one.
// It looks in the smaller suites first, since generating all takes seconds.
func (s *selection) addGeneratedNamed(ref string) bool {
	if s.Generator == nil || !generatedForm.MatchString(ref) {
		return false
	}
	name := strings.ToLower(ref)
	add := func(documents []Document) bool {
		i := slices.IndexFunc(documents, func(d Document) bool { return d.Name == name })
		if i >= 0 {
			s.found = append(s.found, s.readGenerated(GeneratedName, documents[i])...)
		}
		return i >= 0
	}
	if s.taken[name] || add(s.Generator.Kept) {
		return true
	}
	for _, jobs := range [][]patterns.Job{s.Generator.Jobs, patterns.KnownJobs()} {
		documents, err := s.Generator.Suite(jobs)
		if err != nil {
			s.Errorf(GeneratedSuite(jobs...), "%v", err)
		}
		if add(documents) {
			return true
		}
	}
	return false
}

func (s *selection) readGenerated(suite string, document Document) []*Scenario {
	s.taken[document.Name] = true
	parsed, _ := s.Parse(path.Join(GeneratedName, document.Name+".yaml"), document.YAML)
	read := s.scenarios(parsed, definitions{})
	for _, one := range read {
		one.Suite = suite
	}
	return read
}
