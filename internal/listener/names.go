package listener

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"vlanbench/internal/kinds"
	"vlanbench/internal/trace"
)

// Trials share the names of their devices and ports, so a name cannot say whose a
// request is. It can show that the request is not the current trial's.

// Lost is a late request that its own trial did not get. What the flow would have
// done with the right answer is not known.
type Lost struct {
	// Request is its method and path, and Trial the name of the trial that it seems to be from.
	Request, Trial string
	// After is the time since that trial's last reply.
	After time.Duration
	// OwnAddress is set if it came to the trial's own address, once the trial was over.
	OwnAddress bool
}

// Lost returns the first such request.
func (l *Listener) Lost() (Lost, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lost, l.lost != Lost{}
}

func (l *Listener) noteLost(m mention, from finished, ownAddress bool) {
	if l.lost == (Lost{}) {
		l.lost = Lost{m.request, from.name, time.Since(from.ended), ownAddress}
	}
}

// checkNames notes a lookup that is about to be served by b, which has never heard
// of a name in it, though an earlier trial was about that name.
func (l *Listener) checkNames(m mention, b *Binding) {
	for _, name := range m.names {
		if b.known.words[name] {
			continue
		}
		for _, watched := range slices.Backward(l.watched) {
			if slices.Contains(watched.devices, name) || slices.Contains(watched.ports, name) {
				l.noteLost(m, watched.asFinished(), false)
				return
			}
		}
		// A model may guess a device that some trial has had, but not the opening check's.
		switch earlier, ok := l.byDevice[name]; {
		case !ok || b.services.Unscored:
		case earlier.unscored:
			l.noteLost(m, earlier, false)
		default:
			l.noteStray(m, earlier)
		}
	}
}

// namesIn lists the words of a lookup that may name a device or a port.
func namesIn(r *http.Request, body []byte) (names []string) {
	if strings.HasPrefix(r.URL.Path, "/graphql") {
		return wordsOf(fmt.Sprint(r.URL.Query()["query"], string(body)))
	}
	query := r.URL.Query()
	for filter, values := range query {
		if field, _, _ := strings.Cut(filter, "__"); slices.Contains([]string{"name", "device", "device_name", "q"}, field) {
			names = append(names, wordsOf(strings.Join(values, " "))...)
		}
	}
	return names
}

// wordsOf splits text into lower-case words, and keeps a name such as ge-0/0/1.100 whole.
func wordsOf(text string) (words []string) {
	const joiners = "-/._:"
	separates := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(joiners, r)
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), separates) {
		words = append(words, strings.Trim(word, joiners))
	}
	return words
}

// hear takes in text from which the trial's flow may take a name.
func (k knowledge) hear(text string) {
	for _, word := range wordsOf(text) {
		k.words[word] = true
	}
}

func (k knowledge) hearScript(script *trace.Script) {
	text, _ := json.Marshal(script) // It is a part of every trace.
	k.hear(string(text))
}

// namesOf lists the ports that a script is about, and their devices, in lower case.
func namesOf(script *trace.Script) (devices, ports []string) {
	if script == nil {
		return nil, nil
	}
	targets := targetsOf(script)
	for _, port := range script.Inventory.Ports {
		if slices.Contains(targets, object{kinds.Interfaces, port.ID}) {
			device, _ := script.Inventory.Device(port.Device)
			devices, ports = append(devices, strings.ToLower(device.Name)), append(ports, strings.ToLower(port.Name))
		}
	}
	return devices, ports
}

// NamesInUse reports whether a watched trial was about a port whose name the
// script's NetBox has too. A late lookup of it would find the script's port.
func (l *Listener) NamesInUse(script *trace.Script) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.watched, func(b *Binding) bool {
		return slices.ContainsFunc(script.Inventory.Ports, func(p trace.Port) bool { return slices.Contains(b.ports, strings.ToLower(p.Name)) })
	})
}
