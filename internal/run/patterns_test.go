package run

import (
	"strings"
	"testing"

	"vlanbench/agent"
	"vlanbench/internal/input/config"
	"vlanbench/internal/record/store"
	"vlanbench/patterns"
)

func variantOf(stock patterns.Pattern, entry config.Pattern) (*chosenPattern, error) {
	entry.Name, entry.Like = "mine", stock.Name
	return (&Engine{Patterns: []patterns.Pattern{stock}}).catalogue([]config.Pattern{entry}, nil).build("mine")
}

func TestEverySettingOfAVariantIsInItsDigestAndItsCopy(t *testing.T) {
	stock := patterns.Pattern{Name: "stock", Memory: 20, Validation: &agent.Validation{Retries: 2}, Roles: []patterns.Role{{Name: "a", Prompt: "old"}}}
	digests := map[string]string{}
	for name, entry := range map[string]config.Pattern{
		"nothing":    {},
		"prompt":     {Prompts: map[string]string{"a": "new"}},
		"model":      {Models: map[string]config.Model{"a": {Name: "openai:x"}}},
		"memory":     {Memory: new(0)},
		"step limit": {StepLimit: 3},
		"validation": {Validation: &config.Validation{Retries: new(0)}},
	} {
		c, err := variantOf(stock, entry)
		if err != nil {
			t.Fatal(err)
		}
		digest := c.describe().Digest
		if other, seen := digests[digest]; seen {
			t.Errorf("%s and %s have one digest", name, other)
		}
		digests[digest] = name
		kept := keptVariants(store.Inputs{Variants: map[string]store.Variant{"mine": c.variant()}})
		if again, err := variantOf(stock, kept[0]); err != nil || again.describe().Digest != digest {
			t.Errorf("%s is lost in the run folder's copy: %v", name, err)
		}
	}
	if stock.Roles[0].Prompt != "old" || stock.Validation.Retries != 2 {
		t.Errorf("a variant changed its pattern: %+v", stock)
	}
}

func TestAVariantWithABrokenCheckIsRefused(t *testing.T) {
	stock := patterns.Pattern{Name: "stock", Validation: &agent.Validation{CodeCheck: true}}
	if _, err := variantOf(stock, config.Pattern{Validation: &config.Validation{Script: new("return (")}}); err == nil || !strings.HasPrefix(err.Error(), "mine: ") {
		t.Errorf("got %v", err)
	}
}

func TestAddressesLoseTheirSecrets(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:pw@gpu1:8000/v1?key=pw#pw": "https://gpu1:8000/v1",
		" me:pw@gpu1:11434":                    "gpu1:11434",
		"http://me:p w%@gpu1":                  "",
		"fake":                                 "fake",
	} {
		if got := WithoutSecrets(address); got != want {
			t.Errorf("WithoutSecrets(%q) = %q, want %q", address, got, want)
		}
	}
}
