package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"vlanbench/internal/support/suggest"
)

// parsedFlag quotes a bad value in its error.
func parsedFlag(cmd *cobra.Command, name, short, usage string, parse func(string) error) {
	checkedFlag(cmd, name, short, usage, func(text string) error {
		if err := parse(text); err != nil {
			return fmt.Errorf("--%s %q: %w", name, text, err)
		}
		return nil
	})
}

// checkedFlag holds back a bad value's error until all flags are read, so that
// every one is reported at once. Use it directly where a value may hold a secret.
func checkedFlag(cmd *cobra.Command, name, short, usage string, parse func(string) error) {
	cmd.Flags().FuncP(name, short, usage, func(text string) error {
		err := parse(text)
		if err == nil {
			return nil
		}
		earlier := cmd.PreRunE
		cmd.PreRunE = func(cmd *cobra.Command, args []string) (problems error) {
			if earlier != nil {
				problems = earlier(cmd, args)
			}
			return errors.Join(problems, err)
		}
		return nil
	})
}

// listFlag takes comma-separated items, and may be given more than once.
func listFlag[T comparable](cmd *cobra.Command, list *[]T, name, usage string, parse func(string) (T, error)) {
	parsedFlag(cmd, name, "", usage, func(text string) error {
		items := slices.DeleteFunc(strings.Split(text, ","), func(item string) bool { return strings.TrimSpace(item) == "" })
		if len(items) == 0 {
			return errors.New("it is empty")
		}
		for _, item := range items {
			value, err := parse(strings.TrimSpace(item))
			if err != nil {
				return err
			}
			if !slices.Contains(*list, value) {
				*list = append(*list, value)
			}
		}
		return nil
	})
}

func asTyped(text string) (string, error) { return text, nil }

// countFlag reads decimal digits, where pflag would take 010 for eight.
func countFlag(cmd *cobra.Command, n *int, name, short string, most int, usage string) {
	parsedFlag(cmd, name, short, usage, func(text string) (err error) {
		if *n, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || *n < 1 || *n > most {
			return fmt.Errorf("use a whole number from 1 to %d", most)
		}
		return nil
	})
}

func durationFlag(cmd *cobra.Command, d *time.Duration, name, usage string) {
	parsedFlag(cmd, name, "", usage, func(text string) (err error) {
		if *d, err = time.ParseDuration(strings.TrimSpace(text)); err != nil || *d <= 0 {
			return errors.New("use a time with its unit, such as 90s, 30m or 2h")
		}
		return nil
	})
}

// choiceFlag takes one of a few fixed words, in any letter case.
func choiceFlag(cmd *cobra.Command, word *string, name, usage string, choices ...string) {
	parsedFlag(cmd, name, "", usage, func(text string) error {
		match, ok := suggest.Match(strings.TrimSpace(text), choices)
		if !ok {
			return errors.New(suggest.Hint(text, choices))
		}
		*word = match
		return nil
	})
	complete(cmd, name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// complete can only fail for a flag that is misspelled in the code.
func complete(cmd *cobra.Command, flag string, with cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, with); err != nil {
		panic(err)
	}
}

// completeList completes the last item of a comma-separated list.
func completeList(cmd *cobra.Command, flag string, items func() []string) {
	complete(cmd, flag, func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		before := typed[:strings.LastIndex(typed, ",")+1]
		var words []cobra.Completion
		for _, item := range items() {
			if strings.HasPrefix(before+item, typed) {
				words = append(words, before+item)
			}
		}
		return words, cobra.ShellCompDirectiveDefault
	})
}

// explainFlagError adds the nearest flag to an unknown one.
func explainFlagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		typed := unknown.GetSpecifiedName()
		if group := unknown.GetSpecifiedShortnames(); group != "" {
			typed, _, _ = strings.Cut(group, "=")
			return fmt.Errorf("unknown flag -%s: %s", typed, suggest.Hint("--"+typed, names))
		}
		return fmt.Errorf("unknown flag --%s: %s", typed, suggest.Hint("--"+typed, names))
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// arguments demands exactly the arguments that the command's Use names.
func arguments(cmd *cobra.Command, args []string) error {
	switch want := len(strings.Fields(cmd.Use)) - 1; {
	case len(args) == want:
		return nil
	case want == 0:
		return fmt.Errorf("%s takes only flags, and a list has commas but no spaces, as in --patterns a,b", cmd.CommandPath())
	default:
		return fmt.Errorf("usage: %s %s", cmd.Root().Name(), cmd.Use)
	}
}

func parseTemperature(text string) (float64, error) {
	t, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(t) || t < 0 || t > 2 {
		return 0, errors.New("use numbers from 0 to 2 with a decimal point, as in 0,0.7")
	}
	return math.Abs(t), nil // -0 would be a temperature of its own.
}
