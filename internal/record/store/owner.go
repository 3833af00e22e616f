package store

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var dataFiles = []string{manifestFile, recordsFile, tracesFile, inputsFile, wordsFile}

// Owner finds the run folder to whose files the one at path belongs, or would belong if it
// were written. It follows links, and gives the file's name in that folder.
func Owner(path string) (dir, name string, found bool) {
	target, _ := filepath.EvalSymlinks(path)
	for _, path := range []string{path, target} {
		// Joining would cancel a ".." that follows a link.
		parent, file := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(cmp.Or(parent, "."))
		// Some file systems ignore case.
		name := strings.ToLower(file)
		if err == nil && (slices.Contains(dataFiles, name) || name == ReportFile || name == lockFile) && holdsRun(dir, name) {
			return dir, name, true
		}
	}
	return "", "", false
}

// holdsRun asks for two of a run's files, since a report or a baseline may have the name of one.
// A trials.jsonl that was copied out of its folder is still a run.
func holdsRun(dir, name string) bool {
	present := 0
	for _, file := range dataFiles {
		if _, err := os.Stat(filepath.Join(dir, file)); err == nil {
			present++
		}
	}
	return present >= 2 || name == recordsFile && beginsWithFullRecord(filepath.Join(dir, recordsFile))
}

func beginsWithFullRecord(path string) bool {
	return firstLineIs(path, func(l parsedLine) bool { return l.record.Rollback != "" })
}

// HoldsRecords reports whether the file is a list of trials, such as a saved baseline.
func HoldsRecords(path string) bool {
	return firstLineIs(path, func(parsedLine) bool { return true })
}

func firstLineIs(path string, test func(parsedLine) bool) (is bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_ = (&Run{records: path}).eachLine(func(l parsedLine) error {
		is = test(l)
		return errors.New("one line is enough")
	})
	return is
}
