package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

// ErrRunawayCheck means that a JavaScript check looped or recursed without end.
// That is a fault of the check, so it is never sent to the model as feedback.
var ErrRunawayCheck = errors.New("the JavaScript check was stopped")

const (
	scriptTimeLimit = 2 * time.Second
	scriptCallDepth = 1000
)

// An interrupt cannot reach a regular expression that backtracks without end, and
// regexp2's process-wide default is the only way to give goja's a limit. It is set
// when the first check is compiled, unless the program has chosen its own.
var limitRegexps = sync.OnceFunc(func() {
	if regexp2.DefaultMatchTimeout == math.MaxInt64 {
		regexp2.DefaultMatchTimeout = scriptTimeLimit
	}
})

// script is a compiled JavaScript check. It is the user's own code: the limits
// catch mistakes and are no sandbox.
type script struct {
	program   *goja.Program
	timeLimit time.Duration
}

func compileScript(body string) (*script, error) {
	limitRegexps()
	// The body starts on line 1, so that errors give the user's own line numbers.
	source := "(function ($input, $output, $toolCalls, $reasoning, $json) {" + body + "\n})"
	tree, err := goja.Parse("check", source, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	program, err := goja.CompileAST(tree, false)
	return &script{program: program, timeLimit: scriptTimeLimit}, err
}

// check returns the feedback on an answer, or "" if it passes. Each call has a
// fresh runtime, so nothing carries over between answers.
func (s *script) check(input string, result Result, item json.RawMessage) (feedback string, err error) {
	vm := goja.New()
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	vm.SetMaxCallStackSize(scriptCallDepth)
	// A check can return between its match timing out and the interrupt being seen.
	var late atomic.Bool
	timer := time.AfterFunc(s.timeLimit, func() {
		late.Store(true)
		vm.Interrupt(nil)
	})
	defer timer.Stop()

	verdict, err := s.call(vm, input, result, item)
	if late.Load() {
		return "", fmt.Errorf("%w: it ran for more than %v", ErrRunawayCheck, s.timeLimit)
	}
	if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return "", fmt.Errorf("%w: it nested more than %d calls", ErrRunawayCheck, scriptCallDepth)
	}
	if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		return asFeedback(vm, thrown.Value()), nil
	}
	if err != nil || goja.IsUndefined(verdict) || goja.IsNull(verdict) || verdict.StrictEquals(vm.ToValue(true)) {
		return "", err
	}
	return asFeedback(vm, verdict), nil
}

func (s *script) call(vm *goja.Runtime, input string, result Result, item json.RawMessage) (goja.Value, error) {
	value, err := vm.RunProgram(s.program)
	if err != nil {
		return nil, err
	}
	function, ok := goja.AssertFunction(value)
	if !ok {
		return nil, errors.New("the JavaScript check is not the body of one function")
	}
	calls := make([]any, len(result.ToolCalls))
	for i, call := range result.ToolCalls {
		calls[i] = map[string]any{"tool": call.Tool, "args": decoded(call.Arguments), "result": call.Result}
	}
	return function(goja.Undefined(), vm.ToValue(input), vm.ToValue(result.Output), vm.NewArray(calls...),
		vm.ToValue(result.Reasoning), vm.ToValue(decoded(string(item))))
}

// decoded gives a script JSON as a value, and anything else as text.
func decoded(text string) any {
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	return value
}

// asFeedback words a returned or thrown value. It is never empty, so that false
// and "" fail too.
func asFeedback(vm *goja.Runtime, value goja.Value) string {
	if object, ok := value.(*goja.Object); ok {
		// A getter may throw; the value is then left as it is.
		_ = vm.Try(func() { value = object.Get("message") })
	}
	if value != nil && goja.IsString(value) && value.String() != "" {
		return value.String()
	}
	return "The answer did not pass the code check."
}
