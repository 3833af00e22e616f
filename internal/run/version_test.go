package run

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"vlanbench/internal/agents/flow"
)

func TestTheVersionCoversTheRepositoryOfAFileThatStartNames(t *testing.T) {
	code := t.TempDir()
	git := exec.Command("sh", "-c", "git init -q && git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m first")
	git.Dir = code
	if said, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	agent := filepath.Join(code, "agent.py")
	versionWith := func(text string) string {
		if err := os.WriteFile(agent, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return (&request{}).gitVersion(&flow.Spec{Folder: t.TempDir(), Start: "python3 '" + agent + "'"})
	}
	if first, second := versionWith("first"), versionWith("second"); first == second {
		t.Errorf("the version stays %q", first)
	}
}
