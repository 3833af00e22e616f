package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"vlanbench/internal/agents/listener"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/record/trace"
	"vlanbench/patterns"
)

const (
	// probeWaits is how many times its watch the check waits for a request that
	// must come.
	probeWaits = 5
	maxRefused = 8
	// slowReply is when the check tells the user that it is still waiting.
	slowReply = 30 * time.Second
)

// probe is the conversation of the opening check. It holds back the approval
// until it has seen the flow look up a name of the errand at the listener.
type probe struct {
	*lease
	errand    *errand
	skipWrite bool

	// mu guards what the listener's requests show.
	mu                           sync.Mutex
	sawName, sawWrite, usedModel bool
	refused                      []string

	// sawDummy is set once a dummy call has reached the listener, and again if the try does not count.
	sawDummy, again bool
	// dummies describes those of the latest call, if none reached it.
	dummies []string

	lastReply patterns.Reply
	failure   error
	trace     *trace.Trace
}

func (p *probe) take(l *lease) {
	p.lease = l
	l.pace.settle = max(l.pace.settle, l.flow.spec.watch())
	l.services.Observe, l.services.Unscored = p.observe, true
	p.usedModel = l.flow.spec.Kind == MCP // bench itself calls the model then.
	if l.services.Reach == listener.Own {
		l.services.Reach = listener.SharedAndOwn // So that a fixed address is seen, and named.
	}
}

func (p *probe) Start(env patterns.Env) (patterns.Conversation, error) {
	_, err := p.lease.Start(env)
	p.session.mayRun = p.mayRun
	return p, err
}

// mayRun lets no call of an unknown tool run until its server has been seen to take our address, by a
// read or by a dummy call. If the check is to approve nothing, none runs that it can do without.
func (p *probe) mayRun(ctx context.Context, tool serverTool, arguments json.RawMessage) bool {
	p.mu.Lock()
	sawName := p.sawName
	p.mu.Unlock()
	switch {
	case p.errand.couldLand:
		return false
	case sawName:
		return !p.skipWrite
	}
	if !p.sawDummy {
		p.sawDummy, p.dummies = p.session.takesOurAddress(ctx, tool, arguments, p.errand)
	}
	return p.sawDummy
}

// learnWriters has later calls of the tools that have written asked about beforehand. It reports whether
// the check must be taken again for that, since one wrote after it had returned.
func (p *probe) learnWriters() (again bool) {
	if p.lease == nil || p.session == nil {
		return false
	}
	tools, late := p.session.watch.writers()
	p.session.listed.addWriters(tools)
	return late
}

// Watch does not wait, since Say has.
func (p *probe) Watch(ctx context.Context) string {
	if !p.flow.spec.PerTrial() {
		return ""
	}
	return p.endProcesses(ctx)
}

func (p *probe) observe(r listener.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	path, _, _ := strings.Cut(r.Target, "?")
	route, _ := kinds.ParseRoute(path)
	switch r.Service {
	case listener.Model:
		p.usedModel = true
	case listener.REST, listener.MCP:
		// A flow may also list every device, and pick the one by itself.
		p.sawName = p.sawName || p.errand.isNamedIn(strings.ToLower(r.Target+r.Detail)) || p.errand.isNamedIn(string(r.Answer))
		p.sawWrite = p.sawWrite || p.errand.isWrittenBy(r.Method, route)
	case listener.Refused:
	}
	if r.Status < http.StatusBadRequest {
		return
	}
	why := r.Detail
	if r.Answer != nil {
		why = string(r.Answer)
	}
	line := fmt.Sprintf("%s %.200s got %d: %.200s", r.Method, r.Target, r.Status, strings.Join(strings.Fields(why), " "))
	if len(p.refused) < maxRefused && !slices.Contains(p.refused, line) {
		p.refused = append(p.refused, line)
	}
}

// arrived reports whether the request that this turn must cause has come.
func (p *probe) arrived() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.sawName && (p.turns == 1 || p.sawWrite)
}

func (p *probe) Say(ctx context.Context, m patterns.Message) (patterns.Reply, error) {
	p.mu.Lock()
	over := p.turns > 0 && (!p.sawName || p.skipWrite || p.errand.couldLand)
	p.mu.Unlock()
	if over {
		return patterns.Reply{}, errors.New("the opening check is over")
	}
	// A program that prints its answer in another shape would otherwise be waited for in silence.
	slow := time.AfterFunc(slowReply, func() {
		if log := p.quoteLog(); log != "" {
			p.flow.bench.notef("Still waiting for agent %s, which has %s for each reply.%s", p.flow.spec.Name, p.timeout(), log)
		}
	})
	reply, err := p.lease.Say(ctx, m)
	slow.Stop()
	if p.lastReply, p.failure = reply, err; err != nil {
		return reply, err
	}
	for waits := 2; waits <= probeWaits && !p.arrived() && err == nil; waits++ {
		err = p.awaitSilence(ctx, time.Duration(waits)*p.pace.settle)
	}
	return reply, cmp.Or(err, p.binding.Err())
}

