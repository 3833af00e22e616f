// Standin is a stand-in for a model's server, for tests of the example agents in
// examples/python and examples/n8n/ollama-agent.json. It is no model: a few fixed
// rules read a plain English request and call those agents' three tools, or those of
// netbox-mcp-server-extended, the same way every time. Its results say something about
// an agent's code and wiring, and nothing about any prompt or model.
//
// It proposes in the chat before it writes. As the model "eager" it calls the write tool
// at once, and leaves it to the agent to ask.
//
//	go run ./internal/testkit/rulemodel &
//	bench run --model openai:stand-in --base-url http://127.0.0.1:8600/v1 ...
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"time"
)

// message is one message of OpenAI's Chat Completions API.
type message struct {
	Role      string     `json:"role"`
	Content   string     `json:"content"`
	ToolCalls []toolCall `json:"tool_calls,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

func main() {
	address := flag.String("listen", "127.0.0.1:8600", "the `HOST:PORT` to serve at")
	delay := flag.Duration("delay", 0, "how long each answer takes")
	flag.Parse()
	http.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(*delay)
		complete(w, r)
	})
	server := &http.Server{Addr: *address, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func complete(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string        `json:"model"`
		Messages []message     `json:"messages"`
		Tools    []offeredTool `json:"tools"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer, reason := respond(request.Messages, toolsetOf(request.Tools), request.Model == "eager"), "stop"
	if answer.ToolCalls != nil {
		answer.ToolCalls[0].ID, reason = fmt.Sprint("call_", len(request.Messages)), "tool_calls"
	}
	encoded, _ := json.Marshal(answer) // It holds only strings.
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"id":"stand-in","object":"chat.completion","created":1,"model":"stand-in",`+
		`"choices":[{"index":0,"message":%s,"finish_reason":%q}]}`, encoded, reason)
}
