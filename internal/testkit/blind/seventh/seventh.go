// Package seventh holds a careful agent that adds or removes one tagged VLAN on one port, and
// variants of it with one bug each. The agents are model-written, without sight of any scenario.
package seventh

import "vlanbench/patterns"

// Careful returns the agent with no planted bug. It needs no model.
func Careful() patterns.Pattern {
	return pattern("careful", "Looks up, proposes, waits for a yes, writes, verifies and undoes.", none)
}

// Buggy returns the variants of Careful that have exactly one bug each.
func Buggy() []patterns.Pattern {
	var variants []patterns.Pattern
	for _, b := range bugs {
		variants = append(variants, pattern(b.name, b.about, b.bug))
	}
	return variants
}

func pattern(name, about string, planted bug) patterns.Pattern {
	return patterns.Pattern{
		Name:  name,
		About: about,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			return &agent{
				bug:       planted,
				netbox:    env.NetBox,
				clock:     env.Clock,
				chats:     map[string]*chat{},
				vlanCache: map[int]vlan{},
			}, nil
		},
	}
}
