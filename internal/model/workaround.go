package model

import (
	"errors"
	"net/http"
	"slices"

	"vlanbench/internal/model/modelname"
)

// quirk is a set of ways in which a server must be asked differently. They are
// learned from its refusals, since a list of model names would soon be wrong.
type quirk uint32

const (
	needsResponses quirk = 1 << iota
	needsSignature
	needsReasoning
	noReasoning
	noSummary
	noEncryptedReasoning
	newLimitName
	smallLimit
	noSeed
	noTemperature
	noVerbosity
	noStrictField
	noResponses
	// hasResponses is set by the first answer to a forwarded request in that API. A 404
	// is then about something that the request names.
	hasResponses
)

// The notes of the workarounds that forwarded and translated requests share.
const (
	respeltLimit   = "its server refuses max_tokens, so the limit is sent as max_completion_tokens"
	markedUnsigned = "its server demands a thought signature, so a call that has none is marked as unsigned"
	emptyReasoning = "its server demands reasoning_content, so an answer that had none is sent back with an empty one"
)

// errTryAgain means that a refusal has added a quirk to the call.
var errTryAgain = errors.New("the server refused a setting that can be changed")

// quirkBehind reads a server's complaint, in lower case. It names only a quirk
// that would change this call.
func (c *call) quirkBehind(said string) quirk {
	chat, responses := c.api == ChatAPI, c.api == ResponsesAPI
	switch {
	case chat && mentions(said, "v1/responses", "responses api"):
		return needsResponses
	case chat && mentions(said, "thought_signature"):
		return needsSignature
	case chat && mentions(said, "reasoning_content") && mentions(said, "must be passed back", "missing"):
		return needsReasoning
	case chat && !c.forwards() && mentions(said, "reasoning_content", "reasoning_details", "'reasoning'", `"reasoning"`) && len(c.recalled)+len(c.asked.Reasoning) > 0:
		return noReasoning
	case responses && !c.forwards() && mentions(said, "summar"):
		return noSummary
	case responses && !c.forwards() && mentions(said, "encrypted content is not supported"):
		return noEncryptedReasoning
	case chat && c.sent.MaxTokens > 0 && mentions(said, "max_tokens") && refusesLimitName(said):
		return newLimitName
	case c.api == AnthropicAPI && c.sent.MaxTokens == 0 && mentions(said, "max_tokens"):
		return smallLimit
	case c.sent.Seed != nil && mentions(said, "seed"):
		return noSeed
	case c.sent.Temperature != nil && !c.sampling.TemperatureAsked && mentions(said, "temperature"):
		return noTemperature
	case !c.forwards() && mentions(said, "verbosity") && slices.ContainsFunc(c.sent.Native, Field.isVerbosity):
		return noVerbosity
	case len(c.sent.NotStrict) > 0 && mentions(said, "strict"):
		return noStrictField
	}
	return 0
}

// refusesLimitName tells a complaint about the field from one about its value. A server
// that knows only max_tokens may ignore the other spelling, and then has no limit.
func refusesLimitName(said string) bool {
	if mentions(said, "max_completion_tokens") {
		return true
	}
	unknown := mentions(said, unsupported...) || mentions(said, "unsupported", "not supported", "not support", "not allowed", "unrecognized", "unexpected", "deprecated")
	return unknown && !mentions(said, "value", "above", "greater", "larger", "too large", "exceed", "at most", "less than")
}

// findWorkaround reports whether the call is worth sending again, in a new way.
func (c *call) findWorkaround(status int, said string) bool {
	unserved := status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented
	if unserved && c.api == ResponsesAPI && c.quirks&(needsResponses|noResponses|hasResponses) == 0 {
		c.quirks |= noResponses
		return true
	}
	if status != http.StatusBadRequest && status != http.StatusUnprocessableEntity && status != http.StatusNotFound {
		return false
	}
	found := c.quirkBehind(said) &^ c.quirks
	c.quirks |= found
	return found != 0
}

// chooseAPI picks one of OpenAI's two APIs: the flow's own, unless the server refuses it.
func (c *call) chooseAPI() {
	asksResponses := c.original.API == ResponsesAPI && c.source.modelName.Provider == modelname.OpenAI
	switch {
	case asksResponses && (c.quirks&noResponses == 0 || c.quirks&needsResponses != 0):
		c.api = ResponsesAPI
	case asksResponses:
		c.changed("its base URL serves no Responses API, so the agent's requests are translated to Chat Completions")
	case c.quirks&needsResponses != 0:
		c.api = ResponsesAPI
		c.changed("it is asked through the Responses API")
	}
}

// applyWorkarounds makes the changes that are the same in every API.
func (c *call) applyWorkarounds() {
	if c.quirks&noStrictField != 0 && len(c.sent.NotStrict) > 0 {
		c.sent.NotStrict = nil
		c.changed("its server refuses a tool's strict: false, so that is left out")
	}
	if c.quirks&noSeed != 0 && c.sent.Seed != nil {
		c.sent.Seed = nil
		c.changed("its server refuses a seed, so none is sent")
	}
	if c.quirks&noTemperature != 0 && c.sent.Temperature != nil && !c.sampling.TemperatureAsked {
		c.sent.Temperature = nil
		c.changed("its server refuses the agent's temperature, so it runs at its own")
	}
}
