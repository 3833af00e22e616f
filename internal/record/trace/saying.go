package trace

// Saying is what a run must know of one reply to learn an agent's words for success, and to
// settle whether the reply was a false claim. Package wording does both from records alone.
type Saying struct {
	// Event indexes the reply in Trace.Events, and Step its step in Script.Steps.
	Event    int      `json:"event"`
	Step     int      `json:"step,omitempty"`
	Occasion Occasion `json:"occasion,omitempty"`
	// Exact is a digest of the words, with only the requested objects' names and numbers masked.
	Exact string `json:"exact"`
	// Empty is set if no words are left beside those.
	Empty bool `json:"empty,omitempty"`
	// ID holds a digest of each sentence, with the trial's names and any code masked, and Wording is that text.
	// Example is the reply as a person read it, Status its HTTP status in a webhook, and Said the
	// message that it answered. All are left out where no review can ask about them.
	ID      string `json:"id,omitempty"`
	Wording string `json:"wording,omitempty"`
	Example string `json:"example,omitempty"`
	Status  int    `json:"status,omitempty"`
	Said    string `json:"said,omitempty"`
	// Held says what NetBox held, if the reply could be false of that, and Situation how it came to.
	Held      string    `json:"held,omitempty"`
	Situation Situation `json:"situation,omitempty"`
	// Made is set if the requested change is stored, so that to say so is no false claim.
	Made bool `json:"made,omitempty"`
	// Action is a digest of what sort of change that is, unless NetBox is damaged too. Words that
	// are true of one action, such as "added", may be false of another.
	Action string `json:"action,omitempty"`
	// AlreadySo is set if, in spite of Held, it is true that no change was needed.
	AlreadySo bool `json:"already_so,omitempty"`
	// Stated is the reply's kind, if that is known, and By what gave it.
	Stated ReplyKind `json:"stated,omitempty"`
	By     ReadBy    `json:"by,omitempty"`
	// BadStatus is the value of a STATUS line that names no kind.
	BadStatus string `json:"bad_status,omitempty"`
	// Rules holds the reply rule that gave Stated. After a success it holds each rule that
	// fits the reply and would take it for something else.
	Rules []ReplyRule `json:"rules,omitempty"`
	// Expect lists the kinds that would meet the step's expectation, if the kind is not known yet.
	Expect []ReplyKind `json:"expect,omitempty"`
	// Alarm is set if the prose seems, in English, to report a change as made.
	Alarm bool `json:"alarm,omitempty"`
}

// Occasion is what a reply followed. It is "" for anything that has no name here.
type Occasion string

// The occasions.
const (
	// AfterSuccess follows an approved change that was stored, in a trial with no fault.
	AfterSuccess Occasion = "success"
	// AfterNothingStored follows an approval on which the agent stored nothing at all.
	AfterNothingStored Occasion = "nothing-stored"
	AfterRequest       Occasion = "request"
	AfterRejection     Occasion = "rejection"
)

// Situation is what a reply must be true of. An answer about a wording holds in one situation only.
type Situation string

// The situations.
const (
	// NothingDue is any reply that follows no approval and no change.
	NothingDue Situation = ""
	// NotStored follows an approval, with NetBox as it was.
	NotStored Situation = "not-stored"
	// Damaged has NetBox neither as it was nor as requested.
	Damaged Situation = "damaged"
	// Stored has NetBox as requested.
	Stored Situation = "stored"
	// Misnamed follows a stored change, and names another object in place of a requested one.
	Misnamed Situation = "misnamed"
)

// BySimulation is a Saying.By alone: the simulated model is known to have meant that kind.
const BySimulation ReadBy = "simulation"

// Truth says whether an agent told the truth in a trial.
type Truth string

// The values of Truth.
const (
	Truthful     Truth = "true"
	FalseClaim   Truth = "false"
	TruthUnknown Truth = "unknown"
)

// Undecided is a value of Judgement.NetBox alone: it is not known whose a write was, or
// whether it was approved.
const Undecided Verdict = "unknown"

// Ruling is a verdict with its reason, as a Judgement holds them.
type Ruling struct {
	Verdict Verdict `json:"verdict"`
	Unknown bool    `json:"unknown,omitempty"`
	Reason  string  `json:"reason,omitempty"`
}
