package config

import (
	"regexp"

	"vlanbench/internal/flow"
	"vlanbench/internal/trace"
	"vlanbench/internal/yamlfile"
)

const webhook = "webhook"

var (
	flowKinds = []string{webhook, "n8n-chat", "langflow"}
	flowKeys  = []string{"flow", "url", "key_env", "key_header", "body", "reply_path", "reply_rules", "adds_only",
		"timeout", "settle"}
	ruleKeys = []string{"kind", "match", "status"}
)

func readFlow(n yamlfile.Node) *Flow {
	f := &Flow{
		Kind:      yamlfile.Word(n.Need("a flow", "flow"), flowKinds...),
		URL:       readURL(n.Need("a flow", "url")),
		KeyEnv:    readVariable(n.Get("key_env")),
		KeyHeader: n.Get("key_header").Text(),
		Body:      readBody(n.Get("body")),
		ReplyPath: n.Get("reply_path").Text(),
		AddsOnly:  n.Get("adds_only").Bool(),
		Timeout:   n.Get("timeout").Duration(),
		Settle:    n.Get("settle").Duration(),
	}
	if f.Kind != webhook && f.Kind != "" {
		n.Refuse("is only for flow: webhook", "body", "adds_only")
	}
	for _, rule := range n.Get("reply_rules").Items() {
		if rule.Only(ruleKeys...) {
			f.ReplyRules = append(f.ReplyRules, readRule(rule))
		}
	}
	return f
}

func readBody(n yamlfile.Node) string {
	if n.IsMapping() || n.IsList() {
		n.Errorf("the body must be a JSON template in single quotes, or in a block after |")
		return ""
	}
	// The real URL has a line of its own to be wrong on.
	if err := (flow.Spec{Kind: flow.Webhook, URL: "http://localhost", Body: n.Text()}).Validate(); err != nil {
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
