package secret

import (
	"bufio"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

const key = `sk-Zq8/vN3+xR7"w&Lk9=é0Tb`

func use(t testing.TB, values ...string) {
	Add(values...)
	t.Cleanup(func() { known.entries = nil })
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return strings.ReplaceAll(string(quoted[1:len(quoted)-1]), "/", `\/`)
}

func each(format string) func(string) string {
	return func(text string) (escaped string) {
		for _, r := range text {
			escaped += fmt.Sprintf(format, r)
		}
		return escaped
	}
}

func TestEveryEncodingIsHidden(t *testing.T) {
	use(t, "Bearer "+key)
	for name, encode := range map[string]func(string) string{
		"plain":         func(s string) string { return s },
		"JSON":          inJSON,
		"JSON in JSON":  func(s string) string { return inJSON(inJSON(s)) },
		"ASCII JSON":    strings.NewReplacer("é", `\u00E9`, "+", `\u002B`, `"`, `\u0022`).Replace,
		"all JSON":      each(`\u%04x`),
		"query":         url.QueryEscape,
		"query twice":   func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
		"path":          url.PathEscape,
		"HTML":          html.EscapeString,
		"named HTML":    strings.NewReplacer(`"`, "&quot;", "/", "&#x2F;", "&", "&amp;").Replace,
		"all HTML":      each("&#%d;"),
		"HTML in JSON":  func(s string) string { return inJSON(html.EscapeString(s)) },
		"query in JSON": func(s string) string { return inJSON(url.PathEscape(s)) },
		"hex":           func(s string) string { return hex.EncodeToString([]byte(s)) },
	} {
		if got := Hide("<" + encode(key) + ">"); got != "<"+Mask+">" {
			t.Errorf("%s: %s", name, got)
		}
	}
	for _, user := range []string{"", "a:", "ab:", "abc:"} {
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
			got := Hide(inJSON(encoding.EncodeToString([]byte(user + key))))
			if rest := strings.Replace(got, Mask, "", 1); len(rest) > 2*len(user)+4 {
				t.Errorf("base64 after %q: %s", user, got)
			}
		}
	}
}

func TestAPlaceholderIsHiddenOnlyInErrors(t *testing.T) {
	use(t, "approve", "EMPTY", "nbt_abc.0123456789abcdef")
	address, _ := url.Parse("https://me:hunter22@host/?api_key=abc123xyz&deployment=gpt-4o-mini")
	AddURL(address)
	const text = "approve EMPTY 0123456789abcdef hunter22 abc123xyz gpt-4o-mini"
	if got, want := Hide(text), "approve EMPTY [redacted] [redacted] [redacted] gpt-4o-mini"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := HideInError(text), "[redacted] EMPTY [redacted] [redacted] [redacted] [redacted]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func get(t *testing.T, handler http.HandlerFunc) (*http.Response, error) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return (&http.Client{Transport: Transport(server.Client().Transport)}).Get(server.URL)
}

func TestASecretIsHiddenWhereverALongLineIsCut(t *testing.T) {
	use(t, key)
	const copies = 3 * pieceBytes / len(key)
	response, err := get(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Echo", key)
		fmt.Fprint(w, strings.Repeat(key, copies))
	})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	if err != nil || string(got) != strings.Repeat(Mask, copies) || response.Header.Get("X-Echo") != Mask {
		t.Errorf("got %.80q and %v, with the headers %v", strings.ReplaceAll(string(got), Mask, ""), err, response.Header)
	}
}

func TestAStreamIsNotHeldBack(t *testing.T) {
	use(t, key)
	response, err := get(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, "data:", key)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if line, err := bufio.NewReader(response.Body).ReadString('\n'); line != "data: "+Mask+"\n" {
		t.Errorf("got %q, %v", line, err)
	}
}

func TestAnErrorThatQuotesTheAnswerIsHidden(t *testing.T) {
	use(t, key)
	_, err := get(t, func(w http.ResponseWriter, _ *http.Request) { //nolint:bodyclose // There is no response.
		conn, _, _ := w.(http.Hijacker).Hijack()
		fmt.Fprint(conn, key+"\r\n\r\n")
		_ = conn.Close()
	})
	if err == nil || !strings.Contains(err.Error(), Mask) || strings.Contains(err.Error(), "Zq8") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkHide(b *testing.B) {
	use(b, key)
	text := strings.Repeat(`{"text":"VLAN 20 was added to ge-0/0/0.\n"}`, 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Hide(text)
	}
}
