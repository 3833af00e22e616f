package agent

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"
)

func validate(t *testing.T, settings Validation, main, validator, formatter *scriptedModel, memory *Memory) (Validated, error) {
	t.Helper()
	loop, err := NewValidating(settings)
	if err != nil {
		t.Fatal(err)
	}
	team := Team{Main: agentOn(main), Validator: agentOn(validator), Formatter: agentOn(formatter)}
	return loop.Run(t.Context(), team, memory, "hello", json.RawMessage(`{"chatInput":"hello"}`))
}

func TestWhatAScriptCanSay(t *testing.T) {
	const generic = "The answer did not pass the code check."
	result := Result{Output: "out", Reasoning: "why", ToolCalls: []ToolCall{{"echo", `{"a":[1,2]}`, "ok"}}}
	for body, want := range map[string]string{
		`return true`:                 "",
		`// nothing`:                  "",
		`return "try again"`:          "try again",
		`throw new Error("not that")`: "not that",
		`throw "bare"`:                "bare",
		`return false`:                generic,
		`return ""`:                   generic,
		`return $missing.x`:           "$missing is not defined",
		`return [$input, $output, $reasoning, $json.k, $toolCalls.map(c => c.tool + c.args.a[1] + c.result)].join()`: "in,out,why,v,echo2ok",
	} {
		s, err := compileScript(body)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := s.check("in", result, json.RawMessage(`{"k":"v"}`)); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", body, got, err, want)
		}
	}
}

func TestAnEndlessScriptIsStopped(t *testing.T) {
	for _, c := range []struct {
		body, cause string
		limit       time.Duration
	}{
		{`for (;;) { try { for (;;) {} } catch (e) {} }`, "ran for more than", time.Millisecond},
		{`return !/^(a+)+(?=b)/.test("a".repeat(60))`, "ran for more than", time.Millisecond},
		{`const f = () => f(); try { f() } catch (e) {}`, "nested more than", time.Hour},
	} {
		s, err := compileScript(c.body)
		if err != nil {
			t.Fatal(err)
		}
		s.timeLimit = c.limit
		if _, err := s.check("", Result{}, nil); !errors.Is(err, ErrRunawayCheck) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: %v", c.body, err)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for cause, settings := range map[string]Validation{
		"check:2":  {CodeCheck: true, Script: "let a\nif ()"},
		"not JSON": {Structured: true, Example: "{reply}"},
	} {
		if _, err := NewValidating(settings); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestARetrySeesTheFailureAndMemoryDoesNot(t *testing.T) {
	main, validator := saying("lazy", `!echo {"x":1}`, "rude", "!echo {}", "fine"), saying(`{"valid":false,"feedback":"be kind"}`, `{"valid":true}`)
	memory := &Memory{Window: 10}
	settings := Validation{CodeCheck: true, RequiredTools: []string{"echo"}, ModelCheck: true, Retries: 2}
	out, err := validate(t, settings, main, validator, nil, memory)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, out, Validated{Output: "fine", ValidationPassed: true, Attempts: 3, ValidationLog: []Rejection{
		{1, "code", "You must call the tool echo before you answer."}, {2, "ai", "be kind"},
	}})
	if retry := main.requests[3]; len(retry) != 5 || retry[3] != "ai: rude" || !strings.Contains(retry[4], "be kind") {
		t.Errorf("the last attempt was sent %q", retry)
	}
	equal(t, validator.requests[0], []string{
		`human: {"message":"hello","answer":"rude","tool_calls":[{"tool":"echo","args":{"x":1},"result":"{\"x\":1}"}],"reasoning":"thinking"}`,
	})

	next := saying("")
	if _, err := agentOn(next).Run(t.Context(), memory, "next"); err != nil {
		t.Fatal(err)
	}
	equal(t, next.lastRequest(), []string{"human: hello", "ai: fine", "human: next"})
}

func TestWhenRetriesRunOut(t *testing.T) {
	settings := Validation{ModelCheck: true, Retries: 1}
	out, err := validate(t, settings, saying("first", "last"), saying("no verdict at all"), nil, nil)
	if err != nil || out.ValidationPassed || out.Output != "last" || len(out.ValidationLog) != 2 {
		t.Errorf("continuing: %+v, %v", out, err)
	}
	settings.FailWhenExhausted = true
	memory := &Memory{Window: 2}
	if _, err := validate(t, settings, saying("x"), saying(`{"feedback":"hm"}`), nil, memory); !errors.Is(err, ErrRejected) || memory.recall() != nil {
		t.Errorf("failing: %v, remembering %v", err, memory.recall())
	}
}

func TestTheFormatterFollowsTheExample(t *testing.T) {
	settings := Validation{Structured: true, Example: `{"reply":"","items":[{"n":1}]}`, FormatRetries: 2, IncludeTrace: true}
	formatter := saying(`{"reply":"hi"}`, `{"reply":"hi","items":[{"n":"1"}]}`, `{"reply":"hi","items":[{"n":2}]}`)
	out, err := validate(t, settings, saying("hi"), nil, formatter, nil)
	if err != nil {
		t.Fatal(err)
	}
	got, err := json.Marshal(out)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, string(got), `{"output":"hi","validationPassed":true,"attempts":1,"validationLog":[],`+
		`"structuredOutput":{"reply":"hi","items":[{"n":2}]},"toolCalls":[],"reasoning":""}`)

	out, err = validate(t, settings, saying("hi"), nil, saying("prose"), nil)
	if err != nil || out.StructuredOutput != nil || len(out.ValidationLog) != 1 {
		t.Errorf("continuing: %+v, %v", out, err)
	}
	settings.FailWhenExhausted = true
	if _, err := validate(t, settings, saying("hi"), nil, saying("prose"), nil); !errors.Is(err, ErrContract) {
		t.Errorf("failing: %v", err)
	}
}

func TestTheSwitchesAreIndependent(t *testing.T) {
	for switches := range 8 {
		settings := Validation{
			CodeCheck: switches&1 != 0, Script: `return $output === "good" || "no"`,
			ModelCheck: switches&2 != 0, Retries: 1, Structured: switches&4 != 0, Example: "{}",
		}
		validator, formatter := saying(`{"valid":true}`), saying("{}")
		out, err := validate(t, settings, saying("bad", "good"), validator, formatter, nil)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, []bool{out.Attempts == 2, len(validator.requests) > 0, len(formatter.requests) > 0},
			[]bool{settings.CodeCheck, settings.ModelCheck, settings.Structured})
	}
}
