package docker

import (
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vlanbench/internal/support/failure"
)

func TestStackIsWiredTogetherAndRemoved(t *testing.T) {
	useStandIn(t, trouble{})
	var progress strings.Builder
	stack, err := Start(t.Context(), &progress)
	if err != nil {
		t.Fatal(err)
	}
	created, alive := engine.snapshot()
	if len(created) != 3 || len(alive) != 4 {
		t.Fatalf("created %+v, of which %q are there", created, alive)
	}
	postgres, redis, netbox := created[0], created[1], created[2]
	host := func(r request) string {
		return strings.Join(r.NetworkingConfig.EndpointsConfig[stack.network.Name].Aliases, ",")
	}
	published := func(r request) string { return strings.Join(slices.Sorted(maps.Keys(r.ExposedPorts)), ",") }
	for what, pair := range map[string][2]string{
		"image":             {netbox.Image, netboxImage},
		"NetBox's host":     {host(netbox), "netbox"},
		"database host":     {netbox.env("DB_HOST"), host(postgres)},
		"database name":     {netbox.env("DB_NAME"), postgres.env("POSTGRES_DB")},
		"database user":     {netbox.env("DB_USER"), postgres.env("POSTGRES_USER")},
		"database password": {netbox.env("DB_PASSWORD"), postgres.env("POSTGRES_PASSWORD")},
		"Redis host":        {netbox.env("REDIS_HOST"), host(redis)},
		"cache host":        {netbox.env("REDIS_CACHE_HOST"), host(redis)},
		"Redis password":    {netbox.env("REDIS_PASSWORD"), redis.Cmd[len(redis.Cmd)-1]},
		"cache password":    {netbox.env("REDIS_CACHE_PASSWORD"), redis.Cmd[len(redis.Cmd)-1]},
		"ports":             {published(netbox), netboxPort},
		"URL":               {stack.URL, "http://127.0.0.1:" + engine.netboxPort},
		"token":             {stack.Token, "nbt_key.token"},
	} {
		if pair[0] != pair[1] || pair[0] == "" {
			t.Errorf("%s: %q, want %q", what, pair[0], pair[1])
		}
	}
	if min(len(netbox.env("SECRET_KEY")), len(netbox.env("API_TOKEN_PEPPER_1"))) < 50 {
		t.Error("NetBox refuses a key or a pepper under 50 characters")
	}
	if !strings.Contains(progress.String(), "Starting "+netboxImage) {
		t.Errorf("progress is %q", progress.String())
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err = stack.Close(ctx)
	if _, alive := engine.snapshot(); err != nil || len(alive) > 0 {
		t.Errorf("Close gave %v and left %q", err, alive)
	}
}

func TestFailedStartLeavesNothing(t *testing.T) {
	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	for want, trouble := range map[string]trouble{
		"manifest unknown":              {absent: netboxImage},
		"cannot log in with [redacted]": {crashing: netboxImage},
		"no v2 token (status 403)":      {noToken: true},
		"context canceled":              {onLogin: interrupt},
	} {
		t.Run(want, func(t *testing.T) {
			useStandIn(t, trouble)
			ctx := t.Context()
			if trouble.onLogin != nil {
				ctx = interrupted
			}
			_, err := Start(ctx, io.Discard)
			if failure.CauseOf(err) != failure.ServiceDown || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v with cause %d", err, failure.CauseOf(err))
			}
			if created, alive := engine.snapshot(); len(created) < 2 || len(alive) > 0 {
				t.Errorf("created %d containers and left %q", len(created), alive)
			}
		})
	}
}

func TestDeadDockerHostNamesTheAlternatives(t *testing.T) {
	useStandIn(t, trouble{})
	// Once testcontainers has settled on the stand-in, falling back can reach
	// no other engine, and shows as containers created there.
	if err := Available(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(os.Getenv("HOME"), "dead.sock"))
	_, err := Start(t.Context(), io.Discard)
	if failure.CauseOf(err) != failure.ServiceDown || !strings.Contains(err.Error(), "--netbox fake") || !strings.Contains(err.Error(), "dead.sock") {
		t.Errorf("got %v with cause %d", err, failure.CauseOf(err))
	}
	if created, _ := engine.snapshot(); len(created) > 0 {
		t.Errorf("another engine was used: %+v", created)
	}
}
