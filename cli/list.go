package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"vlanbench/internal/input/config"
	"vlanbench/internal/input/scenario"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/printable"
	"vlanbench/internal/support/suggest"
)

type listFlags struct {
	config          string
	scenarios, tags []string
	seed            *int64
	source          bool
}

func (a *app) listCommand() *cobra.Command {
	var flags listFlags
	topics := []string{"patterns", "scenarios", "tags", "inventories"}
	cmd := &cobra.Command{
		Use:   "list [patterns|scenarios|tags|inventories]",
		Short: "List the agents and scenarios on offer",
		Example: `  bench list
  bench list scenarios --tags smoke
  bench list scenarios --scenarios generated:set,create
  bench list --scenarios add-vlan --source > mine.yaml`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: topics,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.list(flags, topics)
			}
			topic, ok := suggest.Match(args[0], topics)
			if !ok {
				return failure.Input("cannot list %q; %s", args[0], suggest.Hint(args[0], topics))
			}
			return a.list(flags, []string{topic})
		},
	}
	configFlag(cmd, &flags.config)
	cmd.Flags().StringSliceVar(&flags.scenarios, "scenarios", nil, "files, folders or built-in `names` (default: as for bench run)")
	cmd.Flags().StringSliceVar(&flags.tags, "tags", nil, "only scenarios with one of these `tags`")
	seedFlag(cmd, &flags.seed, "`number` that the generated suites are drawn from (default: as for bench run)")
	cmd.Flags().BoolVar(&flags.source, "source", false, "print the scenarios as YAML that needs no other file")
	return cmd
}

func (a *app) list(flags listFlags, topics []string) error {
	file, err := a.loadConfig(flags.config)
	if err != nil {
		return err
	}
	selected, err := a.engine().SelectScenarios(file, file.Generator(file.SeedOr(flags.seed), nil), flags.scenarios, flags.tags)
	if err != nil {
		return err
	}
	var out strings.Builder
	if flags.source {
		for _, s := range selected {
			out.Write(s.Source())
		}
		topics = nil
	}
	for i, topic := range topics {
		rows := a.listRows(topic, file, selected)
		if len(topics) == 1 {
			writeColumns(&out, "", rows)
			continue
		}
		if i > 0 {
			out.WriteString("\n")
		}
		fmt.Fprintf(&out, "%s (%d)\n", strings.ToUpper(topic[:1])+topic[1:], len(rows))
		writeColumns(&out, "  ", rows)
	}
	_, err = fmt.Fprint(a.stdout, out.String())
	return err
}

// listRow is a name and what there is to say of it.
type listRow struct{ name, about string }

func (a *app) listRows(topic string, file *config.File, selected []*scenario.Scenario) (rows []listRow) {
	switch topic {
	case "patterns":
		return a.patternRows(file)
	case "scenarios":
		for _, s := range selected {
			rows = append(rows, listRow{s.Name, fmt.Sprintf("[%s] %s", strings.Join(s.Tags, ", "), s.About)})
		}
	case "tags":
		for _, tag := range scenario.Tags(selected) {
			tagged := slices.DeleteFunc(slices.Clone(selected), func(s *scenario.Scenario) bool { return !slices.Contains(s.Tags, tag) })
			rows = append(rows, listRow{tag, counted(len(tagged), "scenario")})
		}
	default:
		for _, name := range scenario.Inventories() {
			rows = append(rows, listRow{name: name})
		}
	}
	return rows
}

func (a *app) patternRows(file *config.File) (rows []listRow) {
	for _, p := range a.patterns {
		rows = append(rows, listRow{p.Name, p.About})
	}
	for _, p := range file.Patterns {
		if p.Flow != nil {
			rows = append(rows, listRow{p.Name, fmt.Sprintf("Your %s agent, from %s", p.Flow.Kind, file.Path)})
		} else if p.Like != "" {
			rows = append(rows, listRow{p.Name, fmt.Sprintf("A variant of %s, from %s", p.Like, file.Path)})
		}
	}
	return rows
}

// writeColumns gives each row one line that begins with its name, for grep and cut.
func writeColumns(out *strings.Builder, indent string, rows []listRow) {
	width := 0
	for _, row := range rows {
		width = max(width, len([]rune(row.name)))
	}
	for _, row := range rows {
		line := fmt.Sprintf("%s%-*s  %s", indent, width, row.name, strings.Join(strings.Fields(row.about), " "))
		out.WriteString(printable.Line(strings.TrimRight(line, " ")) + "\n")
	}
}
