package upgrade

import (
	"encoding/json"
	"errors"

	"github.com/tidwall/gjson"

	"vlanbench/internal/input/scenario"
	"vlanbench/internal/support/digest"
	"vlanbench/internal/support/secret"
)

// oldMethod marks the digests of format 1 that cannot be made again.
const oldMethod = "format-1"

// object is a JSON object whose other members pass through as they are.
type object map[string]json.RawMessage

func (o object) text(name string) string { return gjson.ParseBytes(o[name]).Str }

func (o object) setText(name, text string) { o[name], _ = json.Marshal(text) }

// edit passes a member through change, or each of its items if it is a list.
func (o object) edit(name string, change func(object)) (err error) {
	var items []object
	member := gjson.ParseBytes(o[name])
	for _, text := range member.Array() {
		var item object
		if json.Unmarshal([]byte(text.Raw), &item) != nil || item == nil {
			return errors.New(`"` + name + `" has a value of the wrong type`)
		}
		change(item)
		items = append(items, item)
	}
	if len(items) > 0 && member.IsArray() {
		o[name], err = json.Marshal(items)
	} else if len(items) > 0 {
		o[name], err = json.Marshal(items[0])
	}
	return err
}

// copies is the part of inputs.json from which digests are made again.
type copies struct {
	Scenarios map[string]string `json:"scenarios"`
	Variants  object            `json:"variants"`
}

// Manifest returns a run.json as today's format has it, but that it keeps its "format". inputs
// returns the folder's inputs.json, or nil.
func Manifest(text []byte, inputs func() []byte) ([]byte, error) {
	if gjson.GetBytes(text, "format").Int() != 1 {
		return text, nil
	}
	var kept copies
	_ = json.Unmarshal(inputs(), &kept) // Without copies, the digests are not known.
	return kept.describe(text, "patterns", "scenarios")
}

// RunInfo returns the "run_info" of a baseline's line as today's format has it. In format 1 it
// has no "format". A baseline has no copies of its inputs.
func RunInfo(text []byte) ([]byte, error) {
	if gjson.GetBytes(text, "format").Exists() {
		return text, nil
	}
	return copies{}.describe(text, "pattern", "scenario")
}

// describe upgrades the description of a run, which has its patterns and scenarios under these names.
func (c copies) describe(text []byte, patterns, scenarios string) ([]byte, error) {
	var run object
	if err := json.Unmarshal(text, &run); err != nil {
		return nil, err
	}
	err := errors.Join(run.edit(patterns, c.pattern), run.edit(scenarios, c.scenario),
		run.edit("models", maskCredentials), run.edit("reader", maskCredentials), run.edit("user", maskCredentials))
	if err != nil {
		return nil, err
	}
	return json.Marshal(run)
}

// pattern keeps the digests of the prompts, whose method is today's. No folder has a copy of a
// flow's or a design's own settings.
func (c copies) pattern(p object) {
	markOld(p)
	if variant, kept := c.Variants[p.text("name")]; kept {
		p.setText("variant_digest", digest.Of(variant))
	}
}

func (c copies) scenario(s object) {
	markOld(s)
	if source, kept := c.Scenarios[s.text("name")]; kept {
		if parsed, err := scenario.Parse(s.text("name"), []byte(source)); err == nil && len(parsed) == 1 {
			s.setText("digest", parsed[0].Digest())
		}
	}
}

func markOld(o object) {
	if old := o.text("digest"); old != "" {
		o.setText("digest", digest.ByMethod(oldMethod, old))
	}
}

// maskCredentials masks those that format 1 saved in the clear.
func maskCredentials(model object) {
	if body := model.text("extra_body"); body != "" {
		model.setText("extra_body", secret.MaskFields(body))
	}
}
