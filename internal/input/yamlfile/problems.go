// Package yamlfile reads YAML as people type it. It takes every value from its
// text, so that no number is bent, and gathers every problem with its file and
// line instead of stopping at the first.
package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/printable"
)

// mostProblems is how many problems are spelled out.
const mostProblems = 200

// Problem is one thing that is wrong with a file.
type Problem struct {
	File string
	// Line counts from 1, and is 0 for the file as a whole.
	Line int
	Text string
	// Warning marks a problem that does not stop the file from being used.
	Warning bool
}

// String gives the form that editors can jump to, safe for a terminal.
func (p Problem) String() string {
	place := p.File
	if p.Line > 0 {
		place = fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	if p.Warning {
		place += ": warning"
	}
	return printable.Line(place + ": " + p.Text)
}

// Reader reads files and gathers their problems. Its zero value is ready.
type Reader struct {
	problems []Problem
	errors   int
	// misspelt holds, for each unknown key, the key that was probably meant.
	misspelt map[*value]string
}

// Errorf records a problem with a file as a whole.
func (r *Reader) Errorf(file, format string, args ...any) {
	r.add(Problem{File: file, Text: fmt.Sprintf(format, args...)})
}

func (r *Reader) add(p Problem) {
	if !p.Warning {
		r.errors++
	} else if len(r.problems) >= mostProblems/2 {
		// Warnings must not crowd out the errors.
		return
	}
	// A shared inventory or anchor is read once for each use.
	if !r.Truncated() && !slices.Contains(r.problems, p) {
		r.problems = append(r.problems, p)
	}
}

// Truncated reports whether so many problems were met that later ones are left out.
func (r *Reader) Truncated() bool { return len(r.problems) >= mostProblems }

// Errors grows with every error met, so a caller can tell whether one part of
// its reading went well.
func (r *Reader) Errors() int { return r.errors }

// Problems lists the errors and warnings by file and line.
func (r *Reader) Problems() []Problem {
	sorted := slices.Clone(r.problems)
	slices.SortStableFunc(sorted, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return sorted
}

// Err is nil if there were at most warnings. Otherwise it is a usage error with
// one line for each problem.
func (r *Reader) Err() error {
	if r.errors == 0 {
		return nil
	}
	var lines []string
	for _, p := range r.Problems() {
		lines = append(lines, p.String())
	}
	if r.Truncated() {
		lines = append(lines, fmt.Sprintf("stopped after %d problems", mostProblems))
	}
	return failure.Input("%s", strings.Join(lines, "\n"))
}
