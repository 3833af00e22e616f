package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"vlanbench/internal/model/modelname"
	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/secret"
)

// Spec is a real model, and how to reach it. Only Model is needed.
type Spec struct {
	// Model is PROVIDER:NAME.
	Model string
	// BaseURLs are servers that all have the model.
	BaseURLs []string
	// KeyEnv names the environment variable that holds the key.
	KeyEnv string
	// Concurrency is the most trials at once on each server; 0 is no limit.
	Concurrency int
	// Rate is the most requests a second over all servers; 0 is no limit.
	Rate          float64
	USDPerMillion Prices
	// MaxTokens caps each answer.
	MaxTokens int
	// ContextLength is Ollama's num_ctx. Other servers fix theirs at start-up.
	ContextLength int
	// Timeout bounds one attempt at a call; 0 is ten minutes.
	Timeout time.Duration
	// Effort is the reasoning effort of every call. It beats the caller's.
	Effort string
	// Headers are added to every request, with each ${NAME} read from the environment.
	Headers map[string]string
	// ExtraBody is a JSON merge patch (RFC 7386) for every request.
	ExtraBody json.RawMessage

	// Notify, if set, is told once of each thing that the user should know,
	// such as a setting that had to be left out.
	Notify func(string)
}

// Prices are for a million tokens.
type Prices struct{ Input, Output float64 }

// provider is where a maker serves its models. The defaults are those of its own clients.
type provider struct {
	urlEnv, defaultURL string
	keyEnv             string
	// path follows the base URL; a user may have typed any beginning of it.
	path string
	api  API
}

const (
	chatPath      = "/chat/completions"
	responsesPath = "/responses"
)

func providerOf(name modelname.Provider) (provider, bool) {
	switch name {
	case modelname.OpenAI:
		return provider{"OPENAI_BASE_URL", "https://api.openai.com/v1", "OPENAI_API_KEY", chatPath, ChatAPI}, true
	case modelname.Gemini:
		return provider{"", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", chatPath, ChatAPI}, true
	case modelname.DeepSeek:
		return provider{"", "https://api.deepseek.com", "DEEPSEEK_API_KEY", chatPath, ChatAPI}, true
	case modelname.Anthropic:
		return provider{"ANTHROPIC_BASE_URL", "https://api.anthropic.com", "ANTHROPIC_API_KEY", "/v1/messages", AnthropicAPI}, true
	case modelname.Ollama:
		return provider{"OLLAMA_HOST", "http://127.0.0.1:" + ollamaPort, "", ollamaPath, OllamaAPI}, true
	}
	return provider{}, false
}

// Check reports what is wrong with s, without a key or a server.
func (s Spec) Check() error {
	_, _, err := s.resolve()
	return err
}

func (s Spec) name() string { return modelname.Split(s.Model).Rest }

func (s Spec) resolve() (provider, []*server, error) {
	name := modelname.Split(s.Model)
	p, hasServer := providerOf(name.Provider)
	switch err := name.Check(); {
	case err != nil:
		return p, nil, failure.Input("%w", err)
	case !hasServer:
		return p, nil, failure.Input("%s is not a model on a server", s.Model)
	case s.ExtraBody != nil && !isObject(string(s.ExtraBody)):
		return p, nil, failure.Input("%s: extra_body is not a JSON object", s.Model)
	case s.ContextLength != 0 && p.api != OllamaAPI:
		return p, nil, failure.Input("%s: only an ollama: model takes a context length; set it on the server", s.Model)
	}
	bases, origin := s.BaseURLs, "base URL"
	if len(bases) == 0 {
		bases, origin = []string{cmp.Or(os.Getenv(p.urlEnv), p.defaultURL)}, p.urlEnv
	}
	var servers []*server
	for _, base := range bases {
		srv, err := p.server(base)
		if err != nil {
			return p, nil, failure.Input("%s: %s: %w", s.Model, origin, err)
		}
		servers = append(servers, srv)
	}
	return p, servers, nil
}

// server never quotes base in an error, since it may hold a password.
func (p provider) server(base string) (*server, error) {
	base = strings.TrimSpace(base)
	bare := !strings.Contains(base, "://")
	if bare && p.api == OllamaAPI {
		base = "http://" + base
	}
	u, err := url.Parse(base)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return nil, errors.New("not an address such as " + p.defaultURL)
	}
	if bare && u.Port() == "" {
		u.Host = net.JoinHostPort(u.Hostname(), ollamaPort)
	}
	u.Path = strings.TrimRight(u.Path, "/")
	srv := &server{name: u.Scheme + "://" + u.Host + u.Path}
	if p.api == OllamaAPI {
		u.Path = strings.TrimSuffix(u.Path, "/v1")
	}
	if root, chosen := strings.CutSuffix(u.Path, responsesPath); chosen && p.api == ChatAPI {
		u.Path = root
		srv.quirks.Store(uint32(needsResponses))
	}
	if strings.HasSuffix(u.Path, chatPath) {
		srv.quirks.Store(uint32(noResponses))
	}
	firstSegment := p.path[:strings.LastIndex(p.path, "/")]
	u.Path = strings.TrimSuffix(strings.TrimSuffix(u.Path, p.path), firstSegment) + p.path
	srv.endpoint = u
	return srv, nil
}

// key returns "" for a server of the user's own, which may need none.
func (s Spec) key(p provider, servers []*server) (key, variable string, err error) {
	variable = cmp.Or(s.KeyEnv, p.keyEnv)
	key = strings.TrimSpace(os.Getenv(variable))
	hosted := p.keyEnv != "" && strings.HasPrefix(servers[0].name, p.defaultURL)
	switch {
	case key == "" && s.KeyEnv != "":
		err = fmt.Errorf("%s is not set: put the key in it", variable)
	case key == "" && hosted && len(s.Headers) == 0:
		err = fmt.Errorf("%s is not set: put the key in it, or name your own server with --base-url", variable)
	case !fitsHeader(key):
		err = fmt.Errorf("%s holds a line break or another character that no key has: set it again", variable)
	default:
		return key, variable, nil
	}
	return "", "", failure.Input("%s: %w", s.Model, err)
}

func fitsHeader(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
}

var (
	variableReference = regexp.MustCompile(`\$\{\w+\}`)
	credentialHeader  = regexp.MustCompile(`(?i)auth|key|token|secret|cookie`)
)

// headers returns Headers with their variables filled in.
func (s Spec) headers() (filled map[string]string, err error) {
	filled = map[string]string{}
	for name, value := range s.Headers {
		filled[name] = variableReference.ReplaceAllStringFunc(value, func(variable string) string {
			set := strings.TrimSpace(os.ExpandEnv(variable))
			if set == "" {
				err = failure.Input("%s: the header %s needs %s, which is not set", s.Model, name, variable)
			}
			secret.Add(set)
			return set
		})
		if credentialHeader.MatchString(name) {
			secret.Add(filled[name])
		}
		if !fitsHeader(filled[name]) {
			err = failure.Input("%s: the header %s holds a line break or another character that no header may have", s.Model, name)
		}
	}
	return filled, err
}
