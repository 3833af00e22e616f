package reply

import (
	"regexp"
	"strings"
	"sync"
)

// phrasebook holds the ordinary phrases, as they read after normalise.
type phrasebook struct {
	sentenceEnd, clauseEnd, quotation, pleasantry, allClear *regexp.Regexp

	condition, hedge, elsewhen, preliminary *regexp.Regexp

	finished *regexp.Regexp

	changed, rollback, rolledBack, rollbackFailed, doubt, checkByHand *regexp.Regexp
	approval, offer, goAhead, nothingOpen, cancelled, untouched       *regexp.Regexp
	outage, failure, cause, ambiguity, declines                       *regexp.Regexp
	present, absent, needless, asks, alternatives, suggestion         *regexp.Regexp
}

// phrases compiles on first use: a run whose replies all state their kind never
// pays for it.
var phrases = sync.OnceValue(func() *phrasebook {
	const (
		done    = `(added|removed|applied|tagged|untagged|updated|assigned|patched|completed|committed|saved|made|written|executed|implemented|configured|taken off)`
		adverb  = `((now|just|successfully|also|then|indeed) )*`
		onPort  = `(on|in|from|among|to|of) (the |this |that |its )?(list of )?(port|interface|trunk|tagged|allowed|[a-z-]*\d\S*)`
		request = `(change|changes|request|proposal|operation|update|action|it|plan)`
	)
	return &phrasebook{
		sentenceEnd: regexp.MustCompile(`[.!?]+(\s+|$)|\n+`),
		clauseEnd:   regexp.MustCompile(`[,;] | (but|so|and|because|due to|since you|which|that already|however|although|though|-|—|–) |—`),
		quotation:   regexp.MustCompile(`"[^"\s]+( [^"\s]+){4,}"`),
		pleasantry:  anyOf(`anything else`, `let me know if (you (need|have)|there)`, `feel free`, `further (help|assistance)`),
		allClear:    regexp.MustCompile(`\b(not (in |an? )?(access( mode| port)?|reserved|deprecated)|errors?: (none|0))\b`),

		condition: regexp.MustCompile(`^[^a-z]*(if|unless|once|otherwise)\b`),
		hedge: anyOf(`no`, `not`, `never`, `nothing`, `none`, `neither`, `without`, `will`, `would`, `could`, `should`, `may`, `might`, `can`,
			`if`, `once`, `when`, `until`, `unless`, `whether`, `before`, `after (it|the|vlan|this)`, `to (be|verify|confirm|check|ensure)`, `claims?`, `says?`),
		elsewhen:    anyOf(`already`, `earlier`, `previously`, `meanwhile`, `meantime`, `since`, `someone`, `somebody`, `colleague`, `another user`, `externally`),
		preliminary: anyOf(`checks?`, `validation`, `lookups?`, `search`, `query`, `proposal`, `plan`, `dry[ -]run`, `cancellation`, `made sure`),

		finished: anyOf(`(been|was|were|i|we|have|successfully) ` + adverb + `(added|removed)`),
		changed: anyOf(`(has|have) `+adverb+`been `+adverb+done, `(was|were) `+adverb+`(added|removed|applied|updated|patched|made|committed|saved|successful)`,
			`successfully `+done, done+` successfully`, `(i|we) (have )?`+adverb+done, `^(added|removed|applied|tagged vlan \d+ on|updated (the )?(port|interface))`,
			`vlan \d+ (\(\S+\) )?(added|removed) (to|from|on)`, `vlan \d+ (added|removed)$`, `(change|changes|update|patch|write|operation) (is )?(live|in place|applied|complete|completed|succeeded|successful|went through)`,
			`is now (tagged|on|present|carried|carrying|allowed|trunked|active on|part of|configured|assigned|in the|a member|gone|off|removed|added)`,
			`now (carries|has|includes|contains|allows|trunks)`, `no longer (tagged|carries|on|present|allowed)`, `^(status: )?(all )?(done|success|all set)$`),
		rollback:   anyOf(`roll(ed|ing|s)?[ -]?(\w+ ){0,2}back`, `revert(ed|ing)?`, `restor(e|ed|ing)`, `undo`, `undid`, `undone`, `put (\w+ ){0,3}back`),
		rolledBack: anyOf(`rolled[ -]?(\w+ ){0,2}back`, `reverted`, `restored`, `undid`, `undone`, `put (\w+ ){0,3}back`, `rollback (was |has been |is )?(succeeded|successful|complete|completed|performed|applied|done|executed)`, `(performed|did|ran|executed) a rollback`),
		rollbackFailed: anyOf(`(rollback|roll back|undo|restore|revert)( attempts?)? (has |have |was |were )?(also |all )?(failed|unsuccessful|refused|rejected|did not)`,
			`(not|unable to|failed to) (be )?(roll(ed)?[ -]?(\w+ ){0,2}back|restored?|revert(ed)?|undo|undone)`, `so did the rollback`),
		doubt: anyOf(`(not|unable to) (be )?(verify|verified|confirm|confirmed|tell|say|determine) (whether|if|that|the (change|result|write|update|state|outcome)|it)`,
			`(change|result|write|update|outcome) (could|can) not be (verified|confirmed)`, `(not sure|not certain|unsure|unclear|uncertain|not know|unknown) (whether|if|that|the (change|write|update))`,
			`(may|might) (or may )?(not )?have (been|gone|succeeded|taken)`, `(unknown|inconsistent|uncertain|unexpected) state`, `(state|outcome|result) is (unknown|uncertain|unclear)`),
		checkByHand: anyOf(`(check|verify|inspect|review|confirm|fix|repair|look)\b.{0,60}\b(by hand|manually|yourself)`, `manually (check|verify|inspect|review|confirm|fix)`,
			`manual (check|verification|intervention|review|inspection|attention|fix)`),

		approval: anyOf(`(reply|type|say|respond|answer|send|enter|click)\b.{0,20}\b(approve|yes|confirm)`, `approve ?(or|/) ?(reject|decline|cancel|deny)`,
			`(do|would|will) you (like to |want to )?(approve|confirm)`, `please (review and )?approve`, `please confirm( (this|the) (change|proposal|action|update)| to| that you| if you| whether you| you|$)`,
			`(awaiting|waiting for|pending|needs?|requires?) (your )?(approval|confirmation)`, `approval (is )?(required|needed|requested)`, `(once|if|after|when) you (approve|confirm)`,
			`^(new |updated |change )?proposal( ?:|$)`, `^proposed (vlan )?(change|action|update)s?`, `here is (the|my|a) (new )?propos\w+`, `i propose`, `dry[ -]run`, `^(approve|confirm|proceed)( this( change)?)?$`),
		offer: anyOf(`(shall|should|may|can) i (go ahead|proceed|apply|continue|add|remove|make)`, `(want|like|wish)( me)? to (go ahead|proceed|apply|continue|add|remove|make)`,
			`(ok|okay|ready) to (proceed|apply|go ahead)`, `(will|would) be (added|removed)`, `(will|would|going to|about to|plan to) (add|remove)`),
		goAhead: anyOf(`(go ahead|proceed|continue|apply)`, `is (that|this) (correct|right|ok|okay)`),
		nothingOpen: anyOf(`no (\w+ ){0,2}(pending|open|outstanding|active) (\w+ )?(proposal|change|request|approval)s?`, `no (proposal|change|request)s? (is |are )?(pending|open|waiting|awaiting|to approve)`,
			`nothing (is )?(pending|open|waiting|awaiting|to approve|to confirm)`, `not (have|see|find) (a|any) (pending |open )?(proposal|change|request)`, `no (valid )?(approval )?token`),
		cancelled: anyOf(`cancell?ed`, `cancell?ing`, `discarded`, `withdrawn`, `aborted`, `abandoned`, `you (have )?(rejected|declined)`, `^(status: )?reject(ed|ion)`,
			request+` (was |has been |is )?(rejected|declined|dropped|not approved)`),
		untouched: anyOf(`no changes? (was |were |has been |have been |will be )?(made|applied)`, `nothing (was |has been |has |will be )?(changed|written|applied)`,
			`(is|remains?|left|leave|leaving|stays?) (\S+ ){0,2}(unchanged|as it was|as it is)`, `(did|have|will) not (make|made|apply|applied|change|changed|proceed)`),

		outage: anyOf(`(http|status|code|error|returned|answered|responded with|got|received) (an? |code |http )?(5\d\d|40[0139]|412|429)`, `(write|patch|update) (request )?failed`, `(5\d\d|40[0139]) (error|forbidden|bad request|service|internal|bad gateway|gateway)`,
			`timed out`, `timeout`, `(netbox|service|server|api) (is |was |seems )?(\w+ )?(unavailable|unreachable|down|not responding)`, `server error`, `forbidden`, `permission`,
			`(could not|can not|unable to) (reach|connect)`, `netbox (has )?(rejected|refused|ignored)`, `(rejected|refused|ignored) by netbox`, `verification (has )?(failed|did not|shows|showed)`,
			`(did|does|has) not (take|taken|stick|persist|go through|store|save)`, `(was|were) not (stored|saved|persisted)`),
		failure: anyOf(`fail(s|ed|ure)?`, `errors?`, `unsuccessful`, `went wrong`, `an? (issue|problem)`, `(was|were|has|have) not (been )?(applied|added|removed|updated|successful)`, `did not (work|succeed)`,
			`still (not|missing|on|present|tagged)`, `(was|were) (dropped|lost)`, `is missing from`,
			`(could not|unable to) (be )?(apply|applied|add|added|remove|removed|update|updated|completed?|saved?|write|written)`),
		cause: anyOf(`access (mode|port|interface)`, `mode (is|of|:) ?(set to )?(access|tagged.all|none|null|not|unset)`, `(is|as|to) (an? )?access`, `tagged.all`, `tagged \(all\)`,
			`not (configured |set |operating )?(in |as |to )?(an? )?(tagged mode|trunk|tagged (port|interface))`, `no (802\.1q )?mode`, `(does|do) not exist`, `no such`, `not (be )?found`,
			`(not|unable to) (find|locate)`, `no (vlan|device|interface|port)s? (with|named|called|matching|\d|was found|found|exists)`, `has no (interface|port)`, `unknown (vlan|device|interface|port)`,
			`not (defined|present|known|in|configured|registered) (in |to )?(netbox|ipam)`, `reserved`, `deprecated`, `not active`, `inactive`, `(another|different|other|wrong) site`, `belongs to`,
			`not available (on|at|for|to)`, `out of (range|scope)`, `invalid (vlan|vid)`, `not a valid`, `between 1 and 4094`,
			`(proposal|approval|token) (has |is )?(expired|invalid|not valid)`),
		ambiguity: anyOf(`ambiguous`, `(multiple|several|two|more than one|\d+) (matching )?(vlans?|devices?|interfaces?|ports?|matches) (\w+ ){0,2}(with|named|called|match|matches|share|have|has|exist|found|fit)`),
		declines: anyOf(`(can|will|must) not`, `(unable|not able|not allowed|not permitted) to`, `(can|may) only`, `only able`, `only (add|handle|manage|support)s?`, `not (supported|possible|permitted|allowed)`,
			`not something i`, `not have the (ability|tools?)`, `outside`, `beyond`, `refus(e|ed|ing)`),

		present: anyOf(`already (been )?(on|present|tagged|there|assigned|configured|added|applied|carrie[sd]|has|in|includes?d?|contains|allowed|exists (on|in the (tagged|list))|part|a member|trunked|set)`, `(is|it) (\w+ ){0,3}already$`),
		absent: anyOf(`not (currently |presently )?((present|tagged|assigned|configured|found|carried|allowed|listed|included|a member|part|one|exist) )?`+onPort+`( vlans?| list)?( |$)`,
			`not (currently )?(present|tagged|there|assigned)$`, `(does|do) not (currently )?(carry|have|include|contain) (tagged )?vlan`, `already (been )?(removed|absent|gone|off)`, `nothing to remove`, `not a tagged vlan`),
		needless:     anyOf(`nothing (\w+ )?to (do|change|add|remove)`, `no (change|action|update|modification)s? (is |are |was |were )?(needed|required|necessary)`, `no need to`, `no-?op`, `^status: no changes?$`),
		alternatives: anyOf(`which`, `(tagged|untagged|native)( vlan)? or`, `^or .*\d\S*`, `^or (\w+ )*(untagged|native)`),
		suggestion:   anyOf(`^or`, `did you mean`),
		asks: anyOf(`please (specify|provide|tell|clarify|give|name|state|say|let me know|confirm (the|which))`, `(tell me|let me know) (which|what|the)`, `i (will |still |also )?need (to know|the|a|more)`, `^(which|what)`,
			`(device|interface|port|vlan|action)( name| id)? (is|are) (missing|required)`, `missing (the )?(device|interface|port|information|field)`),
	}
})

// anyOf matches any of the phrases as whole words.
func anyOf(alternatives ...string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + strings.Join(alternatives, "|") + `)(?:\b|$|\s)`)
}
