//go:build linux

package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vlanbench/internal/support/failure"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(file, []byte("old"), 0o600), os.Symlink("file", link)); err != nil {
		t.Fatal(err)
	}
	expect := func(want string) {
		t.Helper()
		got, _ := os.ReadFile(file)
		info, _ := os.Stat(file)
		if entries, _ := os.ReadDir(dir); string(got) != want || info.Mode() != 0o600 || len(entries) != 2 {
			t.Errorf("the file holds %.20q with mode %v, among %v; want %q", got, info.Mode(), entries, want)
		}
	}
	broken := errors.New("broken")
	err := Write(link, func(w io.Writer) error {
		_, _ = io.WriteString(w, strings.Repeat("new", 1<<16))
		return broken
	})
	if !errors.Is(err, broken) || failure.CauseOf(err) != failure.Unknown {
		t.Errorf("got %v", err)
	}
	expect("old")
	if err := WriteBytes(link, []byte("new")); err != nil {
		t.Error(err)
	}
	expect("new")
}

func TestAFullDiskIsToldFromAWrongPath(t *testing.T) {
	for path, want := range map[string]failure.Cause{
		"/dev/full": failure.ServiceDown, filepath.Join(t.TempDir(), "no", "such"): failure.Unknown, t.TempDir(): failure.Unknown,
	} {
		if err := WriteBytes(path, []byte("new")); err == nil || failure.CauseOf(err) != want || !strings.Contains(err.Error(), path+": ") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
