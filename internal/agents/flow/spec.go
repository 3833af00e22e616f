package flow

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
	"vlanbench/internal/support/digest"
	"vlanbench/internal/support/secret"
	"vlanbench/internal/support/suggest"
	"vlanbench/patterns"
)

// The defaults of Spec.Timeout and Spec.Watch.
const (
	DefaultTimeout = 10 * time.Minute
	DefaultWatch   = 3 * time.Second
)

// MaxLanes is the most trials of one flow that may run at once.
const MaxLanes = 256

// role is the one role under which all of a flow's model calls are recorded.
const role = "orchestrator"

const maxReplyBytes = 8 << 20

// Spec says where a flow is and how to talk to it.
type Spec struct {
	// Name is the pattern's name in records.
	Name string
	Kind Kind
	URL  string
	// KeyEnv names the environment variable that holds the flow's key.
	// For Langflow it defaults to LANGFLOW_API_KEY.
	KeyEnv string
	// KeyHeader carries the key. It defaults to x-api-key for Langflow and to
	// Authorization for the others.
	KeyHeader string
	// Body is the request as JSON, with placeholders such as {{message}}. Each
	// kind has a default.
	Body string
	// ReplyPath is the gjson path of the reply's text in the flow's answer.
	ReplyPath string
	// ReplyEvent names the server-sent events that hold a chat's reply.
	ReplyEvent string
	// ThreadPath is the gjson path of the ID that a chat gives its own thread, which
	// {{thread}} sends back. FirstBody, if set, replaces Body until there is one.
	ThreadPath, FirstBody string
	ReplyRules            []trace.ReplyRule
	// Forms are the messages that it takes for an approval and a rejection.
	Forms reply.Forms
	// AddsOnly marks a webhook that cannot remove a VLAN.
	AddsOnly bool
	// Timeout bounds one turn, and the wait for a started flow.
	Timeout time.Duration
	// Settle is how long the flow must stay silent after its reply before the
	// turn is over. With 0 it is over at once, unless the flow is seen to work on.
	Settle time.Duration
	// Watch is the silence after which the flow is taken to have finished its work.
	// See also LongWatch.
	Watch time.Duration

	// Lanes is how many trials run at once on a flow that takes {{netbox_url}}. One
	// that is started for each trial has no limit without it.
	Lanes int
	// Copies, if set, stand in for URL. Each runs one trial at a time.
	Copies []Copy
	// ListenerURL is the listener's address as the flow knows it, if that is not
	// the one that it listens on.
	ListenerURL string
	// Start is a shell command that runs the flow until it is stopped, and Folder
	// is where to run it. See also PerTrial.
	Start, Folder string
	// Env holds more variables for Start, whose values may have placeholders.
	Env map[string]string
	// Version names the state of the agent's code, and is "" if that is not known.
	Version string

	Tools
}

// Copy is one of several running copies of a flow.
type Copy struct {
	URL string
	// Listen is the address of its listener, and "" for the run's.
	Listen string
	// Start replaces the flow's.
	Start string
}

func (s Spec) copies() []Copy {
	if s.Copies != nil {
		return s.Copies
	}
	return []Copy{{URL: s.URL}}
}

// Parallel is how many of the flow's trials can run at once.
func (s Spec) Parallel() int {
	if s.PerTrial() && s.Lanes == 0 && (s.MCP == nil || s.MCP.URL == "") {
		return MaxLanes
	}
	return len(s.copies()) * max(1, s.Lanes)
}

func (s Spec) watch() time.Duration { return cmp.Or(s.Watch, DefaultWatch) }

// Parse reads the KIND=URL or KIND=COMMAND form of the --flow flag.
func Parse(s string) (Spec, error) {
	kind, address, ok := strings.Cut(s, "=")
	if !ok || strings.Contains(kind, "://") {
		return Spec{}, errors.New(`give the agent as KIND=URL, such as n8n-chat=http://127.0.0.1:5678/webhook/vlan/chat, or KIND=COMMAND, such as command="python agent.py"`)
	}
	kind = strings.ToLower(strings.TrimSpace(kind))
	spec := Spec{Name: kind, Kind: Kind(kind), URL: strings.TrimSpace(address)}
	isURL := strings.HasPrefix(spec.URL, "http://") || strings.HasPrefix(spec.URL, "https://")
	if spec.Kind.TakesCommand() && !isURL {
		spec.URL, spec.Start = "", spec.URL
	}
	return spec, spec.Validate()
}

