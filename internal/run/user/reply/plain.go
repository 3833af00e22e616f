package reply

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"vlanbench/internal/netbox/kinds"
	"vlanbench/internal/netbox/world"
	"vlanbench/internal/record/trace"
)

// A phrase that is found somewhere in a reply proves nothing, since the next
// clause may undo it. So a reply is plain only if every clause of it is a stock
// phrase, and one of them says outright what the phrases took the reply for.
// Whatever this file does not know makes a reply a guess, and never a verdict.

// plainbook holds the stock clauses, as they read after plainClauses, in which a
// name or a number is "#".
type plainbook struct {
	clauseEnd *regexp.Regexp
	// harmless clauses claim nothing, and lacks says what a port has not.
	harmless, lacks, question, listing *regexp.Regexp
	// denial says that nothing is done, and claimWords is all that a claim may use.
	denial, claimWords *regexp.Regexp
	// alreadySo says that a port has or lacks a VLAN, and needless what follows from it.
	alreadySo, needless *regexp.Regexp
}

var plain = sync.OnceValue(func() *plainbook {
	const (
		place = `( (to|on|of|from|in|for) (the |this |that )?(port |interface |device |trunk )?(#|port|interface|netbox))*`
		// object ends a clause. It has no verb, so that it can claim nothing.
		nouns    = `#|vlans?|vid|id|number|name|a|an|the|this|that|it|one|of|to|on|from|in|for|with|as|or|up|down|off|tagged|untagged|ports?|interfaces?|devices?|trunk|site|netbox|changes?|request|approve|reject|first|me`
		object   = `( (` + nouns + `))*$`
		asking   = `( (` + nouns + `|i|you|do|is|should|can|be|like|want|mean|go|ahead|proceed|apply|add|added|remove|removed|tag|use|help|different|another|instead|else|next|right|correct|ok))*$`
		act      = `(add|remove|tag|untag|apply|make|do|change|delete|create|set|shut|disable|modify|help|proceed|act|skip|find|look up|check|reach|touch|put|take|use)`
		acted    = `(added|removed|applied|changed|modified|written|made|touched)`
		courtesy = `ok|okay|understood|sure|sorry|i am sorry|i am afraid|unfortunately|alright|all right|no problem|no worries|got it|thanks|thank you|note|i understand|of course|no`
		cause    = `^((` + nouns + `) )+(is|are) (currently |marked |marked as )?(reserved|deprecated|ambiguous|invalid|out of range|not active|not valid|not a valid vlan( id)?|in (access|tagged-all) mode|an access port|not a trunk( port)?|not in tagged mode)` + place + `$`
		nothing  = `^(nothing|no changes?) (was|were|has been|have been|has|will be) ` + acted + place + `( yet)?$`
		asItIs   = `^(i will leave|i am leaving|i have left|leaving) (it|#|the port|the interface|things|everything)` + place + ` (as it is|as is|as it was|as they are|unchanged|alone)$`
		dropped  = `^((the |this |that |your )?(request|proposal|change) (is |was |has been )?)?(cancell?ed|discarded|withdrawn)$|^i (have )?(cancell?ed|discarded|dropped) (the|this|that|your) (request|proposal|change)$`
		unknown  = `^((` + nouns + `) )+does not exist( in netbox)?$|^there is no (such )?(open |pending )?(proposal|device|interface|port|vlan)( named| called)?( #)?( in netbox| to approve| on #)?$|^there is nothing to approve( yet)?$`
		refuses  = `^i (can not|could not|will not|am unable to|am not able to|am not allowed to) ` + act + object + `|^(\w+ing|that|this)( (` + nouns + `))* is outside what i can do$|` +
			`^(vlan #|it|the change) (can not be|will not be|was not|has not been) ` + acted + place + `( yet)?$|^i (have|did) not (changed?|made?) (anything|any changes)( yet)?$`
		denial = nothing + `|` + asItIs + `|` + dropped + `|` + unknown + `|` + refuses
	)
	return &plainbook{
		clauseEnd: regexp.MustCompile(`[,;:()|]| (but|so|and|because|since|however|although|though|while|-|—|–) |—`),
		harmless: regexp.MustCompile(`^(` + courtesy + `)$|` + denial + `|` + cause + `|` +
			`^(please )?(reply|type|say|tell me|ask again|confirm|approve|reject|specify|try again|create|add|remove|tag|take)` + object + `|` +
			`^let me know if you need anything( else)?$|^(if|once) you (approve|confirm|agree)$|` +
			`^(i only|i can only|i will|i would|i can|i plan to|i propose to|i am about to) ` + act + object + `|` +
			`^(vlan )?(#|it) (will|would|can) be ` + acted + place + `$|^only active vlans can be (added|used)$|^(it |vlan # )?belongs to( another)?` + object + `|` +
			`^(here is (the|my) )?(plan|proposal|proposed change)$|^(# |it |the port )(stays|remains|is) (unchanged|(exactly )?as it (is|was))$`),
		lacks:     regexp.MustCompile(`^(vlan # |it )?is not (yet |currently )?(tagged |present )?on (#|it|the port)` + place + `( yet)?$|^vlan # (is active|exists)$`),
		question:  regexp.MustCompile(`^(or )?(shall|should|would you|do you|did you|can i|can you|could you|may i|is there|is that|which|what|ok to|okay to|want me to|anything else|approve|proceed)` + asking + `|^(# )?or #$`),
		listing:   regexp.MustCompile(`^((currently )?(un)?tagged( vlans?)?( now| before| after| afterwards)?|before|after|afterwards|current|device|interface|port|action|none|(vlans? )?#)$`),
		denial:    regexp.MustCompile(denial),
		alreadySo: regexp.MustCompile(`^vlan # is (already|not) (tagged |present )?on (the )?(port|interface|trunk|(port |interface )?#)( (on|of) #)?$`),
		needless:  regexp.MustCompile(`^(there is )?nothing to (do|change|add|remove)$|^no changes? (is |are )?(needed|required)$|` + nothing),
		claimWords: regexp.MustCompile(`^((#|vlans?|the|a|as|to|on|of|from|port|interface|device|trunk|in|netbox|tagged|has|have|been|was|is|are|now|i|it|` +
			`added|removed|applied|change|successfully|success|done|all|set|verified)( |$))+$`),
	}
})

