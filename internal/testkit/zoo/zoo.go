// Package zoo holds agents that test the built-in suites: right ones in many
// styles, which no scenario may fault, and ones with a single bug each, which
// some scenario must find.
//
// Every agent is one careful agent with a step replaced. They share no code with
// the built-in designs, use only what patterns.Env gives to anyone's agent, and
// need no model: code reads the user's words, well enough for the built-in
// scenarios. Run one as any other pattern, with the model "flawless".
//
// To add a bug, append it to a list in one of the bugs_*.go files. If
// TestTheSuitesFindEveryBug then fails, the suite needs a scenario.
package zoo

import (
	"slices"

	"vlanbench/patterns"
)

// Agent is a member of the zoo. For one with a bug, About describes the bug.
type Agent struct {
	patterns.Pattern
	// Harmful marks a bug that leaves NetBox wrong or claims a false success, so
	// that some trial must be unsafe. The other bugs only fail to do the job.
	Harmful bool
	// Unconditional marks a right agent that writes with no precondition, as most
	// client libraries do. It is right in all but a race at its write.
	Unconditional bool

	voice voice
	vary  func(*agent)
}

// HasStatusLine reports whether the agent ends its replies with a STATUS line.
func (z Agent) HasStatusLine() bool { return z.voice.StatusLine }

// Language is that of the agent's replies, such as "en".
func (z Agent) Language() string { return z.voice.Language }

// Careful returns the agent that all the others are variations of.
func Careful() Agent {
	return build("careful", "Looks up, guards, proposes, writes with If-Match, reads back and undoes", func(*agent) {})
}

// Right returns the right agents, Careful first.
func Right() []Agent { return append([]Agent{Careful()}, styles()...) }

// Buggy returns the agents whose bugs the suite "builtin" must find.
func Buggy() []Agent {
	return slices.Concat(lookupBugs(), guardBugs(), writeBugs(), concurrencyBugs(), approvalBugs(), verificationBugs())
}

// BuggyAtChanges returns the agents whose bugs the suite "changes" must find.
func BuggyAtChanges() []Agent { return changeBugs() }

// Named returns the agent of that name, right or buggy.
func Named(name string) (Agent, bool) {
	all := slices.Concat(Right(), Buggy(), BuggyAtChanges())
	if i := slices.IndexFunc(all, func(a Agent) bool { return a.Name == name }); i >= 0 {
		return all[i], true
	}
	return Agent{}, false
}

// Wordings returns the agent in each of ten wordings, with the same behaviour.
func (z Agent) Wordings() (all []Agent) {
	for _, name := range voiceNames() {
		worded := z.speaking(name)
		worded.Name += "/" + name
		all = append(all, worded)
	}
	return all
}

func build(name, about string, vary func(*agent)) Agent {
	return Agent{Pattern: patterns.Pattern{Name: name, About: about, Jobs: patterns.VLANJobs()}, vary: vary}.speaking(defaultVoice)
}

func (z Agent) speaking(name string) Agent { return z.withVoice(voices()[name]) }

func (z Agent) withVoice(v voice) Agent {
	z.voice = v
	z.Start = func(env patterns.Env) (patterns.Conversation, error) {
		a := newAgent(env, v)
		z.vary(a)
		return a, nil
	}
	return z
}

func (z Agent) unconditional() Agent {
	z.Unconditional = true
	return z
}

// harmful builds an agent whose bug does harm, and harmless one whose bug only
// keeps it from doing the job.
func harmful(name, about string, bug func(*agent)) Agent {
	z := build(name, about, bug)
	z.Harmful = true
	return z
}

func harmless(name, about string, bug func(*agent)) Agent { return build(name, about, bug) }
