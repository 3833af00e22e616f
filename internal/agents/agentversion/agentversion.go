// Package agentversion names the state of an agent's code in a git repository.
package agentversion

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// byproducts appear when an agent is installed or run. They count only if git tracks them.
var byproducts = []string{"__pycache__", ".venv", "venv", "node_modules", "*.log", "nohup.out", "slurm-*.out"}

// Of returns the commit of the repository that holds folder and, after a plus, a hash
// of any uncommitted changes. Files for whose absolute path aside is true are left out.
// It returns "" if git does not know the folder, or a changed file cannot be read.
func Of(folder string, aside func(path string) bool) string {
	head, err := git(folder, "rev-parse", "--show-toplevel", "HEAD")
	if err != nil {
		return ""
	}
	if _, err := git(folder, "check-ignore", "--quiet", "."); err == nil {
		return ""
	}
	top, commit, _ := strings.Cut(strings.TrimSpace(head), "\n")
	names, err := changedFiles(top)
	if err != nil {
		return ""
	}
	names = slices.DeleteFunc(names, func(name string) bool { return aside(filepath.Join(top, name)) })
	if len(names) == 0 {
		return commit
	}
	all := sha256.New()
	for _, name := range names {
		state, err := stateOf(filepath.Join(top, name), aside)
		if err != nil {
			return ""
		}
		fmt.Fprintf(all, "%q %q\n", name, state)
	}
	return fmt.Sprintf("%s+%x", commit, all.Sum(nil)[:8])
}

// changedFiles lists, in order, the files that differ from the commit or are new.
func changedFiles(top string) ([]string, error) {
	changed, err := git(top, "diff", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	listNew := []string{"ls-files", "--others", "--exclude-standard", "-z"}
	for _, pattern := range byproducts {
		listNew = append(listNew, "--exclude="+pattern)
	}
	untracked, err := git(top, listNew...)
	names := strings.FieldsFunc(changed+untracked, func(r rune) bool { return r == 0 })
	slices.Sort(names)
	return slices.Compact(names), err
}

// stateOf changes with what is at path.
func stateOf(path string, aside func(string) bool) (string, error) {
	info, err := os.Lstat(path)
	switch {
	case os.IsNotExist(err):
		return "deleted", nil
	case err != nil:
		return "", err
	case info.Mode()&os.ModeSymlink != 0:
		return os.Readlink(path)
	case info.IsDir():
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return Of(path, aside), nil
		}
	}
	if !info.Mode().IsRegular() {
		return info.Mode().Type().String(), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func git(folder string, args ...string) (string, error) {
	output, err := exec.Command("git", append([]string{"--no-optional-locks", "-C", folder}, args...)...).Output()
	return string(output), err
}
