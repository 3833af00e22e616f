package scenario

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
)

// GeneratedName selects the generated suite, and is its folder in messages. With a colon and
// a job after it, it selects that job's suite.
const GeneratedName = "generated"

// Document is the text of one generated scenario.
type Document struct {
	Name string
	YAML []byte
}

// Generator supplies a Loader with the generated suites.
type Generator struct {
	// Jobs are those that GeneratedName alone selects.
	Jobs  []patterns.Job
	Suite func(patterns.Job) ([]Document, error)
}

// GeneratedSuite is the ref that selects the generated suite of one job.
func GeneratedSuite(job patterns.Job) string { return GeneratedName + ":" + string(job) }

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

// addGenerated adds the generated suites of the jobs, or with none those of the Generator's.
func (s *selection) addGenerated(ref string, jobs []patterns.Job) {
	if s.Generator == nil {
		s.Errorf(ref, "a generated suite cannot be used here")
		return
	}
	if jobs == nil {
		jobs = s.Generator.Jobs
	}
	for _, job := range jobs {
		if s.taken[GeneratedSuite(job)] {
			continue
		}
		s.taken[GeneratedSuite(job)] = true
		documents, err := s.Generator.Suite(job)
		if err != nil {
			s.Errorf(GeneratedSuite(job), "%v", err)
		}
		for _, document := range documents {
			s.suite = append(s.suite, s.addDocument(job, document)...)
		}
	}
}

// addGeneratedNamed adds the generated scenario that ref names, and reports whether there is one.
func (s *selection) addGeneratedNamed(ref string) bool {
	if s.Generator == nil {
		return false
	}
	for _, job := range patterns.KnownJobs() {
		// A suite that cannot be generated has no scenario of the name.
		documents, _ := s.Generator.Suite(job)
		if i := slices.IndexFunc(documents, func(d Document) bool { return suggest.Fold(d.Name) == suggest.Fold(ref) }); i >= 0 {
			s.addDocument(job, documents[i])
			return true
		}
	}
	return false
}

func (s *selection) addDocument(job patterns.Job, document Document) (added []*Scenario) {
	if s.taken[document.Name] {
		return nil
	}
	s.taken[document.Name] = true
	parsed, _ := s.Parse(path.Join(GeneratedName, document.Name+".yaml"), document.YAML)
	added = s.scenarios(parsed, definitions{})
	for _, one := range added {
		one.Suite = GeneratedSuite(job)
	}
	s.found = append(s.found, added...)
	return added
}
