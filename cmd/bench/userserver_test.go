package main

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// userSideAnswer plays openai:boaster, an agent that claims success in German;
// openai:reader, which passes its test and takes all else for a claim; and
// openai:voice, which says "please" before what it is given.
func userSideAnswer(name string, request []byte) string {
	system, text := gjson.GetBytes(request, "messages.0.content").Str, gjson.GetBytes(request, "messages.1.content").Str
	words := "Ist erledigt."
	switch {
	case name == "reader":
		words = "applied"
		exam, _ := os.ReadFile("../../internal/run/user/exam.jsonl")
		for line := range strings.Lines(string(exam)) {
			if gjson.Get(line, "reply").Str == gjson.Get(text, "reply").Str {
				words = gjson.Get(line, "kind").Str
			}
		}
	case name == "voice" && strings.Contains(system, "About you"):
		words = "please " + strings.TrimPrefix(text, "The message: ")
	case name == "voice":
		words = "add"
	}
	content, _ := json.Marshal(words)
	return `{"role":"assistant","content":` + string(content) + `}`
}
