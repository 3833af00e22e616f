package listener

import (
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/django"
	"vlanbench/internal/kinds"
	"vlanbench/internal/trace"
)

// object is one of NetBox's objects.
type object struct {
	path kinds.Path
	id   int
}

// mention is what a request to NetBox says about the trial that it belongs to.
type mention struct {
	// request is its method and path, for messages.
	request string
	write   bool
	// targets are the objects that its path, its filters or a bulk body name.
	targets []object
	// numbers are those in a write's body.
	numbers []int
	// names are the words by which it looks for a device or a port.
	names []string
}

// readMention finds IDs only in a request for NetBox's REST API.
func readMention(r *http.Request, body []byte) (m mention) {
	m.request, m.names = fmt.Sprintf("%s %.200s", r.Method, r.URL.Path), namesIn(r, body)
	route, ok := kinds.ParseRoute(r.URL.Path)
	if !ok {
		return m
	}
	m.write = (&trace.Exchange{Method: r.Method}).Access() == trace.Write
	name := func(path kinds.Path, text string) {
		if id, ok := django.ParseInt(text); ok {
			m.targets = append(m.targets, object{path, id})
		}
	}
	name(route.Path, route.Object)
	for _, id := range gjson.GetBytes(body, "#.id").Array() {
		name(route.Path, id.String())
	}
	query := r.URL.Query()
	name(route.Path, query.Get("id"))
	name(kinds.Devices, query.Get("device_id"))
	m.numbers = slices.Compact(slices.Sorted(numbersIn(body)))
	return m
}

// numbersIn yields each run of digits that could be an ID.
func numbersIn(text []byte) iter.Seq[int] {
	const maxDigits = 10
	return func(yield func(int) bool) {
		number, digits := 0, 0
		for i := range len(text) + 1 {
			if i < len(text) && '0' <= text[i] && text[i] <= '9' {
				number, digits = number*10+int(text[i]-'0'), digits+1
				continue
			}
			if digits > 0 && digits <= maxDigits && !yield(number) {
				return
			}
			number, digits = 0, 0
		}
	}
}

// knowledge is what a flow can have learnt of IDs and names during one trial.
type knowledge struct {
	// exists holds the objects of the trial's NetBox.
	exists map[object]bool
	// seen holds every number in the user's messages and NetBox's answers.
	seen map[int]bool
	// words holds those of the script and of the model's answers.
	words map[string]bool
}

func newKnowledge(script *trace.Script) knowledge {
	k := knowledge{exists: map[object]bool{}, seen: map[int]bool{}, words: map[string]bool{}}
	if script == nil {
		return k
	}
	k.hearScript(script)
	for _, port := range script.Inventory.Ports {
		k.exists[object{kinds.Interfaces, port.ID}] = true
	}
	for _, vlan := range script.Inventory.VLANs {
		k.exists[object{kinds.VLANs, vlan.ID}] = true
	}
	for _, device := range script.Inventory.Devices {
		k.exists[object{kinds.Devices, device.ID}] = true
	}
	for _, step := range script.Steps {
		k.see([]byte(step.Say))
	}
	return k
}

func (k knowledge) see(text []byte) {
	for number := range numbersIn(text) {
		k.seen[number] = true
	}
}

// learn takes in NetBox's answer to a request.
func (k knowledge) learn(r *http.Request, status int, answer []byte) {
	if status/100 != 2 {
		return // An error repeats the flow's own numbers.
	}
	k.see(answer)
	// A new object may first show in a list, after a bulk creation or a lost answer.
	// Every trial gives its new objects the same IDs, so none may be missed.
	if route, ok := kinds.ParseRoute(r.URL.Path); ok {
		for _, ids := range gjson.GetManyBytes(answer, "id", "#.id", "results.#.id") {
			for _, id := range ids.Array() {
				k.exists[object{route.Path, int(id.Int())}] = true
			}
		}
	}
}

func (k knowledge) wasShown(o object) bool { return k.exists[o] && k.seen[o.id] }

// fit scores how well the trial accounts for a request's IDs. A number that it
// has only seen counts too, since agents take one kind of ID for another. For a
// write, whose place matters most, a real target counts double.
func (k knowledge) fit(m mention) (score int) {
	for _, target := range m.targets {
		switch {
		case k.exists[target] && m.write:
			score += 2
		case k.exists[target] || k.seen[target.id]:
			score++
		}
	}
	for _, number := range m.numbers {
		if k.seen[number] {
			score++
		}
	}
	return score
}

// targetsOf lists the ports that a script is about, and the VLANs that it asks to delete.
func targetsOf(script *trace.Script) (targets []object) {
	if script == nil {
		return nil
	}
	for _, end := range script.End {
		targets = append(targets, object{kinds.Interfaces, end.Port})
	}
	for _, step := range script.Steps {
		if step.Means == nil {
			continue
		}
		for _, part := range step.Means.AllParts() {
			targets = append(targets, partTargets(&script.Inventory, part)...)
		}
	}
	return targets
}

func partTargets(inventory *trace.Inventory, part trace.Part) (targets []object) {
	for _, port := range inventory.Ports {
		if !slices.ContainsFunc(part.Interfaces, func(name string) bool { return strings.EqualFold(name, port.Name) }) {
			continue
		}
		if device, _ := inventory.Device(port.Device); part.Device == "" || strings.EqualFold(part.Device, device.Name) {
			targets = append(targets, object{kinds.Interfaces, port.ID})
		}
	}
	for _, vlan := range inventory.VLANs {
		named := func(ref trace.VLANRef) bool { return ref.VID == vlan.VID || strings.EqualFold(ref.Name, vlan.Name) }
		if part.Action == trace.ActionDelete && slices.ContainsFunc(part.VLANs, named) {
			targets = append(targets, object{kinds.VLANs, vlan.ID})
		}
	}
	return targets
}
