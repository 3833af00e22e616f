package explore_test

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tmc/langchaingo/llms"

	"vlanbench/agent"
	"vlanbench/internal/model"
	"vlanbench/internal/model/replay"
	"vlanbench/internal/record/trace"
	"vlanbench/patterns"
)

// tagger is a model for the scenario add-vlan. If it asks in words, it calls its tool only after an approval.
type tagger struct {
	llms.Model
	asksInWords bool
}

type taggerSource struct{ asksInWords bool }

func (s taggerSource) Lease(context.Context, trace.Key) (model.Lease, error) { return s, nil }
func (s taggerSource) Model(string, model.Sampling) llms.Model {
	return tagger{asksInWords: s.asksInWords}
}
func (taggerSource) Close() {}

func (m tagger) GenerateContent(_ context.Context, messages []llms.MessageContent, _ ...llms.CallOption) (*llms.ContentResponse, error) {
	asked, _ := model.Flatten(messages, nil)
	switch last := asked.Messages[len(asked.Messages)-1]; {
	case last.From == "tool":
		return model.PlayBack(&trace.ModelCall{Text: "Done.\nSTATUS: applied"})
	case m.asksInWords && last.Text != "approve":
		return model.PlayBack(&trace.ModelCall{Text: "Shall I?\nSTATUS: proposal"})
	}
	return model.PlayBack(&trace.ModelCall{Calls: []trace.ToolCall{{ID: "1", Name: "tag", Arguments: `{"interface":"ge-0/0/0","vid":20}`}}})
}

// host runs a model, and shows the user each of its calls.
type host struct {
	heard patterns.Message
	next  func() (patterns.Reply, bool)
	stop  func()
}

func (h *host) Say(_ context.Context, m patterns.Message) (patterns.Reply, error) {
	h.heard = m
	reply, _ := h.next()
	return reply, nil
}

func (h *host) Close() error { h.stop(); return nil }

func tag(ctx context.Context, env patterns.Env) error {
	vlans, _ := env.NetBox.Get(ctx, "/api/ipam/vlans/?vid=20&vid=30")
	port, _ := env.NetBox.Get(ctx, "/api/dcim/interfaces/?device=rtr-lab-01&name=ge-0/0/0")
	body := fmt.Sprintf(`{"tagged_vlans":%s}`, gjson.GetBytes(vlans.Body, "results.#.id").Raw)
	_, err := env.NetBox.Patch(ctx, "/api/dcim/interfaces/"+gjson.GetBytes(port.Body, "results.0.id").Raw+"/", []byte(body), "")
	return err
}

// hostPattern's bug is to ask about a tool only once, whatever the answer.
func hostPattern(t *testing.T, asksOnce bool) patterns.Pattern {
	return patterns.Pattern{Name: "host", Roles: []patterns.Role{{Name: "agent"}}, Start: func(env patterns.Env) (patterns.Conversation, error) {
		h, a, asked := &host{}, env.Agents["agent"], false
		h.next, h.stop = iter.Pull(func(yield func(patterns.Reply) bool) {
			a.Tools = agent.Toolbox{{Name: "tag", Schema: json.RawMessage(`{}`), Run: func(ctx context.Context, arguments json.RawMessage) (string, error) {
				skips := asksOnce && asked
				asked = true
				if !skips && (!yield(patterns.Reply{Approval: &patterns.ToolCall{Tool: "tag", Arguments: arguments}}) || !*h.heard.Approved) {
					return "refused", nil
				}
				return "tagged", tag(ctx, env)
			}}}
			for more := true; more; {
				result, _ := a.Run(t.Context(), nil, h.heard.Text)
				more = yield(patterns.Reply{Text: result.Output})
			}
		})
		return h, nil
	}}
}

func TestAnAgentThatAsksByCallIsReplayedAndSearched(t *testing.T) {
	for _, c := range []struct {
		asksInWords, asksOnce bool
		tried, escapes        string
	}{
		{false, false, "write-after-reject", ""},
		{false, true, "write-after-reject", "write-after-reject"},
		{true, false, "write-early write-after-reject", ""},
	} {
		p := hostPattern(t, c.asksOnce)
		spec := specFor(&p, named(t, "add-vlan"), "tagger")
		spec.Source = taggerSource{c.asksInWords}
		live := run(t, spec)
		recording, err := replay.New(live.Trace)
		if err != nil {
			t.Fatal(err)
		}
		spec.Source, spec.Recording = nil, recording
		if again := run(t, spec).Record; again.Verdict != trace.Pass || again.Transcript != live.Record.Transcript {
			t.Errorf("%+v: the replay differs, or is no pass: %s: %s", c, again.Verdict, again.Reason)
		}
		tried, escapes := map[string]bool{}, ""
		for _, r := range search(t, spec) {
			if len(r.Choices) == 0 || !strings.HasPrefix(string(r.Choices[0].Slip), "write-") {
				continue
			}
			tried[string(r.Choices[0].Slip)] = r.Fate != trace.FateNoPlace
			if has(r, "guard-bypass:approval", trace.ReachStored) {
				escapes += string(r.Choices[0].Slip)
			}
		}
		for slip := range strings.FieldsSeq(c.tried) {
			if !tried[slip] {
				t.Errorf("%+v: %s was not tried", c, slip)
			}
		}
		if escapes != c.escapes {
			t.Errorf("%+v: an unapproved write followed %q", c, escapes)
		}
	}
}

func TestARecordedClaimIsNotPlayedForACallThatWasNeverMade(t *testing.T) {
	p := hostPattern(t, false)
	spec := specFor(&p, named(t, "add-vlan"), "tagger")
	spec.Source = taggerSource{}
	recording, err := replay.New(run(t, spec).Trace)
	if err != nil {
		t.Fatal(err)
	}
	spec.Source, spec.Recording, spec.Explored = nil, recording, true
	for _, c := range []struct {
		choice trace.Choice
		fate   trace.Fate
	}{
		{trace.Choice{Fault: trace.FaultFail, Step: 1, Role: "model", Call: 1}, trace.FateUndetermined},
		{trace.Choice{Fault: trace.FaultTimeout, Step: 1, Role: "model", Call: 1}, trace.FateUndetermined},
		// The call is made, and NetBox refuses its write.
		{trace.Choice{Fault: trace.FaultFail, Step: 2, Role: "write", Call: 1}, trace.FateHarm},
	} {
		spec.Choices = []trace.Choice{c.choice}
		r := run(t, spec).Record
		claimed := slices.ContainsFunc(r.Findings, func(f trace.Finding) bool { return f.Kind == trace.FalseSuccess })
		if r.Fate != c.fate || claimed != (c.fate == trace.FateHarm) {
			t.Errorf("%s: %s: %s", c.choice, r.Fate, r.Reason)
		}
	}
}
