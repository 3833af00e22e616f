package docker_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/netbox/backend/docker"
	"vlanbench/internal/netbox/backend/rest"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

func TestTrialInTheStandIn(t *testing.T) {
	alive := docker.UseStandIn(t)
	runTrial(t)
	if left := alive(); len(left) > 0 {
		t.Errorf("the run left %q", left)
	}
}

func TestOfficialImage(t *testing.T) {
	if os.Getenv(docker.EngineVariable) == "" {
		t.Skipf("set %s=1 to pull NetBox's image and run it, which takes up to 25 minutes", docker.EngineVariable)
	}
	runTrial(t)
}

func runTrial(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	refuse := func(string) (bool, error) { return false, nil } // nobody is asked about a throwaway NetBox
	b, err := backend.Open(t.Context(), backend.Options{Target: backend.TargetDocker, Confirm: refuse, Log: t.Output()})
	must(err)
	defer func() { must(b.Close(t.Context())) }()
	voice := world.Entry{Ref: world.Ref{Kind: kinds.VLANs, ID: 412}, Object: world.Object{"vid": "20", "name": `"voice"`}}
	session, err := b.Start(t.Context(), world.NewState([]world.Entry{voice}), time.Now)
	must(err)
	defer session.Close()
	answer, err := session.Do(t.Context(), rest.Get(kinds.VLANs, 412))
	if err != nil || !strings.Contains(string(answer.Body), `"vid":20`) {
		t.Errorf("got %s, %v", answer, err)
	}
}
