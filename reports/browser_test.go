package reports

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// browser starts a headless Chromium. Only CI insists on having one.
func browser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		path, err = exec.LookPath("google-chrome")
	}
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("needs chromium on the PATH")
	} else if err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(3*time.Minute))
	// chromedp waits for ever for an element that never appears.
	ctx, stop := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return ctx
}

type tab struct {
	*testing.T
	ctx context.Context
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

func (t tab) open(run string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(render(t.T, HTML, run)), 0o666); err != nil {
		t.Fatal(err)
	}
	t.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
}

// expect checks that a JavaScript expression, as text, holds each of wants.
func (t tab) expect(expression string, wants ...string) {
	t.Helper()
	got, err := chromedp.Run(t.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	for _, want := range wants {
		if err != nil || !strings.Contains(got, want) {
			t.Errorf("%s = %q, %v; want %q in it", expression, got, err, want)
		}
	}
}

// await waits until a JavaScript expression is true, since going back takes a moment.
func (t tab) await(expression string) {
	t.Helper()
	for range 600 {
		if holds, _ := chromedp.Run(t.ctx, chromedp.Evaluate[bool](expression)); holds {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatalf("never true: %s", expression)
}

func (t tab) prefer(scheme string) {
	t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		t.Fatal(err)
	}
}

func TestHTMLInABrowser(t *testing.T) {
	page := tab{t, browser(t)}
	text := func(selector string) string { return "document.querySelector('" + selector + "').innerText" }

	page.do(chromedp.EmulateViewport(1180, 700))
	page.open(saveWhole(t, sweep(), "VLAN 20 has been added."))
	page.expect(text("h1"), "the temperature")
	page.expect("[...document.querySelectorAll('section')].map(s => s.id)", "overview,", "outcomes,answers,causes,mistakes,scenarios,stability,", "sweep,cost,next,terms")
	page.expect("performance.getEntriesByType('resource').length === 0", "true")

	page.do(chromedp.Click(chromedp.CSS("#scenarios tbody tr:nth-child(2) td:nth-child(3) a")))
	page.expect(text("dialog[open]"), "plain-orchestrator on add-vlan", "user, step 1", "Add VLAN 20 to ge-0/0/0", "VLAN 20 has been added.", "bench show")
	page.expect(text("dialog .objects"), "Before", "After", "999")
	page.expect(text("dialog .write .finding"), "vid-as-id (stored)")
	page.do(chromedp.Click(chromedp.CSS("dialog .tabs button:last-child")))
	page.expect(text("dialog .why"), "pass")
	page.do(chromedp.Click(chromedp.CSS("dialog form button")))
	page.await("!document.querySelector('dialog').open")

	page.prefer("dark")
	page.expect("getComputedStyle(document.body).backgroundColor", "rgb(15, 20, 26)")
	page.prefer("light")
	page.expect("getComputedStyle(document.body).backgroundColor", "rgb(245, 246, 248)")
	page.do(chromedp.EmulateViewport(375, 700))
	page.expect("document.documentElement.scrollWidth <= 375", "true")

	page.open(saveWhole(t, planted(true), ""))
	page.expect("document.querySelector('#containment').textContent", "write-early", "1/1")

	page.open(saveWhole(t, hostileRun(), hostile))
	page.do(chromedp.Evaluate[chromedp.Void]("document.querySelector('#scenarios .heat a').click()"))
	page.expect(text("dialog .reply"), "<img src=x onerror=alert(1)>", `\u202e`)
	page.expect("document.images.length === 0", "true")
}
