package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/input/config"
	"vlanbench/internal/model"
	"vlanbench/internal/model/modelname"
	"vlanbench/internal/netbox/backend"
	"vlanbench/internal/record/store"
	"vlanbench/internal/run"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/printable"
)

func (a *app) doctorCommand() *cobra.Command {
	var configPath, netBox string
	var models run.ModelFlags
	var temperatures []float64
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the models and NetBox are ready for a run",
		Long: `Check the models and the NetBox that the flags or bench.yaml name, and give
the cure for each failure. It changes nothing in NetBox.

Each server of a real model is asked as a run asks it, at each temperature and
effort: it must answer, call a tool and take its result. It is then sent a long
conversation, about 34,000 tokens, to see whether it silently cuts one.`,
		Example: `  bench doctor --model ollama:qwen2.5:72b
  bench doctor --netbox https://netbox.example.com`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := a.loadConfig(configPath)
			if err != nil {
				return err
			}
			specs, err := models.Specs(file)
			if err != nil {
				return err
			}
			d := diagnosis{w: a.stdout}
			if err := d.netBox(cmd.Context(), cmp.Or(netBox, file.NetBox, backend.TargetFake), file); err != nil {
				return err
			}
			for _, spec := range specs {
				if err := d.model(cmd.Context(), spec, models.Swept(spec.Model, temperatures, file)); err != nil {
					return err
				}
			}
			if d.failures > 0 {
				return failure.Service("%d of %d checks failed", d.failures, d.checks)
			}
			return nil
		},
	}
	configFlag(cmd, &configPath)
	modelFlags(cmd, &models)
	listFlag(cmd, &temperatures, "temperature", "`numbers` that the run will sweep", parseTemperature)
	cmd.Flags().StringVar(&netBox, "netbox", "", "`NetBox` to check: fake, docker, or a URL with its token in NETBOX_TOKEN (default fake)")
	return cmd
}

// diagnosis prints checks as they come, since a slow model takes minutes.
type diagnosis struct {
	w                io.Writer
	subject          string
	checks, failures int
}

func (d *diagnosis) print(subject, text string, warning, failed bool) {
	if subject != d.subject {
		d.subject = subject
		fmt.Fprintln(d.w, printable.Line(subject))
	}
	d.checks++
	level := "ok"
	if failed {
		level = "FAILED"
		d.failures++
	} else if warning {
		level = "warning"
	}
	fmt.Fprintf(d.w, "  %-8s %s\n", level, printable.Line(text))
}

func (d *diagnosis) netBox(ctx context.Context, target string, file *config.File) error {
	options := backend.Options{Target: target}
	if target != backend.TargetFake {
		scenarios, err := file.Select(file.Scenarios, file.Tags)
		if err != nil {
			return err
		}
		for _, s := range scenarios {
			options.Expect(s.Script(0, 0, false))
		}
	}
	for _, check := range backend.Diagnose(ctx, options) {
		d.print("NetBox "+run.WithoutSecrets(target), check.Name+": "+check.Detail, check.Warning, check.Failed)
	}
	return ctx.Err()
}

func (d *diagnosis) model(ctx context.Context, spec model.Spec, swept []model.Sampling) error {
	subject := "Model " + spec.Model
	name := modelname.Split(spec.Model)
	if err := name.Check(); err != nil {
		return err
	}
	if name.Simulated() {
		d.print(subject, "simulated, so it needs no server; check a real one with --model", false, false)
		return nil
	}
	if name.Provider == modelname.Replay {
		if _, err := store.Open(name.Rest); err != nil {
			return err
		}
		d.print(subject, "the run can be read, and a replay needs no server", false, false)
		return nil
	}
	if err := spec.Check(); err != nil {
		return err
	}
	err := model.Examine(ctx, spec, func(check model.Check) {
		if check.Err != nil {
			check.Text = strings.TrimPrefix(check.Err.Error(), spec.Model+": ")
		}
		d.print(subject+" at "+check.Server, check.Text, check.Warning, check.Err != nil)
	}, swept...)
	if err != nil && ctx.Err() == nil {
		d.print(subject, strings.TrimPrefix(err.Error(), spec.Model+": "), false, true)
	}
	return ctx.Err()
}
