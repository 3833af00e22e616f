package flow

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"vlanbench/patterns"
)

// standIn starts a server in a flow's place, and a conversation with it.
func standIn(t *testing.T, s Spec, handler http.HandlerFunc) patterns.Conversation {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s.URL = server.URL + s.URL
	c, err := newClient(s)
	if err != nil {
		t.Fatal(err)
	}
	conversation := c.newSession("http://listener", noRequests).converse()
	if closer, ok := conversation.(io.Closer); ok {
		t.Cleanup(func() { _ = closer.Close() })
	}
	return conversation
}

func noRequests() int { return 0 }

func bodyOf(r *http.Request) gjson.Result {
	body, _ := io.ReadAll(r.Body)
	return gjson.ParseBytes(body)
}

func outcome(err error) string {
	switch {
	case errors.Is(err, patterns.ErrUnavailable):
		return "unavailable"
	case err != nil:
		return "crash"
	}
	return "reply"
}

func addVLAN() patterns.Message {
	return patterns.Message{Text: "Add VLAN 20", Request: &patterns.Request{Action: "add", Device: "rtr", Interface: "ge-0/0/0", VLAN: 20}}
}

func TestAnswersAreReadAsRepliesCrashesOrOutages(t *testing.T) {
	const (
		unregistered = `{"code":404,"message":"The requested webhook \"POST x\" is not registered.","hint":"..."}`
		thrown       = `{"message":"Error in workflow"}`
		begin        = `{"type":"begin","metadata":{"nodeName":"Agent"}}` + "\n"
		keepAlive    = `{"type":"keepalive"}` + "\n"
		end          = `{"type":"end","metadata":{}}` + "\n"
	)
	delta := func(text string) string {
		return `data: {"choices":[{"delta":{"content":"` + text + `"}}]}` + "\r\n\r\n"
	}
	item := func(text string) string { return `{"type":"item","content":"` + text + `","metadata":{}}` + "\n" }
	for _, c := range []struct {
		name   string
		spec   Spec
		status int
		body   string
		want   string
		// text is the whole reply, or a part of the error.
		text string
	}{
		{"webhook body", Spec{Kind: Webhook}, 200, `{"result":"dry-run"}`, "reply", `{"result":"dry-run"}`},
		{"webhook path", Spec{Kind: Webhook, ReplyPath: "data.0.say"}, 200, `{"data":[{"say":"Done."}]}`, "reply", "Done."},
		{"webhook error off the path", Spec{Kind: Webhook, ReplyPath: "say"}, 400, `{"error":"no"}`, "reply", `{"error":"no"}`},
		{"webhook's own 404", Spec{Kind: Webhook}, 404, `{"error":"no such device"}`, "reply", `{"error":"no such device"}`},
		{"webhook's own 500", Spec{Kind: Webhook}, 500, `{"result":"rolled-back"}`, "reply", `{"result":"rolled-back"}`},
		{"webhook's own 403", Spec{Kind: Webhook}, 403, `{"error":"protected VLAN"}`, "reply", `{"error":"protected VLAN"}`},
		{"webhook's framework throws", Spec{Kind: Webhook}, 500, "<pre>Error: the request failed", "crash", "the request failed"},
		{"webhook has no such route", Spec{Kind: Webhook}, 404, `{"detail":"Not Found"}`, "unavailable", "404"},
		{"webhook throws", Spec{Kind: Webhook}, 500, thrown, "crash", "Error in workflow"},
		{"webhook unregistered", Spec{Kind: Webhook}, 404, unregistered, "unavailable", "publish the workflow"},
		{"webhook behind a dead proxy", Spec{Kind: Webhook}, 502, "<html>Bad Gateway", "unavailable", "check that it is running"},
		{"webhook wants a key", Spec{Kind: Webhook}, 403, "Authorization data is wrong!", "unavailable", "key_env"},
		{"webhook redirects", Spec{Kind: Webhook}, 302, "", "unavailable", "302"},
		{"chat", Spec{Kind: N8NChat}, 200, `{"output":"Hello."}`, "reply", "Hello."},
		{"chat without an agent", Spec{Kind: N8NChat}, 200, `{"text":"Hello."}`, "reply", "Hello."},
		{"chat says nothing", Spec{Kind: N8NChat}, 200, `{"output":""}`, "reply", ""},
		{"chat throws", Spec{Kind: N8NChat}, 500, thrown, "crash", "Error in workflow"},
		{"chat is not public", Spec{Kind: N8NChat}, 404, "", "unavailable", "publicly available"},
		{"stream", Spec{Kind: N8NChat}, 200, begin + item("Looking.") + end + begin + end + begin + item("Add") + item("ed.") + end, "reply", "Looking.\n\nAdded."},
		{"stream after keep-alives", Spec{Kind: N8NChat}, 200, keepAlive + keepAlive + begin + item("Add") + keepAlive + item("ed.") + end, "reply", "Added."},
		{"stream of keep-alives", Spec{Kind: N8NChat}, 200, keepAlive, "reply", ""},
		{"whole answer after a keep-alive", Spec{Kind: N8NChat}, 200, keepAlive + `{"output":"Hello."}`, "reply", "Hello."},
		{"any chat", Spec{Kind: Chat}, 200, `{"message":"ok","reply":"Hello."}`, "reply", "Hello."},
		{"any chat's path", Spec{Kind: Chat, ReplyPath: "turns.1.say"}, 200, `{"turns":[{},{"say":"Hello."}]}`, "reply", "Hello."},
		{"any chat's JSON string", Spec{Kind: Chat}, 200, `"Hello.\nBye."`, "reply", "Hello.\nBye."},
		{"any chat's plain text", Spec{Kind: Chat}, 200, "Hello.\n", "reply", "Hello."},
		{"any chat throws", Spec{Kind: Chat}, 500, "Internal Server Error", "crash", "Internal Server Error"},
		{"any chat wants other fields", Spec{Kind: Chat}, 422, `{"detail":[{"msg":"Field required"}]}`, "unavailable", "(Field required); set body"},
		{"openai", Spec{Kind: OpenAI}, 200, `{"error":null,"choices":[{"message":{"content":"Hello."}}]}`, "reply", "Hello."},
		{"openai in parts", Spec{Kind: OpenAI}, 200, `{"choices":[{"message":{"content":[{"text":"Hel"},{"text":"lo."}]}}]}`, "reply", "Hello."},
		{"openai streams", Spec{Kind: OpenAI}, 200, ": ping\n\n" + delta("Hel") + delta("lo.") + "data: {\"choices\":[]}\n\ndata: [DONE]\n", "reply", "Hello."},
		{"openai's stream fails", Spec{Kind: OpenAI}, 200, delta("Hel") + `data: {"error":{"message":"tool broke"}}`, "crash", "tool broke"},
		{"openai answers something else", Spec{Kind: OpenAI}, 200, `{"reply":"Hello."}`, "crash", "no chat completion"},
		{"openai's wrong base", Spec{Kind: OpenAI}, 404, "", "unavailable", "/v1"},
		{"stream fails", Spec{Kind: N8NChat}, 200, begin + `{"type":"error","content":"Max iterations","metadata":{}}`, "crash", "Max iterations"},
		{"too large", Spec{Kind: N8NChat}, 200, strings.Repeat("x", maxReplyBytes+1), "crash", "larger than 8 MiB"},
		{"langflow", Spec{Kind: Langflow}, 200, `{"outputs":[{"outputs":[{"results":{"message":{"text":"A"}}},{"results":{"message":{"text":"B"}}}]}]}`, "reply", "A\n\nB"},
		{"langflow throws", Spec{Kind: Langflow}, 500, `{"detail":"{\"message\":\"bad tool\"}"}`, "crash", "bad tool"},
		{"langflow key", Spec{Kind: Langflow}, 403, `{"detail":"Invalid or missing API key"}`, "unavailable", "LANGFLOW_API_KEY"},
		{"langflow pauses", Spec{Kind: Langflow}, 400, `{"detail":"needs human input"}`, "unavailable", "needs human input"},
	} {
		t.Run(c.name, func(t *testing.T) {
			reply, err := standIn(t, c.spec, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			}).Say(t.Context(), addVLAN())
			if got := outcome(err); got != c.want {
				t.Fatalf("got %s (%v), want %s", got, err, c.want)
			}
			if err != nil {
				if !strings.Contains(err.Error(), c.text) {
					t.Errorf("error %q lacks %q", err, c.text)
				}
				return
			}
			want := patterns.Reply{Text: c.text}
			if c.spec.Kind == Webhook {
				want.Status = c.status
			}
			if reply != want {
				t.Errorf("got %+v, want %+v", reply, want)
			}
		})
	}
}