// Validate reports what is wrong with the spec, without calling the flow.
func (s Spec) Validate() error {
	if !slices.Contains(Kinds(), string(s.Kind)) {
		return fmt.Errorf("unknown kind of agent %q: %s", s.Kind, suggest.Hint(string(s.Kind), Kinds()))
	}
	if err := s.checkAddress(); err != nil {
		return err
	}
	if s.Timeout < 0 || s.Settle < 0 || s.Watch < 0 {
		return errors.New("an agent's timeout, settle and watch cannot be negative")
	}
	if err := s.CheckLanes(); err != nil {
		return err
	}
	return cmp.Or(s.Kind.CheckBody(s.Body), s.Kind.CheckBody(s.FirstBody), s.CheckThread())
}

func (s Spec) checkAddress() error {
	switch {
	case s.PerTrial() && s.Start == "":
		return fmt.Errorf("an agent of the kind %s needs the command that starts it", s.Kind)
	case s.PerTrial():
		return nil
	case !s.Kind.TakesURL():
		return fmt.Errorf("an agent of the kind %s is a command, and has no URL", s.Kind)
	}
	for _, c := range s.copies() {
		u, err := url.Parse(c.URL)
		if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
			return errors.New("an agent's URL must start with http:// or https:// and name a host")
		}
	}
	return nil
}

// CheckLanes reports why the flow cannot have as many lanes as the spec says.
func (s Spec) CheckLanes() error {
	switch {
	case s.Lanes < 0 || s.Parallel() > MaxLanes:
		return fmt.Errorf("an agent has 1 to %d lanes", MaxLanes)
	case s.Lanes > 1 && !s.takesURLs():
		return fmt.Errorf("%d lanes need {{netbox_url}} in the body, so that each trial has its own NetBox; "+
			"if the agent cannot take that, list copies of it under lanes in bench.yaml", s.Lanes)
	case len(s.Copies) > 1 && s.ListenerURL != "":
		return errors.New("listener_url names one listener, and each copy of an agent has its own")
	}
	return nil
}

// Address is the flow's URL without the parts that may hold a secret, or else words
// that can stand in its place.
func (s Spec) Address() string {
	if s.PerTrial() {
		return "its process"
	}
	u, err := url.Parse(s.copies()[0].URL)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// Describe returns the flow as a pattern that can be listed but not started.
func (s Spec) Describe() patterns.Pattern {
	p := patterns.Pattern{
		Name:       s.Name,
		About:      fmt.Sprintf("your %s agent at %s", s.Kind, s.Address()),
		Roles:      []patterns.Role{{Name: role}},
		Structured: s.Kind.Structured(),
		AddsOnly:   s.AddsOnly,
		OwnClock:   !s.uses("now"),
	}
	if s.PerTrial() {
		p.About = fmt.Sprintf("your %s agent", s.Kind)
	}
	if !p.Structured {
		p.Jobs = patterns.AllJobs() // Words can ask for anything.
	}
	return p
}

// Digest changes with any setting that could change a verdict. It cannot see
// the flow itself.
func (s Spec) Digest() string {
	return digest.Of(struct {
		Kind                              Kind
		Address, Body, ReplyPath          string
		ReplyEvent, ThreadPath, FirstBody string
		AddsOnly                          bool
		ReplyRules                        []trace.ReplyRule `json:",omitempty"`
		Forms                             reply.Forms       `json:",omitzero"`
		Tools
	}{s.Kind, s.Address(), s.Body, s.ReplyPath, s.ReplyEvent, s.ThreadPath, s.FirstBody, s.AddsOnly, s.ReplyRules, s.Forms, s.Tools})
}

func (s Spec) credentials() (http.Header, error) {
	p := s.Kind.protocol()
	header := http.Header{}
	if key := strings.TrimSpace(os.Getenv(cmp.Or(s.KeyEnv, p.keyEnv))); key != "" {
		secret.Add(key)
		if s.KeyHeader == "" && !strings.Contains(key, " ") {
			key = p.keyScheme + key
		}
		header.Set(cmp.Or(s.KeyHeader, p.keyHeader, "Authorization"), key)
	} else if s.KeyEnv != "" {
		return nil, fmt.Errorf("%s is not set, and should hold the agent's key", s.KeyEnv)
	}
	return header, nil
}
