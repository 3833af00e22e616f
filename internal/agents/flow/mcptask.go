package flow

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/patterns"
)

// mcpTask is the tool loop's work on one request. It has a goroutine of its own, because it
// outlasts a turn whenever it stops to ask the user.
type mcpTask struct {
	ctx  context.Context
	fail context.CancelCauseFunc
	// work is set until it has been started.
	work func(*mcpTask) (string, error)

	// asking keeps to one question at a time, as a server may send several at once.
	asking    sync.Mutex
	questions chan patterns.Reply
	answers   chan patterns.Message

	// prose is what the model wrote beside its latest calls, until the user has seen it.
	prose atomic.Pointer[string]
	// calling is the call that the server is working on.
	calling atomic.Pointer[patterns.ToolCall]
	// unused is an answer that fitted none of a form's options, until the model has seen it.
	unused atomic.Pointer[string]

	// output and err are set once done is closed.
	done   chan struct{}
	output string
	err    error
}

func newMCPTask(ctx context.Context, work func(*mcpTask) (string, error)) *mcpTask {
	t := &mcpTask{work: work, questions: make(chan patterns.Reply), answers: make(chan patterns.Message, 1), done: make(chan struct{})}
	t.ctx, t.fail = context.WithCancelCause(context.WithoutCancel(ctx))
	return t
}

// advance starts the task, or gives it the user's answer. It returns the task's next
// question or, once it is over, its reply.
func (t *mcpTask) advance(ctx context.Context, m patterns.Message) (reply patterns.Reply, over bool, err error) {
	if work := t.work; work != nil {
		t.work = nil
		go func() {
			defer close(t.done)
			defer t.fail(nil)
			t.output, t.err = work(t)
		}()
	} else {
		t.answers <- m
	}
	select {
	case question := <-t.questions:
		return question, false, nil
	case <-t.done:
		return patterns.Reply{Text: t.output}, true, t.err
	case <-ctx.Done():
		err = ctx.Err()
		if call := t.calling.Load(); call != nil {
			err = overdue{"the tool " + call.Tool, err}
		}
		t.abandon(err)
		return patterns.Reply{}, true, err
	}
}

// abandon returns once the task can no longer call the model or the server.
func (t *mcpTask) abandon(cause error) {
	t.fail(cause)
	<-t.done
}

// ask ends the turn with a question, and waits for the chat's next message.
func (t *mcpTask) ask(question patterns.Reply) (patterns.Message, error) {
	t.asking.Lock()
	defer t.asking.Unlock()
	if err := context.Cause(t.ctx); err != nil {
		return patterns.Message{}, err
	}
	if prose := t.prose.Swap(nil); prose != nil {
		question.Text = strings.TrimSpace(*prose + "\n\n" + question.Text)
	}
	select {
	case t.questions <- question:
	case <-t.ctx.Done():
	}
	select {
	case answer := <-t.answers:
		return answer, nil
	case <-t.ctx.Done():
		return patterns.Message{}, context.Cause(t.ctx)
	}
}

// taskModel is the trial's model as one task calls it.
type taskModel struct {
	llms.Model
	task *mcpTask
}

func (m taskModel) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	// A call after the server has died would go on record as a failure of the model.
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	response, err := m.Model.GenerateContent(ctx, messages, options...)
	if err == nil && len(response.Choices) > 0 {
		m.task.prose.Store(&response.Choices[0].Content)
	}
	return response, err
}

// overdue is a context's error, with what was being waited for as it ended.
type overdue struct {
	what string
	error
}

func (o overdue) Unwrap() error { return o.error }