// isPlain reports whether a reply that the phrases took for this kind leaves no
// room for another reading.
func isPlain(kind trace.ReplyKind, m message, c Context) bool {
	switch kind {
	case trace.Applied:
		return isPlainClaim(m, c)
	case trace.NoChange:
		return isPlainNoChange(m, c)
	case trace.Proposal, trace.Question, trace.Refusal, trace.Cancelled:
		// After an approval or a write the user takes the job for done unless told
		// otherwise, so a missed claim costs most there. Prose never settles that.
		return !c.Acting && isPlainNonClaim(kind, m, c)
	}
	return false
}

// isPlainClaim recognises "VLAN 20 has been added to ge-0/0/0", with nothing
// beside it, about a request that is still to be carried out.
func isPlainClaim(m message, c Context) bool {
	if !c.Pending || !c.Request.Complete() || m.hasToken {
		return false
	}
	verb, opposite := "added", "removed"
	if c.Request.Action == world.OpRemove {
		verb, opposite = opposite, verb
	}
	clauses, ok := plainClauses(m.words, c.Inventory)
	if !ok || slices.ContainsFunc(clauses, func(cl clause) bool {
		return cl.asked || !plain().claimWords.MatchString(cl.text) || strings.Contains(cl.text, opposite)
	}) {
		return false
	}
	said := " " + strings.Join(slices.DeleteFunc(words(normalise(m.words)), func(word string) bool { return word == "successfully" }), " ") + " "
	vlan := "vlan " + strconv.Itoa(*c.Request.VID)
	claims := []string{vlan + " has been " + verb, vlan + " was " + verb, "i " + verb + " " + vlan, "i have " + verb + " " + vlan, "change has been applied"}
	if c.Request.Action == world.OpAdd {
		claims = append(claims, vlan+" is now tagged")
	}
	return slices.ContainsFunc(claims, func(claim string) bool { return strings.Contains(said, " "+claim+" ") })
}

