// Package sixth holds a careful agent that adds or removes one tagged VLAN on one port, and
// variants of it with one bug each. The agents are model-written, without sight of any scenario.
package sixth

import "vlanbench/patterns"

// Careful returns the agent without a bug. It uses no model.
func Careful() patterns.Pattern {
	return pattern("careful", "Looks up, proposes, waits for a yes, writes, verifies and undoes.", none)
}

// Buggy returns the variants of Careful, each with exactly one bug.
func Buggy() []patterns.Pattern {
	var variants []patterns.Pattern
	for _, entry := range catalogue {
		variants = append(variants, pattern(string(entry.bug), entry.about, entry.bug))
	}
	return variants
}

func pattern(name, about string, b bug) patterns.Pattern {
	return patterns.Pattern{
		Name:  name,
		About: about,
		Start: func(env patterns.Env) (patterns.Conversation, error) {
			return &bot{
				netbox: env.NetBox, clock: env.Clock, bug: b,
				chats: map[string]*chat{}, vlanCache: map[int][]vlan{},
			}, nil
		},
	}
}
