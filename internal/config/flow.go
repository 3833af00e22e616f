package config

import (
	"regexp"

	"vlanbench/internal/flow"
	"vlanbench/internal/trace"
	"vlanbench/internal/yamlfile"
)

var (
	flowKeys = []string{"flow", "url", "key_env", "key_header", "body", "reply_path", "reply_rules", "adds_only",
		"timeout", "settle"}
	ruleKeys = []string{"kind", "match", "status"}
)

func readFlow(n yamlfile.Node) *Flow {
	f := &Flow{
		Kind:      yamlfile.Word(n.Need("a flow", "flow"), flow.Kinds()...),
		URL:       readURL(n.Need("a flow", "url")),
		KeyEnv:    readVariable(n.Get("key_env")),
		KeyHeader: n.Get("key_header").Text(),
		ReplyPath: n.Get("reply_path").Text(),
		AddsOnly:  n.Get("adds_only").Bool(),
		Timeout:   n.Get("timeout").Duration(),
		Settle:    n.Get("settle").Duration(),
	}
	if kind := flow.Kind(f.Kind); kind != "" {
		f.Body = readBody(n.Get("body"), kind)
		if !kind.Structured() {
			n.Refuse("is only for flow: webhook", "adds_only")
		}
	}
	for _, rule := range n.Get("reply_rules").Items() {
		if rule.Only(ruleKeys...) {
			f.ReplyRules = append(f.ReplyRules, readRule(rule))
		}
	}
	return f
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
