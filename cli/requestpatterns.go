package cli

import (
	"errors"
	"fmt"
	"slices"

	"vlanbench/internal/flow"
	"vlanbench/internal/store"
)

// choosePatterns sets r.contenders. It returns nil where the earlier run's apply.
func (a *app) choosePatterns(r *request, inputs store.Inputs) (given []string, err error) {
	flows, err := r.flags.flows.specs(r.file.Patterns)
	if err != nil {
		return nil, err
	}
	asked := slices.Clone(r.flags.patterns)
	for _, f := range flows[len(flows)-len(r.flags.flows.flows):] {
		asked = append(asked, f.Name)
	}
	asked = firstList(asked, namesOf(r.asked.Patterns))
	names := firstList(asked, r.earlierPatterns(), namesOf(a.catalogue(nil, nil).entries))
	if len(names) == 0 {
		return nil, errors.New("this program has no patterns")
	}
	if err := r.checkFlowsAreGiven(names, flows); err != nil {
		return nil, err
	}
	r.contenders, err = a.catalogue(slices.Concat(r.file.Patterns, keptVariants(inputs)), flows).choose(names)
	for _, c := range r.contenders {
		given = append(given, c.Name)
		if earlier, ok := r.earlier.Manifest.Pattern(c.Name); ok {
			c.onlyModel = earlier.OnlyModel
		}
	}
	if len(asked) == 0 && len(r.earlierPatterns()) > 0 {
		return nil, err
	}
	return given, err
}

func (r *request) earlierPatterns() (names []string) {
	for _, p := range r.earlier.Manifest.Patterns {
		names = append(names, p.Name)
	}
	return names
}

func (r *request) checkFlowsAreGiven(names []string, flows []flow.Spec) error {
	for _, name := range names {
		earlier, _ := r.earlier.Manifest.Pattern(name)
		if earlier.Flow != "" && !slices.ContainsFunc(flows, func(f flow.Spec) bool { return f.Name == name }) {
			return fmt.Errorf("%s is a flow, and a run folder does not keep a flow's address: give it again, with --flow %s=URL or in bench.yaml",
				name, earlier.Flow)
		}
	}
	return nil
}
