package run

import (
	"cmp"
	"context"
	"strings"

	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/run/explore"
	"vlanbench/internal/support/suggest"
)

// netBox is fake, docker or a URL.
func (r *request) netBox() string {
	if r.searchDepth > 0 {
		return backend.TargetFake
	}
	target := cmp.Or(strings.TrimSpace(r.flags.NetBox), r.file.NetBox, backend.TargetFake)
	if word, ok := suggest.Match(target, []string{backend.TargetFake, backend.TargetDocker}); ok {
		return word
	}
	return target
}

func (svc *services) startNetBox(ctx context.Context) (err error) {
	options := backend.Options{Target: svc.netBox(), Yes: svc.flags.Yes, Confirm: svc.Confirm, Log: svc.Log}
	if options.Target != backend.TargetFake {
		for _, s := range svc.scenarios {
			options.Expect(s.Script(svc.settings.Seed, 0, false))
		}
	}
	if svc.backend, err = backend.Open(ctx, options); err != nil {
		return err
	}
	svc.onStop(func() error { return svc.backend.Close(ctx) })
	svc.runner, err = explore.NewRunner(svc.backend)
	return err
}
