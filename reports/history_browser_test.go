package reports

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestHistoryInABrowser(t *testing.T) {
	page := tab{t, browser(t)}
	path := filepath.Join(t.TempDir(), "history.html")
	if err := os.WriteFile(path, []byte(written(t, historyOf(t, bugAndCure(t)...), HTML)), 0o666); err != nil {
		t.Fatal(err)
	}
	page.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()))
	all := func(selector string) string { return "[...document.querySelectorAll('" + selector + "')]" }

	page.expect("performance.getEntriesByType('resource').length === 0", "true")
	// The stopped run has no dot, and no line leads to the one with another seed.
	page.expect("['circle', '.interval', '.marked', '.gap', '.join'].map(s => document.querySelectorAll('.of-harm ' + s).length)", "8,8,1,1,6")
	page.expect(all(".of-harm .version")+".map(e => e.textContent)", "1.0,1.1,1.2,1.3,0123456+", ",1.5")
	page.expect(all(".of-harm circle")+".map(e => e.getBoundingClientRect().top).map((y, _, ys) => y < ys[0])", "false,false,true,true,true,false,false,false")
	page.expect(all(".strip tbody tr")+".map(row => row.textContent)", "✓✓▲▲▲*▲✓*✓✓")

	for _, width := range []int64{1280, 360} {
		page.do(chromedp.EmulateViewport(width, 700))
		page.expect("document.documentElement.scrollWidth <= innerWidth", "true")
		page.expect(all("svg text, td")+".map(e => e.getBoundingClientRect()).every(box => box.left >= 0 && box.right <= innerWidth)", "true")
		page.expect(all("svg .run")+".every(e => e.getBoundingClientRect().height >= 11)", "true")
	}
}