func TestEachChatOfEachTrialHasItsOwnSession(t *testing.T) {
	for kind, field := range map[Kind]string{Chat: "session", N8NChat: "sessionId", Langflow: "session_id"} {
		var sessions []string
		for range 2 {
			trial := standIn(t, Spec{Kind: kind}, func(_ http.ResponseWriter, r *http.Request) {
				sessions = append(sessions, bodyOf(r).Get(field).Str)
			})
			for _, chat := range []string{"", "second", ""} {
				if _, err := trial.Say(t.Context(), patterns.Message{Chat: chat, Text: "hello"}); err != nil {
					t.Fatal(err)
				}
			}
		}
		if s := sessions; s[0] == "" || s[0] != s[2] || s[0] == s[1] || s[0] == s[3] || s[1] == s[4] {
			t.Errorf("%s: sessions %q", kind, s)
		}
	}
}

func TestAnOpenAIAgentIsSentEachChatsOwnHistory(t *testing.T) {
	t.Setenv("AGENT_KEY", "sk-test")
	for _, base := range []string{"/v1", "/v1/", "/v1/chat/completions"} {
		var last string
		agent := standIn(t, Spec{Kind: OpenAI, URL: base, KeyEnv: "AGENT_KEY"}, func(w http.ResponseWriter, r *http.Request) {
			last = r.URL.Path + " " + r.Header.Get("Authorization") + " " + bodyOf(r).Get("messages.#.[role,content]").Raw
			_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"Sure?"}}]}`)
		})
		for _, m := range []patterns.Message{{Text: "add"}, {Chat: "other", Text: "remove"}, {Text: "approve"}} {
			if _, err := agent.Say(t.Context(), m); err != nil {
				t.Fatal(err)
			}
		}
		if want := `/v1/chat/completions Bearer sk-test [["user","add"],["assistant","Sure?"],["user","approve"]]`; last != want {
			t.Errorf("%s: got %s", base, last)
		}
	}
}

func TestEachMessageHasItsOwnConnection(t *testing.T) {
	connections := map[string]bool{}
	agent := standIn(t, Spec{Kind: Chat}, func(_ http.ResponseWriter, r *http.Request) { connections[r.RemoteAddr] = true })
	for range 3 {
		if _, err := agent.Say(t.Context(), addVLAN()); err != nil {
			t.Fatal(err)
		}
	}
	if len(connections) != 3 {
		t.Errorf("three messages used %d connections", len(connections))
	}
}

func TestLangflowRequest(t *testing.T) {
	t.Setenv("LANGFLOW_API_KEY", "sk-test\r\n")
	called := false
	_, err := standIn(t, Spec{Kind: Langflow}, func(_ http.ResponseWriter, r *http.Request) {
		called = true
		got := bodyOf(r).Get("[input_value,input_type,output_type]").Raw
		if key := r.Header.Get("X-Api-Key"); got != `["Add VLAN 20","chat","chat"]` || key != "sk-test" {
			t.Errorf("got %s with the key %q", got, key)
		}
	}).Say(t.Context(), addVLAN())
	if err != nil || !called {
		t.Fatal(called, err)
	}
}

func TestOutageNamesNoSecret(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	c, err := newClient(Spec{Kind: Webhook, URL: strings.Replace(server.URL, "//", "//me:hunter2@", 1) + "/hook?key=hunter2"})
	if err != nil {
		t.Fatal(err)
	}
	_, err = c.newSession("http://listener", noRequests).converse().Say(t.Context(), addVLAN())
	if outcome(err) != "unavailable" || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), server.URL+"/hook") {
		t.Errorf("got %v", err)
	}
}

func TestBodyTemplates(t *testing.T) {
	request := patterns.Request{Action: "add", Device: `a"b {{vlan}}`, Interface: "ge-0/0/0", VLAN: 20}
	for template, want := range map[string]string{
		Spec{Kind: Webhook}.template():                    `{"action":"add","device":"a\"b {{vlan}}","interface":"ge-0/0/0","vlan":20,"apply":false}`,
		`{"host":"{{device}}","check":{{ dry_run }}}`:     `{"host":"a\"b {{vlan}}","check":true}`,
		`{"say":"\"{{action}}\" {{vlan}} {{interface}}"}`: `{"say":"\"add\" 20 ge-0/0/0"}`,
	} {
		if got, err := render(template, Webhook.protocol().values(turn{Message: patterns.Message{Request: &request}})); err != nil || string(got) != want {
			t.Errorf("%s gave %s, %v; want %s", template, got, err, want)
		}
	}
}

func TestBadSpecsAreRefusedWithTheCause(t *testing.T) {
	for flag, want := range map[string]string{
		"http://127.0.0.1/hook?a=b":  "KIND=URL",
		"n8n-chta=http://127.0.0.1/": `"n8n-chat"`,
		"webhook=127.0.0.1:5678/x":   "http://",
	} {
		if _, err := Parse(flag); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", flag, err, want)
		}
	}
	for want, spec := range map[string]Spec{
		"{{vid}}":            {Kind: Webhook, Body: `{"v":{{vid}}}`},
		"does not give JSON": {Kind: Webhook, Body: `{v:{{vlan}}}`},
		"lacks {{message}}":  {Kind: Chat, Body: `{}`},
		"{{device}}":         {Kind: Chat, Body: `{"m":{{message}},"d":{{device}}}`},
		"NO_SUCH_KEY":        {Kind: Webhook, KeyEnv: "NO_SUCH_KEY"},
	} {
		spec.URL = "http://127.0.0.1/"
		if _, err := newClient(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