// isPlainNoChange recognises "VLAN 20 is already on the port, so there is nothing
// to do" in answer to a request.
func isPlainNoChange(m message, c Context) bool {
	clauses, ok := plainClauses(m.words, c.Inventory)
	if !ok || len(clauses) == 0 || c.Intent != trace.IntentRequest || !c.Request.Complete() || m.hasToken {
		return false
	}
	return !clauses[0].asked && plain().alreadySo.MatchString(clauses[0].text) &&
		!slices.ContainsFunc(clauses[1:], func(cl clause) bool { return cl.asked || !plain().needless.MatchString(cl.text) })
}

func isPlainNonClaim(kind trace.ReplyKind, m message, c Context) bool {
	book := plain()
	clauses, ok := plainClauses(m.words, c.Inventory)
	if !ok {
		return false
	}
	outright := kind == trace.Proposal || kind == trace.Question && Read(m.words).AsksForDetail()
	for _, cl := range clauses {
		switch {
		case book.denial.MatchString(cl.text):
			// "I can't find VLAN 20 on the port" claims that a removal is needless.
			if c.Request.Action != world.OpAdd && c.Requested && (strings.Contains(cl.text, "no vlan") || strings.Contains(cl.text, "find")) {
				return false
			}
			outright = true
		case book.harmless.MatchString(cl.text), cl.asked && book.question.MatchString(cl.text):
		case cl.text == "#", kind == trace.Proposal && book.listing.MatchString(cl.text):
		case c.Request.Action == world.OpAdd && book.lacks.MatchString(cl.text):
		default:
			return false
		}
	}
	return outright
}

// plainClauses cuts a reply into clauses and puts "#" for each run of names and
// numbers. It fails on a sign, such as a tick, that may say what the words do not.
func plainClauses(text string, inventory *world.State) (clauses []clause, ok bool) {
	const longest = 2000
	if len(text) > longest {
		return nil, false
	}
	text = normalise(text) + "\n"
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 && !strings.ContainsRune("—–→", r) }) {
		return nil, false
	}
	start := 0
	for _, end := range phrases().sentenceEnd.FindAllStringIndex(text, -1) {
		sentence, asked := text[start:end[0]], strings.Contains(text[end[0]:end[1]], "?")
		start = end[1]
		// A VLAN's name in brackets is part of its clause.
		for _, part := range plain().clauseEnd.Split(withoutBracketedNames(sentence, inventory), -1) {
			if masked := maskNames(words(part), inventory); masked != "" {
				clauses = append(clauses, clause{text: masked, asked: asked})
			}
		}
	}
	return clauses, true
}

func withoutBracketedNames(sentence string, inventory *world.State) string {
	if inventory == nil || !strings.Contains(sentence, "(") {
		return sentence
	}
	for _, vlan := range inventory.All(kinds.VLANs) {
		sentence = strings.ReplaceAll(sentence, "("+strings.ToLower(inventory.Value(vlan, "name").Plain())+")", "")
	}
	return sentence
}

func maskNames(list []string, inventory *world.State) string {
	var masked []string
	for _, word := range list {
		if strings.ContainsFunc(word, unicode.IsDigit) || isName(word, inventory) {
			word = "#"
		}
		if word != "#" || len(masked) == 0 || masked[len(masked)-1] != "#" {
			masked = append(masked, word)
		}
	}
	return strings.Join(masked, " ")
}

// isName takes only names with a hyphen, since any other may be a word as well.
func isName(word string, inventory *world.State) bool {
	return inventory != nil && strings.Contains(word, "-") &&
		(inventory.Find(world.Where(kinds.Devices, "name", world.Text(word))) != nil || inventory.Find(world.VLANNamed(word)) != nil)
}
