package config

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/agents/flow"
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/record/trace"
	"vlanbench/internal/run/user/reply"
	"vlanbench/patterns"
)

var (
	flowKeys = []string{"flow", "url", "key_env", "key_header", "body", "reply_path", "reply_event", "thread_path", "first_body",
		"reply_rules", "approve_with", "reject_with", "code_match",
		"jobs", "adds_only", "timeout", "start", "env", "version", "lanes",
		"prompt", "approval", "read_tools", "mcp", "listener_url", "watch", "settle"}
	serverKeys = []string{"start", "env", "url"}
	copyKeys   = []string{"url", "listen", "start"}
	ruleKeys   = []string{"kind", "match", "status"}
)

func readFlow(n yamlfile.Node) *Flow {
	f := &Flow{
		Kind:        flow.Kind(yamlfile.Word(n.Need("an agent", "flow"), flow.Kinds()...)),
		KeyEnv:      readVariable(n.Get("key_env")),
		KeyHeader:   n.Get("key_header").Text(),
		ReplyPath:   n.Get("reply_path").Text(),
		AddsOnly:    n.Get("adds_only").Bool(),
		Timeout:     n.Get("timeout").Duration(),
		Settle:      n.Get("settle").Duration(),
		Watch:       n.Get("watch").Duration(),
		ListenerURL: readURL(n.Get("listener_url")),
		Start:       readCommand(n.Get("start")),
		Env:         readEnv(n.Get("env")),
		Version:     n.Get("version").Text(),
	}
	if kind := f.Kind; kind != "" {
		f.Body = readBody(n.Get("body"), kind)
		if kind == flow.Chat {
			readChat(n, f)
		} else {
			n.Refuse("is only for flow: chat", "reply_event", "thread_path", "first_body")
		}
		if !kind.Structured() {
			n.Refuse("is only for flow: webhook", "adds_only")
			f.Forms = readForms(n)
		} else {
			n.Refuse("is not for flow: webhook, which gets no words", "approve_with", "reject_with", "code_match")
		}
	}
	readTools(n, f)
	readLanes(n, f)
	if f.Kind.DefaultBody() == "" && f.Kind != "" {
		n.Refuse("is not for flow: "+string(f.Kind), "body", "reply_path")
	} else if f.Kind == flow.Command {
		n.Refuse("is not for flow: command", "reply_path", "key_header")
	}
	if f.Start != "" || f.Copies != nil {
		f.Folder = filepath.Dir(n.File())
	}
	if f.StartDigest() == "" {
		n.Refuse(`is only for an agent with "start"`, "env")
	}
	for _, rule := range n.Get("reply_rules").Items() {
		if rule.Only(ruleKeys...) {
			f.ReplyRules = append(f.ReplyRules, readRule(rule))
		}
	}
	return f
}

// readJobs reads the jobs of a flow's entry. An agent for any request also has the narrower jobs.
func readJobs(entry yamlfile.Node, kind flow.Kind) (jobs []patterns.Job) {
	list := entry.Get("jobs")
	if entry.Has("jobs") && len(list.Split()) == 0 {
		list.Errorf(`"jobs" is empty; name some, as in [tagged, set], or leave the key out`)
	}
	for _, n := range list.Split() {
		if _, err := strconv.Atoi(n.Text()); err == nil {
			n.Errorf(`an agent's "jobs" are the sorts of request that it takes, as in [tagged, set]; its trials at once are "lanes"`)
			continue
		}
		job := yamlfile.Word(n, patterns.KnownJobs()...)
		if job != "" && job != patterns.JobTagged && kind.Structured() {
			n.Errorf("flow: %s gets no words, so its only job is %s", kind, patterns.JobTagged)
		}
		jobs = append(jobs, job)
	}
	if slices.Contains(jobs, patterns.JobAny) {
		return patterns.KnownJobs()
	}
	return jobs
}

// readTools reads the settings of a flow whose tools are an MCP server's.
func readTools(n yamlfile.Node, f *Flow) {
	if f.Kind != flow.ACP {
		n.Refuse("is only for flow: acp", "mcp")
	}
	if f.Kind != flow.MCP && f.Kind != flow.ACP {
		n.Refuse("is only for flow: mcp and flow: acp", "prompt", "approval", "read_tools")
		return
	}
	if prompt := n.Get("prompt"); prompt.Present() {
		f.Prompt = readTextFile(prompt)
	}
	f.Approval = flow.ApprovalMode(yamlfile.Word(n.Get("approval"), string(flow.ApproveByTool), string(flow.ApproveInChat)))
	for _, name := range n.Get("read_tools").Split() {
		if _, err := path.Match(name.Text(), ""); err != nil {
			name.Errorf("%s is neither a tool's name nor a pattern such as get_*", yamlfile.Quote(name.Text()))
		}
		f.ReadTools = append(f.ReadTools, name.Text())
	}
	if server := n.Get("mcp"); server.Present() && server.Only(serverKeys...) {
		f.MCP = &flow.Server{Start: readCommand(server.Get("start")), Env: readEnv(server.Get("env")), URL: readURL(server.Get("url"))}
		if server.Has("start") == server.Has("url") {
			server.Errorf(`the MCP server needs either "start" or "url"`)
		} else if server.Has("url") {
			server.Refuse(`is only for a server with "start"`, "env")
		}
	}
}

