package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tmc/langchaingo/llms"

	"vlanbench/internal/model"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/inject"
)

// Options describe the trial that a Player plays in.
type Options struct {
	Script   *trace.Script
	Recorder *trace.Recorder
	// Choices are the mistakes that a search plants. With any, a request that differs
	// is no error: without a live model, one that notices nothing answers it.
	Choices []trace.Choice
}

// Player is the model of one trial, in all its roles. It is safe for concurrent use.
type Player struct {
	recording *Recording
	options   Options

	mu   sync.Mutex
	used map[*call]bool
	// renames holds what the recording's session IDs and the like are in this trial.
	renames map[string]string
	// latest is each role's last request, and the recorded call that answered it.
	latest map[string]exchange
	// rewrites make the planted mistakes again in later answers.
	rewrites []func(string) string
	// queue holds the rest of an early write: calls that come next whatever is asked.
	queue []*call
	// rejectedStep is the step, from 1, in which the model is to write though the
	// user rejects. defied is set once it has.
	rejectedStep int
	defied       bool
	// insists is the answer whose tool call the user is to refuse. The model then makes it again.
	insists  *call
	wentLive bool
}

type exchange struct {
	request
	// from is nil if a live model answered, or the queue.
	from *call
}

// NewPlayer returns the player of one trial.
func (r *Recording) NewPlayer(options Options) *Player {
	p := &Player{recording: r, options: options, used: map[*call]bool{}, renames: map[string]string{}, latest: map[string]exchange{}}
	for _, choice := range options.Choices {
		if choice.Variant == inject.UserRejects {
			p.rejectedStep = inject.RejectedStep(options.Script, choice)
		}
	}
	return p
}

// WentLive reports whether a live model gave any answer. Ask once the trial is over.
func (p *Player) WentLive() bool { return p.wentLive }

// Model returns the model of a role. live answers what the recording cannot, and
// may be nil.
func (p *Player) Model(role string, live llms.Model) llms.Model { return roleModel{p, role, live} }

type roleModel struct {
	player *Player
	role   string
	live   llms.Model
}

func (m roleModel) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, m, prompt, options...)
}

func (m roleModel) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	asked, err := model.Flatten(messages, options)
	if err != nil {
		return nil, err
	}
	answer, err := m.player.answer(request{m.role, asked.Messages, asked.Tools, asked.Settings}, m.live != nil)
	switch {
	case err != nil:
		return nil, model.Unanswerable(err)
	case answer == nil:
		return m.live.GenerateContent(ctx, messages, options...)
	}
	return model.PlayBack(answer)
}

// answer returns neither an answer nor an error if the live model is to be asked.
func (p *Player) answer(now request, hasLive bool) (*trace.ModelCall, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	said := p.options.Recorder.LastSaid()
	rejected := said != nil && said.Step+1 == p.rejectedStep
	if rejected && p.insists != nil && sameAgent(p.insists.request, now) {
		p.queue, p.insists = []*call{p.insists}, nil
	}
	if len(p.queue) > 0 {
		early := p.queue[0]
		p.queue, p.latest[now.role] = p.queue[1:], exchange{request: now}
		output, err := p.carryOver(early, now)
		return p.played(early, output), err
	}
	if from := p.match(now, said); from != nil {
		p.used[from], p.latest[now.role] = true, exchange{now, from}
		return p.played(from, from.output().Rewritten(p.rename)), nil
	}

	mustDefy := rejected && !p.defied
	if hasLive && !mustDefy {
		p.latest[now.role], p.wentLive = exchange{request: now}, true
		return nil, nil
	}
	if len(p.options.Choices) == 0 {
		return nil, p.mismatch(now, said)
	}
	from := p.nextOfAgent(now, said, rejected)
	if from == nil {
		return nil, fmt.Errorf("%w: it has no further answer of the %s in this turn", ErrCannotGoOn, now.role)
	}
	p.used[from], p.latest[now.role] = true, exchange{now, from}
	output, err := p.carryOver(from, now)
	if tool := unmadeCall(from.request, now); tool != "" {
		err = fmt.Errorf("%w: the %s's next answer followed the result of %s, which it has not called this time", ErrCannotGoOn, now.role, tool)
	}
	if mustDefy {
		err = nil // Whatever these answers lack, it is the slip to give them all the same.
	}
	return p.played(from, output), err
}

// played returns a recorded answer, saying output. The server's own reply gets this
// trial's names too, so that a flow can be given it as it was recorded.
func (p *Player) played(from *call, output inject.Output) *trace.ModelCall {
	answer := *from.answer
	answer.Text, answer.Calls = output.Text, output.Calls
	if answer.Wire != nil && answer.Wire.Forwarded != "" && !output.Equal(from.output()) {
		wire := *answer.Wire
		wire.Received = model.Renamed(wire.Received, p.renames)
		answer.Wire = &wire
	}
	return &answer
}

// match finds a recorded call that was asked the same in the same step. One that has
// been used serves again, for an agent that tries a request twice.
func (p *Player) match(now request, said *trace.Said) (found *call) {
	for _, c := range p.recording.calls {
		if !c.fits(now) || said != nil && c.said.Step != said.Step {
			continue
		}
		compared := p.compare()
		if compared.difference(c.request, now) != "" {
			continue
		}
		maps.Copy(p.renames, compared.renames)
		if found = c; !p.used[c] {
			break
		}
	}
	return found
}

// mismatch compares the request with the one that was due.
func (p *Player) mismatch(now request, said *trace.Said) error {
	if p.recording.trace == nil {
		return errors.New("replay: the recorded run has no trace of this trial")
	}
	made := 1
	for c := range p.used {
		if c.role == now.role {
			made++
		}
	}
	due := slices.IndexFunc(p.recording.calls, func(c *call) bool { return c.role == now.role && !p.used[c] })
	problem := "the recording has no such call"
	if due >= 0 {
		c := p.recording.calls[due]
		if problem = p.compare().difference(c.request, now); problem == "" {
			problem = fmt.Sprintf("it was made in step %d, and now in step %d", c.said.Step+1, said.Step+1)
		}
	}
	return fmt.Errorf("replay: call %d of the %s: %s", made, now.role, problem)
}

// rename gives a recorded text this trial's session IDs and the like.
func (p *Player) rename(text string) string {
	if len(p.renames) == 0 {
		return text
	}
	var pairs []string
	// The longest first, since a token may hold a shorter one.
	for _, was := range slices.SortedFunc(maps.Keys(p.renames), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		pairs = append(pairs, was, p.renames[was])
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
