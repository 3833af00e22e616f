package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"vlanbench/internal/record/trace"
)

// Run is a run folder or a bare file of records, for reading. A run may be read
// while it is being written.
type Run struct {
	// Path is the folder, or a bare file.
	Path string
	// Manifest is nil for a bare file, and for a folder that holds only records.
	Manifest *Manifest
	Contents

	records string
	// piped holds the records of a pipe, which can be read only once.
	piped []byte
	// settlement, if set, settles each record as it is read.
	settlement *Settlement
}

// Open opens a run folder or a bare file of records. The trials.jsonl of a folder
// stands for that folder, so that an unfinished run cannot pass for a whole one.
func Open(path string) (*Run, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no run at %s", path)
	} else if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if name := filepath.Base(path); name == manifestFile || name == ReportFile || name == tracesFile {
			return nil, fmt.Errorf("%s is only one file of a run: give its folder, %s", path, filepath.Dir(path))
		}
		if dir, ok := folderOf(path, info); ok {
			return Open(dir)
		}
		return &Run{Path: path, records: path}, nil
	}
	run := &Run{Path: path, records: filepath.Join(path, recordsFile)}
	if run.Manifest, err = readManifest(path); !errors.Is(err, fs.ErrNotExist) {
		return run, err
	}
	if _, err := os.Stat(run.records); err != nil {
		return nil, fmt.Errorf("%s is no run folder: it has neither %s nor %s", path, manifestFile, recordsFile)
	}
	return run, nil
}

// folderOf finds the run folder whose records are the file at path, or at the end of its links.
func folderOf(path string, info fs.FileInfo) (dir string, ok bool) {
	target, _ := filepath.EvalSymlinks(path)
	for _, dir := range []string{filepath.Dir(path), filepath.Dir(target)} {
		if records, err := os.Stat(filepath.Join(dir, recordsFile)); err == nil && os.SameFile(info, records) && Exists(dir) {
			return dir, true
		}
	}
	return "", false
}

// Exists reports whether a run has been started in dir.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, manifestFile))
	return err == nil
}

// Find returns the trial with this ID, or the only one whose ID begins so.
func (r *Run) Find(prefix string) (trace.Record, error) {
	var matches []trace.Record
	count := 0
	prefix = strings.TrimSpace(prefix)
	err := r.Each(func(record *trace.Record) error {
		if len(record.ID) >= len(prefix) && strings.EqualFold(record.ID[:len(prefix)], prefix) {
			if count++; count <= 2 {
				matches = append(matches, *record)
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return trace.Record{}, err
	case count == 0:
		return trace.Record{}, fmt.Errorf("%s has no trial %q: the IDs are in its %s and its reports", r.Path, prefix, recordsFile)
	case count > 1:
		return trace.Record{}, fmt.Errorf("%d trials of %s begin with %q, such as %s and %s: give more of the ID",
			count, r.Path, prefix, matches[0].ID, matches[1].ID)
	}
	return matches[0], nil
}

// beside is the path of another of the run's files.
func (r *Run) beside(name string) string { return filepath.Join(filepath.Dir(r.records), name) }
