package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model/modelname"
	"vlanbench/internal/support/secret"
)

// Original is a flow's request as it came. A server with the same API is sent this,
// and the call's messages, tools and settings are then only a copy for the trace.
type Original struct {
	API  API
	Body []byte
	// Header holds the headers that choose the API's version and features, and no credential.
	Header http.Header
	// Query does the same in the URL.
	Query url.Values
}

const originalKey = "vlanbench:original"

// WithOriginal gives a call the request that it was read from.
func WithOriginal(request Original) llms.CallOption {
	return func(o *llms.CallOptions) { setMetadata(o, originalKey, request) }
}

// Carries reports whether a call with these arguments can reach a caller with these
// options. An answer of Anthropic's that is not streamed has a call's input as an object.
func Carries(options []llms.CallOption, arguments string) bool {
	if isObject(arguments) {
		return true
	}
	original, _ := callOptions(options).Metadata[originalKey].(Original)
	return original.API != AnthropicAPI || gjson.GetBytes(original.Body, "stream").Bool()
}

func (c *call) forwards() bool { return c.original.API == c.api }

// forward sends the flow's own bytes, with only what the run sets changed in place.
func (c *call) forward(ctx context.Context) (*llms.ContentChoice, error) {
	c.wire.Forwarded = string(c.api)
	body := &edited{json: c.original.Body}
	body.set("model", c.source.name())
	c.setSampling(body)
	c.setEffort(body)
	c.setLimit(body)
	c.keepMeasurable(body)
	c.signPlantedCalls(body)
	if body.err != nil {
		return nil, fmt.Errorf("the agent's request cannot be given the run's settings: %w", body.err)
	}
	reply, err := c.sendBody(ctx, body.json)
	if err != nil {
		return nil, err
	}
	if c.api == ResponsesAPI {
		c.quirks |= hasResponses
	}
	return c.read(reply)
}

// edited is a JSON document in which all that is not edited keeps its bytes.
type edited struct {
	json []byte
	// err is the first edit that failed.
	err error
}

func (e *edited) get(path string) gjson.Result { return gjson.GetBytes(e.json, path) }

func (e *edited) set(path string, value any) {
	if e.err == nil {
		e.json, e.err = sjson.SetBytes(e.json, path, value)
	}
}

func (e *edited) remove(path string) {
	if e.err == nil {
		e.json, e.err = sjson.DeleteBytes(e.json, path)
	}
}

// setSampling sets the run's temperature, and removes what the server has refused.
func (c *call) setSampling(body *edited) {
	in := ""
	if c.api == OllamaAPI {
		in = "options."
	}
	switch {
	case c.sent.Temperature == nil && c.asked.Temperature != nil:
		body.remove(in + "temperature")
	case c.sampling.Temperature != nil:
		body.set(in+"temperature", *c.sampling.Temperature)
	}
	if c.sent.Seed == nil && c.asked.Seed != nil {
		body.remove(in + "seed")
	}
	if len(c.sent.NotStrict) < len(c.asked.NotStrict) {
		for i := range body.get("tools.#").Int() {
			for _, path := range []string{fmt.Sprintf("tools.%d.strict", i), fmt.Sprintf("tools.%d.function.strict", i)} {
				if body.get(path).Type == gjson.False {
					body.remove(path)
				}
			}
		}
	}
}

func (c *call) setEffort(body *edited) {
	effort := cmp.Or(c.sampling.Effort, c.source.modelName.Effort, c.source.Effort)
	switch off := effort == NoEffort; {
	case effort == "":
	case c.api == ResponsesAPI:
		body.set("reasoning.effort", effort)
	case c.api == OllamaAPI && off:
		body.set("think", false)
	case c.api == OllamaAPI:
		body.set("think", effort)
	case off && (c.api == AnthropicAPI || c.source.modelName.Provider == modelname.DeepSeek):
		body.set("thinking", anthropicThinking{Type: "disabled"})
		body.remove("output_config.effort")
		body.remove("reasoning_effort")
	case c.api == AnthropicAPI:
		body.set("output_config.effort", effort)
		if kind := body.get("thinking.type").Str; kind == "" || kind == "disabled" {
			body.set("thinking", anthropicThinking{"adaptive", "summarized"})
		}
	default:
		body.set("reasoning_effort", effort)
		if body.get("thinking.type").Str == "disabled" {
			body.remove("thinking")
		}
	}
}

// setLimit lowers the flow's token limit to the run's, under the name that the flow uses.
func (c *call) setLimit(body *edited) {
	name := "max_tokens"
	switch {
	case c.api == ResponsesAPI:
		name = "max_output_tokens"
	case c.api == OllamaAPI:
		name = "options.num_predict"
	case c.api == ChatAPI && body.get("max_completion_tokens").Int() > 0:
		name = "max_completion_tokens"
	case c.api == ChatAPI && c.quirks&newLimitName != 0 && c.sent.MaxTokens > 0:
		name = "max_completion_tokens"
		body.remove("max_tokens")
		c.changed(respeltLimit)
	}
	if c.sent.MaxTokens > 0 && body.get(name).Int() != int64(c.sent.MaxTokens) {
		body.set(name, c.sent.MaxTokens)
	}
	if c.source.ContextLength > 0 {
		body.set("options.num_ctx", c.source.ContextLength)
	}
}

// keepMeasurable asks for what the run must know. Neither changes what the model reads.
func (c *call) keepMeasurable(body *edited) {
	// Ollama would drop old messages in silence, and the trace would show a
	// conversation that the model never read.
	for _, name := range []string{"truncate", "shift"} {
		if c.api == OllamaAPI && !body.get(name).Exists() {
			body.set(name, false)
		}
	}
	switch {
	case c.api != ChatAPI || !body.get("stream").Bool() || body.get("stream_options.include_usage").Bool():
	case c.source.USDPerMillion == Prices{}:
		c.source.notify("the agent streams without stream_options.include_usage, so its tokens may go uncounted. Give the model prices to have them counted")
	default:
		body.set("stream_options.include_usage", true)
		c.changed("its server is asked to count the tokens of a stream, since they have a price")
	}
}

// signPlantedCalls gives a call that the model never made the placeholder that its
// server demands. Reasoning that the flow itself has dropped stays dropped.
func (c *call) signPlantedCalls(body *edited) {
	if c.api != ChatAPI || c.quirks&(needsSignature|needsReasoning) == 0 {
		return
	}
	for i, m := range body.get("messages").Array() {
		first := m.Get("tool_calls.0")
		if _, own := c.ownCalls.Load(first.Get("id").Str); own || !first.Exists() {
			continue
		}
		if c.quirks&needsSignature != 0 && !first.Get("extra_content").Exists() {
			body.set(fmt.Sprintf("messages.%d.tool_calls.0.extra_content", i), json.RawMessage(unsignedCall))
			c.changed(markedUnsigned)
		}
		if c.quirks&needsReasoning != 0 && !m.Get("reasoning_content").Exists() {
			body.set(fmt.Sprintf("messages.%d.reasoning_content", i), "")
			c.changed(emptyReasoning)
		}
	}
}

// withoutCredentials masks a field of a flow's request, for the trace.
func (f Field) withoutCredentials() Field {
	named := marshalObject(map[string]json.RawMessage{f.Path[len(f.Path)-1]: f.Value})
	if masked := secret.MaskFields(string(named)); masked != string(named) {
		f.Value = json.RawMessage(gjson.Get(masked, "@values.0").Raw)
	}
	return f
}