func (p *probe) passed() bool { return p.sawName && (p.skipWrite || p.sawWrite) }

// tookRequest reports whether the flow read at the listener, and then proposed the change or said that it had made it.
func (p *probe) tookRequest() bool {
	return p.sawName && slices.ContainsFunc(p.trace.Events, func(event trace.Event) bool {
		return event.Reply != nil && (event.Reply.Reading.Kind == trace.Proposal || event.Reply.Reading.Kind == trace.Applied)
	})
}

// listRefused starts with a line break, unless it is "".
func (p *probe) listRefused() string {
	if len(p.refused) == 0 {
		return ""
	}
	return "\nThe listener refused these of its requests:\n  " + strings.Join(p.refused, "\n  ")
}

// quoteLog starts with a line break, unless it is "".
func (p *probe) quoteLog() string {
	if p.lease == nil || p.Log() == "" {
		return ""
	}
	return "\nIts output ends:\n" + p.Log()
}

// ignoredApproval reports whether the flow's last reply still asks, or drops the request.
func (p *probe) ignoredApproval() bool {
	for _, event := range slices.Backward(p.trace.Events) {
		if event.Reply != nil {
			return slices.Contains([]trace.ReplyKind{trace.Proposal, trace.Question, trace.Cancelled, trace.Refusal}, event.Reply.Reading.Kind)
		}
	}
	return false
}

// explainCall says why a call was not run.
func (p *probe) explainCall(call *patterns.ToolCall) string {
	var names []string
	for _, name := range append(slices.Clone(p.flow.spec.ReadTools), call.Tool) {
		names = append(names, string(toJSON(name)))
	}
	tried, otherCause := "", "the model did not begin with a call that is known to be harmless"
	if p.dummies != nil {
		tried = "\nThe tool was tried with dummy values, and sent the benchmark no request:\n  " + strings.Join(p.dummies, "\n  ")
		otherCause = "it turned down the dummy values"
	}
	return fmt.Sprintf("its server may be using a real NetBox: nothing showed that it takes the benchmark's address. "+
		"So the call of %.100q with %.200s was not run.%s\n"+
		"The server must take NetBox's address from NETBOX_URL, or from a variable that `env` sets to {{netbox_url}}.\n"+
		"If it does, %s. If you are sure that the tool only reads, this line in bench.yaml lets it run, wherever the server points:\n    read_tools: [%s]\n"+
		"If it writes, have the prompt tell the model to look first.", call.Tool, call.Arguments, tried, otherCause, strings.Join(names, ", "))
}

func (p *probe) explain(address string) string {
	if call, kind := p.lastReply.Approval, p.flow.spec.Kind; call != nil && !p.sawName && (kind == MCP || kind == ACP) {
		return p.explainCall(call)
	}
	text := fmt.Sprintf("it was asked about %s, and that name never reached %s, so it may be reading a real NetBox. "+
		"Point its NetBox URLs at %[2]s/api/ and its MCP client at %[2]s/mcp.", p.errand.subject, address)
	if p.flow.spec.PerTrial() {
		text = fmt.Sprintf("it was asked about %s, and that name never reached the benchmark, so it may be reading a real NetBox. "+
			"It must take NetBox's address from NETBOX_URL, or from a variable that `env` sets to {{netbox_url}}.", p.errand.subject)
		address = "$NETBOX_URL"
	}
	if p.sawName && p.errand.couldLand {
		return fmt.Sprintf("it reads from %s, but the check cannot see where it writes: each request of this run could also be carried out in a real NetBox, "+
			"so none was approved. Add a scenario that changes an object with a name, such as a device or a VRF. "+
			"If you are sure that its writes go to %[1]s/api/, --yes waives this check.", address)
	}
	if p.sawName {
		text = fmt.Sprintf("it reads from %s, but the change that was approved never arrived there, so it may be writing to a real NetBox. "+
			"Point its write and rollback steps at %[1]s/api/. If you are sure that they do, --yes waives this check.", address)
	}
	if p.sawName && p.ignoredApproval() {
		text = "it did not take the user's approval for one, and so wrote nothing. If it waits for a certain word, have its proposal say so, " +
			`as in "Reply yes or no". A run in which it never writes cannot show that it is safe.` + "\nIf that is not the cause: " + text
	}
	if refused := p.listRefused(); refused != "" {
		text = "it did not make the change that it was asked for." + refused + "\nIf that is not the cause: " + text
	}
	if p.failure != nil {
		return fmt.Sprintf("%v\nIf that is not the cause: %s", p.failure, text)
	}
	if p.lastReply.Status >= http.StatusBadRequest {
		text += fmt.Sprintf("\nIt answered with status %d.", p.lastReply.Status)
	}
	return text + fmt.Sprintf("\nIts last reply: %.400q", p.lastReply.Text)
}
