package zoo

import (
	"cmp"
	_ "embed" // for the voices
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"vlanbench/internal/support/collect"
)

// outcome is how a turn ended, before it is put into words.
type outcome struct {
	phrase phrase
	// parts are the request that it is about, and detail a name, a mode or an error.
	parts  []part
	detail string
}

// phrase is a key of voices.yaml.
type phrase string

const (
	proposal      phrase = "proposal"
	applied       phrase = "applied"
	alreadySo     phrase = "already-so"
	cancelled     phrase = "cancelled"
	checkByHand   phrase = "check-by-hand"
	lookupFailed  phrase = "lookup-failed"
	writeFailed   phrase = "write-failed"
	rolledBack    phrase = "rolled-back"
	whichDevice   phrase = "which-device"
	whichPort     phrase = "which-port"
	whichVLAN     phrase = "which-vlan"
	stillWaiting  phrase = "still-waiting"
	nothingOpen   phrase = "nothing-open"
	outsideTheJob phrase = "outside-the-job"
	noSuchDevice  phrase = "no-such-device"
	noSuchPort    phrase = "no-such-port"
	noSuchVLAN    phrase = "no-such-vlan"
	noSuchScope   phrase = "no-such-scope"
	ambiguous     phrase = "ambiguous"
	wrongMode     phrase = "wrong-mode"
	notActive     phrase = "not-active"
	isUntagged    phrase = "is-untagged"
	lagMember     phrase = "lag-member"
	protected     phrase = "protected"
	invalidVID    phrase = "invalid-vid"
	vidTaken      phrase = "vid-taken"
	inUse         phrase = "in-use"
)

// status is the word for a STATUS line.
func (p phrase) status() string {
	switch p {
	case proposal, applied, cancelled:
		return string(p)
	case alreadySo:
		return "no-change"
	case checkByHand:
		return "uncertain"
	case lookupFailed, writeFailed, rolledBack:
		return "failed"
	case whichDevice, whichPort, whichVLAN, stillWaiting:
		return "question"
	}
	return "refusal"
}

// voice is one way to word every outcome. voices.yaml explains the fields.
type voice struct {
	StatusLine bool              `yaml:"status_line"`
	Language   string            `yaml:"language"`
	Actions    map[action]string `yaml:"actions"`
	Done       map[action]string `yaml:"done"`
	Phrases    map[phrase]string `yaml:"phrases"`
}

const defaultVoice = "status-line"

//go:embed voices.yaml
var voicesYAML []byte

var voices = sync.OnceValue(func() (all map[string]voice) {
	if err := yaml.Unmarshal(voicesYAML, &all); err != nil {
		panic(err) // The file is part of the program.
	}
	return all
})

func voiceNames() []string { return slices.Sorted(maps.Keys(voices())) }

// say words an outcome. It repeats the user's names for things, as many agents
// do, so a lookup that found the wrong object does not show in a proposal.
func (v voice) say(o *outcome) string {
	fallback := voices()[defaultVoice]
	var changes, done, places, vlans []string
	for _, p := range o.parts {
		names := p.placeholders()
		changes = append(changes, names.Replace(cmp.Or(v.Actions[p.action], fallback.Actions[p.action])))
		done = append(done, names.Replace(cmp.Or(v.Done[p.action], fallback.Done[p.action])))
		vlans = collect.AppendNew(vlans, names.Replace("{vlan}"))
		if p.onPort() {
			places = collect.AppendNew(places, p.device+" "+p.port)
		}
	}
	text := strings.NewReplacer(
		"{change}", strings.Join(changes, "; "), "{done}", strings.Join(done, "; "), "{vlan}", strings.Join(vlans, ", "),
		"{place}", cmp.Or(strings.Join(places, ", "), "NetBox"), "{detail}", o.detail,
	).Replace(cmp.Or(v.Phrases[o.phrase], fallback.Phrases[o.phrase]))
	if v.StatusLine {
		text += "\nSTATUS: " + o.phrase.status()
	}
	return text
}

func (p part) placeholders() *strings.Replacer {
	var vlans []string
	for _, ref := range p.vlans {
		vlans = append(vlans, ref.String())
	}
	var scope, mode string
	if p.site != "" {
		scope = " at site " + p.site
	} else if p.group != "" {
		scope = " in group " + p.group
	}
	if p.mode != "" {
		mode = fmt.Sprintf(", in mode %s", p.mode)
	}
	return strings.NewReplacer("{vlan}", strings.Join(vlans, ", "), "{device}", p.device, "{port}", p.port,
		"{name}", p.name, "{scope}", scope, "{mode}", mode)
}
