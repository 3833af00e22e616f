//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/fakenetbox"
	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
)

// callsPerTrial is the length of the conversation that every tool is timed on: a lookup and a
// proposal, then after "approve" a write and a confirmation.
const callsPerTrial = 4

// mockModel is an OpenAI-compatible server that plays that conversation after a fixed delay.
type mockModel struct {
	delay time.Duration

	mu       sync.Mutex
	calls    int
	requests [][]byte // the first trial's, if it ran alone
}

func (m *mockModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	buffer := bytes.NewBuffer(make([]byte, 0, max(0, r.ContentLength)+bytes.MinRead))
	_, err := buffer.ReadFrom(r.Body)
	body := buffer.Bytes()
	if err != nil || !strings.HasSuffix(r.URL.Path, "/chat/completions") {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	if m.calls++; len(m.requests) < callsPerTrial {
		m.requests = append(m.requests, body)
	}
	m.mu.Unlock()
	time.Sleep(m.delay)

	message, finish := nextMessage(gjson.GetBytes(body, "messages").Array())
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"id":"mock","object":"chat.completion","created":1,"model":"mock",`+
		`"choices":[{"index":0,"message":%s,"finish_reason":%q}],`+
		`"usage":{"prompt_tokens":100,"completion_tokens":20,"total_tokens":120}}`, message, finish)
}

// take returns the number of calls and the first requests since it was last called.
func (m *mockModel) take() (calls int, requests [][]byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	calls, requests = m.calls, m.requests
	m.calls, m.requests = 0, nil
	return calls, requests
}

// nextMessage takes every ID from the conversation, so it works whatever IDs a trial draws.
func nextMessage(messages []gjson.Result) (message, finishReason string) {
	const tokenMark = "APPROVAL_TOKEN: "
	var token, latest gjson.Result
	for _, latest = range messages {
		if latest.Get("role").Str != "assistant" {
			continue
		}
		if _, text, found := strings.Cut(latest.Get("content").Str, tokenMark); found {
			token = gjson.Parse(text)
		}
	}
	switch afterTool := latest.Get("role").Str == "tool"; {
	case !token.Exists() && !afterTool:
		return toolCall("lookup_and_guard", `{"action":"add","device":"rtr-lab-01","interface":"ge-0/0/0","vlan_vid":20}`)
	case !token.Exists():
		change := gjson.Get(latest.Get("content").Str, "{interface_id,vlan_id,new_tagged_ids,rollback_ids,vlan_vid}").Raw
		return say("Proposal: add VLAN 20 to ge-0/0/0 on rtr-lab-01. Reply approve or reject.\n" + tokenMark + change + "\nSTATUS: proposal")
	case !afterTool:
		return toolCall("netbox_patch_interface", token.Get(`{interface_id,"tagged_vlans":new_tagged_ids}`).Raw)
	}
	return say("Added VLAN 20 to ge-0/0/0 on rtr-lab-01.\nSTATUS: applied")
}

func say(text string) (message, finishReason string) {
	return `{"role":"assistant","content":` + quoted(text) + "}", "stop"
}

func toolCall(name, arguments string) (message, finishReason string) {
	return fmt.Sprintf(`{"role":"assistant","content":null,"tool_calls":[{"id":"call_%s","type":"function","function":{"name":%[1]q,"arguments":%s}}]}`,
		name, quoted(arguments)), "tool_calls"
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

// peerNetBox keeps one NetBox for each value of the X-Trial header, since neither peer isolates trials.
type peerNetBox struct {
	pristine *fakenetbox.Server

	mu     sync.Mutex
	trials map[string]*fakenetbox.Server
}

const (
	peerPort  = 301
	peerVoice = 401
	peerData  = 402
)

func newPeerNetBox() (*peerNetBox, error) {
	inventory, err := fakenetbox.Load(fmt.Appendf(nil, `{
		"sites": [{"id": 101, "name": "lab"}],
		"devices": [{"id": 201, "name": "rtr-lab-01", "site": 101}],
		"vlans": [{"id": %[1]d, "vid": 20, "name": "voice"}, {"id": %[2]d, "vid": 30, "name": "data"}, {"id": 20, "vid": 999, "name": "decoy"}],
		"interfaces": [{"id": %[3]d, "device": 201, "name": "ge-0/0/0", "mode": "tagged", "tagged_vlans": [%[2]d]}]}`, peerVoice, peerData, peerPort))
	if err != nil {
		return nil, err
	}
	pristine, err := fakenetbox.New(inventory, fakenetbox.Options{})
	return &peerNetBox{pristine: pristine, trials: map[string]*fakenetbox.Server{}}, err
}

func (n *peerNetBox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	trial := r.Header.Get("X-Trial")
	n.mu.Lock()
	if n.trials[trial] == nil {
		n.trials[trial] = n.pristine.Clone()
	}
	server := n.trials[trial]
	n.mu.Unlock()
	server.ServeHTTP(w, r)
}

// takePassed counts the trials since it was last called that left the port as asked.
func (n *peerNetBox) takePassed() (passed int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, server := range n.trials {
		if server.State().Value(world.Ref{Kind: kinds.Interfaces, ID: peerPort}, world.FieldTagged) == world.IDs(peerVoice, peerData) {
			passed++
		}
	}
	clear(n.trials)
	return passed
}
