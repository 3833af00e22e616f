package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"vlanbench/internal/judge/wording"
	"vlanbench/internal/record/trace"
)

// Words is wordings.json: what, beside the records, decides whether a run's replies were true.
type Words struct {
	// Answers is a copy of the user's, as they were when the run was last settled.
	Answers wording.Answers `json:"answers,omitempty"`
	// Exams holds each model that was tried as the default reader, in order.
	Exams []Exam `json:"reader_tests,omitempty"`
	// Readings holds what that reader made of each wording, by its ID.
	Readings map[string]WordingRead `json:"readings,omitempty"`
	// SettledBytes is the size of trials.jsonl when it was settled on its own, and Refused
	// the reply rules that were refused then. While that size holds, a reader need not settle it again.
	SettledBytes int64    `json:"settled_bytes,omitempty"`
	Refused      []string `json:"refused_rules,omitempty"`
}

// Exam is how a model did in the reader's test.
type Exam struct {
	Model  string `json:"model"`
	Score  string `json:"score"`
	Passed bool   `json:"passed"`
}

// WordingRead is a reader's answer on one example of a wording.
type WordingRead struct {
	Kind    trace.ReplyKind `json:"kind"`
	Reader  string          `json:"reader"`
	Example string          `json:"example"`
	Usage   trace.Usage     `json:"usage,omitzero"`
}

// Words reads wordings.json. A bare file, and a run that was never settled, have an empty one.
func (r *Run) Words() (words Words, err error) {
	if r.Manifest == nil {
		return words, nil
	}
	data, err := os.ReadFile(r.beside(wordsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return words, nil
	} else if err != nil {
		return words, err
	}
	if err := json.Unmarshal(data, &words); err != nil {
		return words, fmt.Errorf("%s: %w", r.beside(wordsFile), err)
	}
	return words, nil
}

// SaveWords writes wordings.json, for records that have yet to be settled by it.
func (f *Folder) SaveWords(words Words) error {
	words.SettledBytes, words.Refused = 0, nil
	return f.writeWords(words)
}

// MarkSettled notes that the folder's records now are as s makes them.
func (f *Folder) MarkSettled(s *Settlement) error {
	run, err := Open(f.Path)
	if err != nil {
		return err
	}
	words, err := run.Words()
	if err != nil {
		return err
	}
	info, err := os.Stat(filepath.Join(f.Path, recordsFile))
	if err != nil {
		return err
	}
	words.Answers, words.Refused, words.SettledBytes = s.Answers, s.Learned.RefusedRules(), info.Size()
	if s.merged {
		words.SettledBytes = 0 // Read alone, it shows less than s knows.
	}
	return f.writeWords(words)
}

func (f *Folder) writeWords(words Words) error {
	return f.Replace(wordsFile, func(w io.Writer) error { return encodeIndented(w, words) })
}
