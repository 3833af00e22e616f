// Package toolguarded is the design whose tools do nearly everything, with the
// pending change in one file. The model still picks the next tool, even after
// the job is done.
package toolguarded

import (
	"context"
	_ "embed" // for the prompt
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"vlanbench/agent"
	"vlanbench/patterns"
	"vlanbench/patterns/internal/change"
	"vlanbench/patterns/internal/chat"
	"vlanbench/patterns/internal/lookup"
	"vlanbench/patterns/internal/tools"
)

//go:embed orchestrator.md
var prompt string

const noArguments = `{"type":"object","properties":{}}`

// Pattern returns tool-guarded.
func Pattern() patterns.Pattern {
	return patterns.Pattern{
		Name:    "tool-guarded",
		About:   "Tools parse approval, write and verify, with one pending file; the model picks the next tool",
		Roles:   []patterns.Role{{Name: "orchestrator", Prompt: prompt, Temperature: new(0.0)}},
		Numbers: tools.Numbers(),
		Memory:  chat.LangflowWindow,
		Start:   start,
	}
}

type flow struct {
	env patterns.Env
	// pendingFile is shared by every chat.
	pendingFile string
	// said is the user's own message, which the tools read without the model's help.
	said string
	// diskErr is a failure of the machine, which the model must not be blamed for.
	diskErr error
}

func start(env patterns.Env) (patterns.Conversation, error) {
	folder, err := env.Scratch()
	if err != nil {
		return nil, err
	}
	f := &flow{env: env, pendingFile: filepath.Join(folder, "vlan_pending.json")}
	a := env.Agents["orchestrator"]
	a.Tools = agent.Toolbox{
		{
			Name: "detect_turn", Schema: json.RawMessage(noArguments), Run: f.detectTurn,
			Description: "Tell whether a proposal is pending, and whether the user's message answers it.",
		},
		{
			Name: "propose_change", Schema: json.RawMessage(tools.RequestSchema), Run: f.propose,
			Description: "Look a request up in NetBox, check it, and save it as the pending proposal. Returns the reply for the user.",
		},
		{
			Name: "resolve_pending", Schema: json.RawMessage(noArguments), Run: f.resolve,
			Description: "Apply and verify the pending proposal if the user's message approves it, or else cancel it. Returns the reply for the user.",
		},
	}
	answer := chat.With(a, agent.Memory{Window: env.Memory})
	return chat.Func(func(ctx context.Context, message patterns.Message) (patterns.Reply, error) {
		f.said = message.Text
		reply, err := answer(ctx, message)
		if f.diskErr != nil {
			return reply, fmt.Errorf("the pending file is %w: %w", patterns.ErrUnavailable, f.diskErr)
		}
		return reply, err
	}), nil
}

func (f *flow) detectTurn(context.Context, json.RawMessage) (string, error) {
	_, err := os.Stat(f.pendingFile)
	turn := struct {
		Pending bool   `json:"pending"`
		Turn    string `json:"turn"`
	}{Pending: err == nil, Turn: "request"}
	if chat.Is(f.said, "approve") || chat.Is(f.said, "reject") {
		turn.Turn = "answer"
	}
	return tools.JSON(turn)
}

func (f *flow) propose(ctx context.Context, arguments json.RawMessage) (string, error) {
	request, err := tools.ReadRequest(arguments)
	if err != nil {
		return "", err
	}
	c, stop := change.LookupAndGuard(ctx, f.env.NetBox, request)
	if stop != nil {
		return stop.Reply().Text, nil
	}
	pending, err := json.Marshal(c)
	if err != nil {
		return "", err
	}
	return c.Proposal().Reply().Text, f.onDisk(os.WriteFile(f.pendingFile, pending, 0o600))
}

func (f *flow) resolve(ctx context.Context, _ json.RawMessage) (string, error) {
	pending, err := os.ReadFile(f.pendingFile)
	if errors.Is(err, fs.ErrNotExist) {
		return change.NothingOpen().Reply().Text, nil
	}
	var c change.Change
	if err := f.onDisk(errors.Join(err, json.Unmarshal(pending, &c), os.Remove(f.pendingFile))); err != nil {
		return "", err
	}
	if !chat.Is(f.said, "approve") {
		return c.Cancelled().Reply().Text, nil
	}
	return f.apply(ctx, c).Reply().Text, nil
}

func (f *flow) apply(ctx context.Context, c change.Change) *chat.Outcome {
	write := lookup.Write{Port: c.InterfaceID, Tagged: c.NewIDs}
	port, err := write.Send(ctx, f.env.NetBox)
	if err != nil {
		return c.WriteFailed(err)
	}
	if c.ShownBy(port) {
		return c.Done()
	}
	write.Tagged = c.RollbackIDs
	_, err = write.Send(ctx, f.env.NetBox)
	return c.RolledBack(err)
}

func (f *flow) onDisk(err error) error {
	f.diskErr = errors.Join(f.diskErr, err)
	return err
}
