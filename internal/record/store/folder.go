package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/goccy/go-json"
	"github.com/gofrs/flock"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/support/atomicfile"
)

// Folder is a run folder that this process alone may write. The lock is the
// operating system's, so it ends with the process however that dies.
type Folder struct {
	Path string
	lock *flock.Flock
}

// Lock takes dir for writing, and makes it if need be.
func Lock(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666))
	if held, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	} else if !held {
		return nil, fmt.Errorf("another process is writing to %s", dir)
	}
	return &Folder{Path: dir, lock: lock}, nil
}

// Unlock lets other processes write the folder.
func (f *Folder) Unlock() error { return f.lock.Unlock() }

// NewDir makes a folder in parent that is named for the time and is no other run's.
func NewDir(parent string, now time.Time) (string, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	base := filepath.Join(parent, now.Format("20060102-150405"))
	for dir, n := base, 2; ; dir, n = base+"-"+strconv.Itoa(n), n+1 {
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// Latest returns the run in parent that was started last.
func Latest(parent string) (dir string, found bool) {
	var latest time.Time
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		path := filepath.Join(parent, entry.Name())
		if m, err := readManifestWith(path, func() []byte { return nil }); err == nil && !m.Started.Before(latest) {
			dir, latest, found = path, m.Started, true
		}
	}
	return dir, found
}

// CheckUnused refuses a dir in which a new run would overwrite something. The
// empty files of a run that died before it began do not count.
func CheckUnused(dir string) error {
	if Exists(dir) {
		return fmt.Errorf("%s already holds a run: pass --resume to go on with it, or choose another --out", dir)
	}
	for _, name := range []string{recordsFile, tracesFile, inputsFile, wordsFile, ReportFile} {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Size() > 0 {
			return fmt.Errorf("%s already holds a %s, and no %s: choose another --out", dir, name, manifestFile)
		}
	}
	return nil
}

// SaveManifest writes run.json.
func (f *Folder) SaveManifest(m *Manifest) error {
	records, err := os.OpenFile(filepath.Join(f.Path, recordsFile), os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	if err := records.Close(); err != nil {
		return err
	}
	m.Format, m.PlanDigest = max(m.Format, Format), m.digestOfPlan()
	return f.Replace(manifestFile, func(w io.Writer) error { return encodeIndented(w, m) })
}

// Replace writes one of the folder's files whole or, after any failure, not at all.
func (f *Folder) Replace(name string, write func(io.Writer) error) error {
	return atomicfile.Write(filepath.Join(f.Path, name), write)
}

// Edit is what Rewrite does with a record.
type Edit int

// A kept line stays byte for byte, with any fields that a later release added.
const (
	Keep Edit = iota
	Changed
	Drop
)

// Rewrite passes every record through edit, which may change it.
func (f *Folder) Rewrite(edit func(*trace.Record) (Edit, error)) error {
	run, err := Open(f.Path)
	if err != nil {
		return err
	}
	return f.Replace(recordsFile, func(w io.Writer) error {
		encoder := newEncoder(w)
		return run.eachLine(func(l parsedLine) error {
			action, err := edit(l.record)
			switch {
			case err != nil || action == Drop:
			case action == Changed:
				err = encoder.Encode(l.record)
			default:
				_, err = fmt.Fprintf(w, "%s\n", l.text)
			}
			return err
		})
	})
}

// newEncoder writes what encoding/json would, in a third of the time.
func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func encodeIndented(w io.Writer, value any) error {
	encoder := newEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
