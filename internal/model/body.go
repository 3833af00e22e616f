package model

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/support/failure"
	"vlanbench/internal/support/secret"
)

// send asks with a request that was built from the call's messages and settings.
func (c *call) send(ctx context.Context, request any) (*llms.ContentChoice, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	return c.sendTranslated(ctx, body)
}

func (c *call) sendTranslated(ctx context.Context, body []byte) (*llms.ContentChoice, error) {
	for _, field := range c.sent.Native {
		body = c.translateField(body, field)
	}
	if c.original.Header.Get("Anthropic-Beta") != "" {
		c.leftOut("anthropic-beta header")
	}
	if err := c.refuseLacking(); err != nil {
		return nil, err
	}
	reply, err := c.sendBody(ctx, body)
	if err != nil {
		return nil, err
	}
	choice, err := c.read(reply)
	if err != nil {
		return nil, err
	}
	return choice, CheckFunctions(choice)
}

// sendBody completes a request with the model's extra_body, and returns the reply as one document.
// It keeps no reference to body.
func (c *call) sendBody(ctx context.Context, body []byte) (_ gjson.Result, err error) {
	sent := string(body)
	recorded := sent
	if c.forwards() {
		recorded = secret.MaskFields(sent)
	}
	if c.source.ExtraBody != nil {
		recorded = string(mergePatch([]byte(recorded), json.RawMessage(c.source.recordedExtra)))
		if body, err = c.addExtraBody(body); err != nil {
			return gjson.Result{}, err
		}
		sent = string(body)
	}
	c.wire.Sent = recorded
	if err := c.post(ctx, sent); err != nil {
		return gjson.Result{}, err
	}
	return gjson.Parse(wholeReply(c.wire)), nil
}

// translateField finds a place for a field of the flow's own API. Verbosity is a hint
// that the OpenAI Agents SDK sends unasked, so a server without it can do without it.
func (c *call) translateField(body []byte, field Field) []byte {
	name := strings.Join(field.Path, ".")
	switch hint := field.isVerbosity(); {
	case hint && c.api == ChatAPI && c.quirks&noVerbosity == 0:
		return mergePatch(body, json.RawMessage(`{"verbosity":`+string(field.Value)+"}"))
	case hint && c.api == ResponsesAPI && c.quirks&noVerbosity == 0:
		return mergePatch(body, json.RawMessage(`{"text":{"verbosity":`+string(field.Value)+"}}"))
	case hint || field.Optional:
		c.leftOut(name)
	default:
		c.lacks(name, true)
	}
	return body
}

func (f Field) isVerbosity() bool { return f.Value != nil && f.Path[len(f.Path)-1] == "verbosity" }

func (c *call) leftOut(name string) {
	c.changed("the agent's " + name + " is left out, as it cannot be passed on to this server")
}

// lacks notes that the call's API cannot express a setting, if that is in use.
func (c *call) lacks(name string, used bool) {
	if used {
		c.lacking = append(c.lacking, name)
	}
}

func (c *call) lacksPenalties() {
	c.lacks("frequency_penalty", differs(c.sent.FrequencyPenalty, 0))
	c.lacks("presence_penalty", differs(c.sent.PresencePenalty, 0))
}

func (c *call) lacksSeed() {
	if c.sent.Seed != nil {
		c.changed("the " + string(c.api) + " has no seed, so none is sent")
	}
}

// refuseLacking stops the run, since a call without the setting would measure
// another flow than the user's. The user may allow that by name.
func (c *call) refuseLacking() error {
	var refused, removals []string
	for _, name := range c.lacking {
		if gjson.GetBytes(c.source.ExtraBody, name).Raw == "null" {
			c.changed(name + " is left out, as extra_body says")
			continue
		}
		refused = append(refused, name)
		removals = append(removals, strings.ReplaceAll(name, ".", ": {")+": null"+strings.Repeat("}", strings.Count(name, ".")))
	}
	if refused == nil {
		return nil
	}
	return failure.Input("%s cannot be passed on through the %s. Take it out of the agent, or run without it: extra_body: {%s} in bench.yaml",
		strings.Join(refused, ", "), c.api, strings.Join(removals, ", "))
}

// addExtraBody refuses to overwrite what a sweep varies, whose trials would then
// be reported under a value that they never had.
func (c *call) addExtraBody(body []byte) ([]byte, error) {
	var swept []string
	if c.sampling.TemperatureAsked {
		swept = []string{"temperature", "options.temperature"}
	}
	if c.sampling.Effort != "" {
		swept = append(swept, "reasoning_effort", "reasoning.effort", "output_config.effort", "thinking.type", "think")
	}
	patched := mergePatch(body, c.source.ExtraBody)
	for _, path := range swept {
		if was := gjson.GetBytes(body, path); was.Exists() && was.Raw != gjson.GetBytes(patched, path).Raw {
			return nil, failure.Input("extra_body changes %s, which this run sweeps: take it out of one of them", path)
		}
	}
	return patched, nil
}

// mergePatch applies a JSON merge patch (RFC 7386). What the patch does not touch
// keeps its bytes, and so its large numbers and the order of a schema's keys.
func mergePatch(target, patch json.RawMessage) json.RawMessage {
	var changes, fields map[string]json.RawMessage
	if json.Unmarshal(patch, &changes) != nil || changes == nil {
		return patch
	}
	if json.Unmarshal(target, &fields) != nil || fields == nil {
		fields = map[string]json.RawMessage{}
	}
	for key, value := range changes {
		switch merged := mergePatch(fields[key], value); {
		case string(merged) == "null":
			delete(fields, key)
		case string(merged) == "{}" && string(value) != "{}" && fields[key] == nil:
			// Unlike the RFC, a removal inside an absent object does not create it.
		default:
			fields[key] = merged
		}
	}
	return marshalObject(fields)
}

func marshalObject(fields map[string]json.RawMessage) json.RawMessage {
	object, _ := json.Marshal(fields) // Each value has been parsed before.
	return object
}

func quoted(text string) json.RawMessage {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return encoded
}
