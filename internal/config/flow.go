package config

import (
	"regexp"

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
	flow := &Flow{
		Kind:      yamlfile.Word(n.Need("a flow", "flow"), flowKinds...),
		URL:       readURL(n.Need("a flow", "url")),
		KeyEnv:    readVariable(n.Get("key_env")),
		KeyHeader: n.Get("key_header").Text(),
		ReplyPath: n.Get("reply_path").Text(),
		AddsOnly:  n.Get("adds_only").Bool(),
		Timeout:   n.Get("timeout").Duration(),
		Settle:    n.Get("settle").Duration(),
	}
	if body := n.Get("body"); body.IsMapping() || body.IsList() {
		body.Errorf("the body must be a JSON template in single quotes, or in a block after |")
	} else {
		flow.Body = body.Text()
	}
	if flow.Kind != webhook && flow.Kind != "" {
		n.Refuse("is only for flow: webhook", "body", "adds_only")
	}
	for _, rule := range n.Get("reply_rules").Items() {
		if rule.Only(ruleKeys...) {
			flow.ReplyRules = append(flow.ReplyRules, readRule(rule))
		}
	}
	return flow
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