// readForms reads the messages that a flow takes for an approval and for a rejection.
func readForms(n yamlfile.Node) reply.Forms {
	read := func(key string) string {
		value := n.Get(key)
		if value.IsMapping() || value.IsList() {
			value.Errorf(`%s must be text; put it in quotes, as in "APPROVE {{code}}" or '{"approved": true}'`, key)
			return ""
		}
		form := value.Text()
		if strings.Contains(strings.ReplaceAll(form, reply.CodePlaceholder, ""), "{{") {
			value.Errorf("the only placeholder in %s is %s", key, reply.CodePlaceholder)
		}
		return form
	}
	match := n.Get("code_match")
	forms := reply.Forms{Approve: read("approve_with"), Reject: read("reject_with"), Code: match.Text()}
	if _, err := regexp.Compile(forms.Code); err != nil {
		match.Errorf("code_match is no regular expression: %v", err)
	}
	if !strings.Contains(forms.Approve+forms.Reject, reply.CodePlaceholder) {
		n.Refuse("needs "+reply.CodePlaceholder+" in approve_with or reject_with", "code_match")
	}
	if forms.Approve != "" && forms.Approve == forms.Reject {
		n.Get("reject_with").Errorf("reject_with must differ from approve_with")
	}
	return forms
}

// readChat reads how a chat streams, and how it names its threads.
func readChat(n yamlfile.Node, f *Flow) {
	f.ReplyEvent, f.ThreadPath = n.Get("reply_event").Text(), n.Get("thread_path").Text()
	f.FirstBody = readBody(n.Get("first_body"), f.Kind)
	if err := f.CheckThread(); err != nil {
		n.Errorf("%v", err)
	}
}

// readLanes reads the flow's URL with a number of lanes, or else a list of copies. A
// flow that is started for each trial has only the number.
func readLanes(n yamlfile.Node, f *Flow) {
	lanes := n.Get("lanes")
	switch {
	case f.Kind.TakesCommand() && (!f.Kind.TakesURL() || !n.Has("url") && !lanes.IsList()):
		n.Refuse("is not for flow: "+string(f.Kind)+`, which is the command in "start"`, "url")
		n.Need("an agent with no URL", "start")
		f.Lanes = lanes.Int(1, flow.MaxLanes)
	case lanes.IsList():
		n.Refuse(`cannot go with a list of "lanes", where each copy has its own`, "url")
		f.Copies = readCopies(lanes)
	default:
		f.URL, f.Lanes = readURL(n.Need("an agent", "url")), lanes.Int(1, flow.MaxLanes)
	}
	if err := f.CheckLanes(); err != nil {
		lanes.Errorf("%v", err)
	}
}

func readCopies(list yamlfile.Node) (copies []flow.Copy) {
	for _, n := range list.Items() {
		if !n.Only(copyKeys...) {
			continue
		}
		c := flow.Copy{URL: readURL(n.Need("a lane", "url")), Listen: n.Get("listen").Text(), Start: readCommand(n.Get("start"))}
		if slices.ContainsFunc(copies, func(other flow.Copy) bool { return other.Listen == c.Listen }) {
			n.Errorf(`each lane needs a "listen" address of its own`)
		}
		copies = append(copies, c)
	}
	if len(list.Items()) == 0 {
		list.Errorf("the list of lanes is empty")
	}
	return copies
}

func readCommand(n yamlfile.Node) string {
	if n.IsList() || n.IsMapping() {
		n.Errorf("the command must be text, as you would type it in a shell")
		return ""
	}
	return n.Text()
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// readEnv never quotes a name or a value, either of which may hold a secret.
func readEnv(n yamlfile.Node) map[string]string {
	if n.Present() && !n.IsMapping() {
		n.Errorf(`env must be names and values, as in {LOG_LEVEL: debug, DB_PASSWORD: "{{env.DB_PASSWORD}}"}`)
	}
	if !n.IsMapping() {
		return nil
	}
	env := map[string]string{}
	for _, entry := range n.Entries() {
		switch name := entry.Key.Text(); {
		case !variableName.MatchString(name):
			entry.Key.Errorf("a variable's name has only letters, digits and _; write NAME: VALUE")
		case entry.Value.IsMapping() || entry.Value.IsList():
			entry.Value.Errorf(`the value of %s must be text; put a placeholder in quotes, as in "{{netbox_url}}"`, name)
		default:
			env[name] = entry.Value.Verbatim()
			if err := flow.CheckEnvValue(env[name]); err != nil {
				entry.Value.Errorf("%v", err)
			}
		}
	}
	return env
}

func readBody(n yamlfile.Node, kind flow.Kind) string {
	if n.IsMapping() || n.IsList() {
		n.Errorf("the body must be a JSON template in single quotes, or in a block after |")
		return ""
	}
	if err := kind.CheckBody(n.Text()); err != nil {
		n.Errorf("%v", err)
	}
	return n.Text()
}

func readRule(n yamlfile.Node) trace.ReplyRule {
	rule := trace.ReplyRule{
		Kind:   yamlfile.Word(n.Need("a reply rule", "kind"), trace.ReplyKinds()...),
		Match:  n.Get("match").Verbatim(),
		Status: n.Get("status").Int(100, 599),
	}
	if _, err := regexp.Compile(rule.Match); err != nil {
		n.Get("match").Errorf("%v", err)
	}
	if rule.Match == "" && !n.Get("status").Present() {
		n.Errorf(`a reply rule needs "match", "status" or both`)
	}
	return rule
}
