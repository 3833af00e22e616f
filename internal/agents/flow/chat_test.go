package flow

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"vlanbench/internal/support/secret"
	"vlanbench/patterns"
)

func stream(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func TestAChatsEventsAreJoined(t *testing.T) {
	secret.Add("sk-split-4f9a7c21d8")
	const add, ed = `{"type":"delta","text":"Add"}`, `{"type":"delta","text":"ed."}`
	repeated := stream(`{"type":"thought","text":"Hm."}`, add, ed, `{"type":"final","text":"Added."}`)
	for name, c := range map[string]struct {
		spec Spec
		// text is the whole reply, or a part of the error.
		body, want, text string
	}{
		"usual field":        {Spec{}, stream(add, ed, `{"type":"done"}`, "[DONE]"), "reply", "Added."},
		"path":               {Spec{ReplyPath: "a.b"}, stream(`{"a":{"b":"Add"}}`, "ping", `{"a":{"b":"ed."}}`), "reply", "Added."},
		"bare words":         {Spec{}, stream("VLAN ", "20", ` "a"`, ".\ndata: Done"), "reply", "VLAN 20 \"a\".\nDone"},
		"JSON strings":       {Spec{}, stream(`"Add"`, `"ed.\n"`, `{"run":1}`), "reply", "Added.\n"},
		"BOM, CRLF, comment": {Spec{}, "\ufeffdata:" + add + "\r\n\r\n: ping\r\n\r\ndata: " + ed, "reply", "Added."},
		"long event":         {Spec{}, stream(strings.Repeat("x", 1<<17)), "reply", strings.Repeat("x", 1<<17)},
		"two sorts":          {Spec{ReplyPath: "text"}, repeated, "unavailable", "choose one with reply_event"},
		"chosen by type":     {Spec{ReplyEvent: "delta"}, repeated, "reply", "Added."},
		"chosen by name":     {Spec{ReplyEvent: "say"}, "event: log\ndata: Hm.\n\nevent: say\ndata: Added.\n\n", "reply", "Added."},
		"wrong path":         {Spec{ReplyPath: "say"}, stream(add, ed), "unavailable", "none of its 2 events"},
		"named error":        {Spec{ReplyEvent: "delta"}, stream(add) + "event: error\ndata: broke\n\n", "crash", "broke"},
		"error field":        {Spec{}, stream(add, `{"error":{"message":"broke"}}`), "crash", "broke"},
		"a tool's error":     {Spec{}, stream(add, `{"type":"tool","error":"400"}`, ed), "reply", "Added."},
		"breaks off":         {Spec{}, stream(add) + `data: {"type":"del`, "crash", "breaks off"},
		"whole after all":    {Spec{}, `{"reply":"Added."}`, "reply", "Added."},
		"split key":          {Spec{}, stream("sk-split-4f", "9a7c21d8"), "reply", secret.Hide("sk-split-4f9a7c21d8")},
	} {
		c.spec.Kind = Chat
		reply, err := standIn(t, c.spec, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
			_, _ = io.WriteString(w, c.body)
		}).Say(t.Context(), addVLAN())
		if outcome(err) != c.want || err == nil && reply.Text != c.text || err != nil && !strings.Contains(err.Error(), c.text) {
			t.Errorf("%s: got %.100q, %v; want %s %.100q", name, reply.Text, err, c.want, c.text)
		}
	}
}

func TestAChatsOwnThreadIDIsSentBack(t *testing.T) {
	for name, c := range map[string]struct {
		spec Spec
		// opens is the body that begins a thread. The mock refuses any other that lacks a known ID.
		opens, contentType, answer string
	}{
		"null at first": {
			Spec{Body: `{"m":{{message}},"id":{{thread}}}`}, `{"m":"hi","id":null}`, "application/json", `{"reply":"%s","thread":{"id":%d}}`},
		"empty at first": {
			Spec{Body: `{"m":{{message}},"id":"{{thread}}"}`}, `{"m":"hi","id":""}`, "application/json", `{"reply":"%s","thread":{"id":"%d"}}`},
		"first body, streamed": {
			Spec{Body: `{"m":{{message}},"id":{{thread}}}`, FirstBody: `{"new":{{message}}}`}, `{"new":"hi"}`,
			"text/event-stream", stream(`{"text":"%s"}`, `{"thread":{"id":"%d"}}`, `{"thread":{"id":null}}`)},
	} {
		c.spec.Kind, c.spec.ThreadPath = Chat, "thread.id"
		var threads int64
		conversation := standIn(t, c.spec, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			switch body := bodyOf(r); {
			case body.Raw == c.opens:
				threads++
				_, _ = fmt.Fprintf(w, c.answer, "new", threads)
			case body.Get("id").Int() >= 1 && body.Get("id").Int() <= threads:
				_, _ = fmt.Fprintf(w, c.answer, "in "+body.Get("id").String(), body.Get("id").Int())
			default:
				w.WriteHeader(http.StatusUnprocessableEntity)
			}
		})
		for _, step := range []struct{ chat, want string }{{"a", "new"}, {"b", "new"}, {"a", "in 1"}, {"b", "in 2"}} {
			if reply, err := conversation.Say(t.Context(), patterns.Message{Chat: step.chat, Text: "hi"}); err != nil || reply.Text != step.want {
				t.Errorf("%s: %v got %q, %v", name, step, reply.Text, err)
			}
		}
	}
}

func TestAnAnswerWithoutItsThreadIDIsRefused(t *testing.T) {
	spec := Spec{Kind: Chat, Body: `{"m":{{message}},"id":{{thread}}}`, ThreadPath: "id"}
	_, err := standIn(t, spec, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"reply":"Hello."}`)
	}).Say(t.Context(), addVLAN())
	if err == nil || !strings.Contains(err.Error(), `no ID at thread_path "id"`) {
		t.Errorf("got %v", err)
	}
}

func TestThreadSettingsMustFitTogether(t *testing.T) {
	const body = `{"m":{{message}},"id":{{thread}},"at":{{netbox_url}}}`
	for want, spec := range map[string]Spec{
		"need thread_path":               {Body: body},
		"needs {{thread}}":               {ThreadPath: "id"},
		"lacks {{message}}":              {Body: body, ThreadPath: "id", FirstBody: "{}"},
		"{{netbox_url}} must be in both": {Body: body, ThreadPath: "id", FirstBody: `{"m":{{message}}}`},
	} {
		spec.Kind, spec.URL = Chat, "http://127.0.0.1:9"
		if err := spec.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
