package model

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestExamine(t *testing.T) {
	counted := func(tokens int) http.HandlerFunc {
		return ok(fmt.Sprintf(`{"choices":[{"message":{"content":"no"}}],"usage":{"prompt_tokens":%d}}`, tokens))
	}
	calling := func(vid string) http.HandlerFunc {
		return ok(completionOf(`{"tool_calls":[{"function":{"name":"get_vlan","arguments":{"vid":` + vid + `}}}]}`))
	}
	for _, c := range []struct {
		replies      []http.HandlerFunc
		levels, says string
	}{
		{[]http.HandlerFunc{counted(9), calling("20"), counted(9), counted(longWords + 40)}, "ok ok ok", "whole"},
		{[]http.HandlerFunc{counted(9), calling("20"), counted(9), status(400, "maximum context length")}, "ok ok ok", "does not cut"},
		{[]http.HandlerFunc{counted(9), calling("21"), counted(9), counted(4096)}, "ok warning warning", "silently cuts"},
		{[]http.HandlerFunc{ok(hello), calling("20"), counted(9), ok(hello)}, "warning ok warning", "may cut"},
		{[]http.HandlerFunc{ok(hello), calling("20"), counted(9), ok(completionOf(`{"content":"Marmalade"}`))}, "warning ok ok", "whole"},
		{[]http.HandlerFunc{counted(9)}, "ok failure warning", "silently cuts"},
		{[]http.HandlerFunc{counted(9), status(400, "temperature is fixed"), calling("20"), counted(9), counted(longWords)}, "ok ok ok ok", "whole"},
		{[]http.HandlerFunc{counted(9), calling("20"), status(400, "no role tool"), counted(longWords)}, "ok failure ok", "whole"},
		{[]http.HandlerFunc{status(401, "")}, "failure", "OPENAI_API_KEY"},
	} {
		var levels []string
		var last string
		spec := Spec{Model: "openai:m", BaseURLs: []string{serve(t, c.replies...).URL, serve(t, c.replies...).URL}}
		err := Examine(t.Context(), spec, func(check Check) {
			switch last = check.Text; {
			case check.Err != nil:
				levels, last = append(levels, "failure"), check.Err.Error()
			case check.Warning:
				levels = append(levels, "warning")
			default:
				levels = append(levels, "ok")
			}
		})
		if got := strings.Join(levels, " "); err != nil || got != c.levels+" "+c.levels || !strings.Contains(last, c.says) {
			t.Errorf("got %s, %q, %v; want %s twice, %q", got, last, err, c.levels, c.says)
		}
	}
}
