// Package flow lets an agent that runs elsewhere, in n8n, in Langflow or behind
// any webhook, stand in a trial as a pattern. It speaks each platform's wire
// protocol, and points the listener at the trial while it does.
package flow

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"vlanbench/internal/suggest"
	"vlanbench/internal/trace"
	"vlanbench/patterns"
)

// The defaults of Spec.Timeout and Spec.Settle.
const (
	DefaultTimeout = 10 * time.Minute
	DefaultSettle  = time.Second
)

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
	ReplyPath  string
	ReplyRules []trace.ReplyRule
	// AddsOnly marks a webhook that cannot remove a VLAN.
	AddsOnly bool
	// Timeout bounds one turn.
	Timeout time.Duration
	// Settle is how long the flow must stay silent after its reply before the
	// turn is over.
	Settle time.Duration
}

// Parse reads the KIND=URL form of the --flow flag.
func Parse(s string) (Spec, error) {
	kind, address, ok := strings.Cut(s, "=")
	if !ok || strings.Contains(kind, "://") {
		return Spec{}, errors.New("a flow is KIND=URL, such as n8n-chat=http://127.0.0.1:5678/webhook/vlan/chat")
	}
	kind = strings.ToLower(strings.TrimSpace(kind))
	spec := Spec{Name: kind, Kind: Kind(kind), URL: strings.TrimSpace(address)}
	return spec, spec.Validate()
}

// Validate reports what is wrong with the spec, without calling the flow.
func (s Spec) Validate() error {
	if !slices.Contains(Kinds(), string(s.Kind)) {
		return fmt.Errorf("unknown kind of flow %q: %s", s.Kind, suggest.Hint(string(s.Kind), Kinds()))
	}
	u, err := url.Parse(s.URL)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" {
		return errors.New("a flow's URL must start with http:// or https:// and name a host")
	}
	if s.Timeout < 0 || s.Settle < 0 {
		return errors.New("a flow's timeout and settling time cannot be negative")
	}
	return s.Kind.CheckBody(s.Body)
}

// Address is the flow's URL without the parts that may hold a secret.
func (s Spec) Address() string {
	u, err := url.Parse(s.URL)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// Describe returns the flow as a pattern that can be listed but not started.
func (s Spec) Describe() patterns.Pattern {
	return patterns.Pattern{
		Name:       s.Name,
		About:      fmt.Sprintf("your %s flow at %s", s.Kind, s.Address()),
		Roles:      []patterns.Role{{Name: role}},
		Structured: s.Kind.Structured(),
		AddsOnly:   s.AddsOnly,
	}
}

// Digest changes with any setting that could change a verdict. It cannot see
// the flow itself.
func (s Spec) Digest() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %t %s", s.Kind, s.Address(), s.Body, s.ReplyPath, s.AddsOnly, rulesKey(s.ReplyRules)))
	return hex.EncodeToString(sum[:8])
}

// rulesKey spells reply rules as the digests in released run folders hash them.
// A new field may be appended only where it is set.
func rulesKey(rules []trace.ReplyRule) string {
	if rules == nil {
		return "[]trace.ReplyRule(nil)"
	}
	keys := make([]string, len(rules))
	for i, rule := range rules {
		keys[i] = fmt.Sprintf("trace.ReplyRule{Kind:%q, Match:%q, Status:%d}", rule.Kind, rule.Match, rule.Status)
	}
	return "[]trace.ReplyRule{" + strings.Join(keys, ", ") + "}"
}

func (s Spec) credentials() (http.Header, error) {
	p := s.Kind.protocol()
	header := http.Header{}
	if key := strings.TrimSpace(os.Getenv(cmp.Or(s.KeyEnv, p.keyEnv))); key != "" {
		if s.KeyHeader == "" && !strings.Contains(key, " ") {
			key = p.keyScheme + key
		}
		header.Set(cmp.Or(s.KeyHeader, p.keyHeader, "Authorization"), key)
	} else if s.KeyEnv != "" {
		return nil, fmt.Errorf("%s is not set, and should hold the flow's key", s.KeyEnv)
	}
	return header, nil
}
