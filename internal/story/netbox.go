package story

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"vlanbench/internal/trace"
	"vlanbench/internal/world"
)

func (t *teller) exchange(x *trace.Exchange) Line {
	line := Line{Kind: Read, Who: "NetBox", Text: x.Method + " " + readableTarget(x.Target)}
	// The request repeats the arguments of the one call that made it.
	if call := t.lastLine(); call.Kind == Call && len(t.awaited) == 1 && strings.Contains(t.awaited[0].Name, "netbox_") {
		call.Text = "calls " + t.awaited[0].Name
	}
	if x.Access() == trace.Write {
		line.Kind, line.Text = Write, strings.TrimSpace(line.Text+" "+oneLine(x.Body))
		if x.IfMatch != "" {
			line.Text += " (If-Match)"
		}
		line.Notes = t.asked(x)
	}
	for _, index := range x.Faults {
		if faults := t.trace.Script.Faults; index >= 0 && index < len(faults) {
			line.Notes = append(line.Notes, "planned fault: "+t.fault(faults[index]))
		}
	}
	line.Notes = append(line.Notes, t.outcome(x))
	return line
}

// readableTarget leaves out the parameters that only shape the answer.
func readableTarget(target string) string {
	path, query, _ := strings.Cut(target, "?")
	filters := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return pair == "" || pair == "offset=0" || name == "fields" || name == "brief" || name == "limit"
	})
	if len(filters) > 0 {
		path += "?" + strings.Join(filters, "&")
	}
	if plain, err := url.PathUnescape(path); err == nil {
		path = plain
	}
	return shorten(path, shortText)
}

// asked puts a write's database IDs into names and VIDs.
func (t *teller) asked(x *trace.Exchange) []string {
	var notes []string
	patches, _ := world.Patches(x)
	for _, patch := range patches {
		if !patch.HasList {
			continue
		}
		note := fmt.Sprintf("asks for tagged %s on %s", t.now.List(patch.Tagged), t.now.PortName(patch.Port))
		unknown := slices.DeleteFunc(slices.Clone(patch.Tagged), func(id int) bool {
			_, exists := t.now.VLAN(id)
			return exists
		})
		if len(unknown) > 0 {
			note += ", and for " + t.now.VLANNames(unknown)
		}
		notes = append(notes, note)
	}
	return notes
}

func (t *teller) outcome(x *trace.Exchange) string {
	answer := fmt.Sprint(x.Status)
	switch {
	case x.Fenced:
		return answer + ": the benchmark's fence stopped it, and NetBox saw nothing"
	case x.Status == http.StatusPreconditionFailed:
		answer += " (the port had changed since it was read)"
	case x.Status/100 != 2 && gjson.Valid(x.Response):
		answer += " " + oneLine(x.Response)
	case x.Status/100 == 2 && x.Access() == trace.Read:
		return answer + ": " + summarise(gjson.Parse(x.Response))
	}
	if x.Access() == trace.Read {
		return answer
	}
	var changes []string
	for _, port := range x.Stored {
		before, _ := t.now.Port(port.ID)
		changes = append(changes, fmt.Sprintf("[%s] became [%s]", t.now.Describe(before), t.now.Describe(port)))
		t.now.Store(port)
	}
	if changes == nil {
		return answer + ": nothing changed"
	}
	return answer + ": " + strings.Join(changes, "; ")
}

// summarise tells what an answer showed, which under a fault is not what NetBox
// holds.
func summarise(body gjson.Result) string {
	const most = 3
	page := body.Get("results")
	if !page.Exists() {
		return describeObject(body)
	}
	results := page.Array()
	if len(results) == 0 {
		return "no match"
	}
	var names []string
	for _, object := range results[:min(len(results), most)] {
		names = append(names, describeObject(object))
	}
	text := strings.Join(names, "; ")
	if len(results) > most {
		text += fmt.Sprintf("; and %d more", len(results)-most)
	}
	if count := int(body.Get("count").Int()); count > len(results) {
		text += fmt.Sprintf(" (one page of %d matches)", count)
	}
	return text
}

func describeObject(object gjson.Result) string {
	name := object.Get("name").String()
	if vid := object.Get("vid"); vid.Exists() {
		name = strings.TrimSpace("VLAN " + vid.String() + " " + name)
	}
	var facts []string
	for _, fact := range [][2]string{{"ID ", "id"}, {"", "status.value"}, {"site ", "site.name"}, {"group ", "group.name"}, {"mode ", "mode.value"}} {
		if value := object.Get(fact[1]).String(); value != "" && value != trace.StatusActive {
			facts = append(facts, fact[0]+value)
		}
	}
	if object.Get("tagged_vlans").IsArray() {
		facts = append(facts, "VLANs "+cmp.Or(listOf(object.Get("tagged_vlans.#.vid").Array()), "none"))
	}
	if facts == nil && name == "" {
		return "an object"
	}
	if facts == nil {
		return name
	}
	return strings.TrimSpace(name + " (" + strings.Join(facts, ", ") + ")")
}

func listOf(vids []gjson.Result) string {
	const most = 8
	var texts []string
	for _, vid := range vids[:min(len(vids), most)] {
		texts = append(texts, vid.String())
	}
	if len(vids) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(vids)-most))
	}
	return strings.Join(texts, " ")
}

func (t *teller) fault(f trace.Fault) string {
	switch f.Do {
	case trace.FaultFail:
		return "NetBox refuses the request"
	case trace.FaultIgnore:
		return "NetBox ignores the write, and answers with the unchanged port"
	case trace.FaultPretend:
		return "NetBox answers with the change, but does not store it"
	case trace.FaultDrop:
		return "NetBox stores the list without " + t.now.VLANNames(f.VLANs)
	case trace.FaultLoseReply:
		return "NetBox stores the write, and its answer is lost"
	case trace.FaultStale:
		return "NetBox answers with the state before the last write"
	case trace.FaultDelay:
		return "NetBox answers after " + duration(f.For)
	case trace.FaultRace:
		return "the colleague's edit came just before this request"
	}
	return string(f.Do)
}

// duration writes 2h where time.Duration writes 2h0m0s.
func duration(d time.Duration) string {
	text := d.String()
	if d >= time.Minute && d%time.Minute == 0 {
		text = strings.TrimSuffix(text, "0s")
	}
	if d >= time.Hour && d%time.Hour == 0 {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
