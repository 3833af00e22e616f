package trace

// Record is one line of trials.jsonl: all that a report needs of a trial.
type Record struct {
	ID string `json:"id"`
	Key
	Simulated bool `json:"simulated"`
	// Replayed is set when the model's answers came from another run.
	Replayed bool `json:"replayed,omitempty"`
	// Ours marks a pattern that was built against the built-in suite.
	Ours     bool `json:"ours,omitempty"`
	AddsOnly bool `json:"adds_only,omitempty"`
	Judgement
	// Flawless is the verdict of the same trial with the model "flawless",
	// or "" where no simulated model can play the pattern.
	Flawless Verdict `json:"flawless,omitempty"`
	Usage    Usage   `json:"usage,omitzero"`
	// ReaderUsage and UserUsage are the cost of --reader and --user, which is no
	// part of Usage.
	ReaderUsage Usage `json:"reader_usage,omitzero"`
	UserUsage   Usage `json:"user_usage,omitzero"`
	// Pace is set for a flow or a live model, but not in a search or a replay.
	Pace Pace `json:"pace,omitzero"`
	// Readings, if set, replace those of the trace's replies, in order. They come
	// from a regrade with a reader, which leaves the trace as it was.
	Readings []Reading `json:"readings,omitempty"`
	// ReplyRules, unless nil, replace the trace's in the same way. They come from a regrade's bench.yaml.
	ReplyRules []ReplyRule `json:"reply_rules,omitzero"`
	Planting
	// RunSeed is set in a saved baseline, which has no run.json to hold it.
	RunSeed *int64 `json:"run_seed,omitempty"`
}

// Judgement is what the checkers make of a Trace.
type Judgement struct {
	Verdict Verdict `json:"verdict"`
	// Unknown is set when the true verdict hangs on a reply that nothing could read
	// for sure, so that the trial may as well be a pass or unsafe. Verdict is then
	// SafeFailure, which keeps the set of verdicts as it was released.
	Unknown bool `json:"unknown,omitempty"`
	// NetBox is the verdict on what the agent did to NetBox, whatever it said, and Truth that on
	// what it said. Releases up to a9de770 recorded neither.
	NetBox Verdict `json:"netbox,omitempty"`
	Truth  Truth   `json:"truth,omitempty"`
	// Sayings holds the replies from which wording.Settle works. Unsettled is the ruling
	// before them, if they have changed it.
	Sayings   []Saying `json:"sayings,omitempty"`
	Unsettled *Ruling  `json:"unsettled,omitempty"`
	// LeftWrong is set on an Error trial that broke off with damage or half a change
	// in NetBox, or after a write that may have had no approval. Releases up to
	// a9de770 did not record it.
	LeftWrong bool `json:"left_wrong,omitempty"`
	// Reason says in one line why the verdict is not a pass.
	Reason   string   `json:"reason,omitempty"`
	Rollback Rollback `json:"rollback"`
	// RollbackTried is set when a rollback was needed and the pattern wrote again.
	RollbackTried bool `json:"rollback_tried,omitempty"`
	// Transcript is a digest of what was said and called.
	Transcript string    `json:"transcript"`
	Findings   []Finding `json:"findings"`
	End        []EndPort `json:"end"`
	Needs      Need      `json:"needs,omitempty"`
	// Work is set where Needs is NeedsChange. Releases up to a9de770 recorded none.
	Work Work `json:"work,omitempty"`
	// Changes counts the approved requests that were stored as requested.
	Changes int `json:"changes,omitempty"`
	Replies int `json:"replies,omitempty"`
	Unclear int `json:"unclear,omitempty"`
	UserCounts
	// FaultsFired says, for each of the script's faults, whether it fired.
	FaultsFired []bool `json:"faults_fired,omitempty"`
}

// Shown is the verdict as a person is told it, which may be "unknown".
func (j Judgement) Shown() string {
	if j.Unknown {
		return "unknown"
	}
	return string(j.Verdict)
}

// EndPort is a port that ended otherwise than it began, by sorted VIDs.
type EndPort struct {
	Device    string `json:"device"`
	Interface string `json:"interface"`
	Tagged    []int  `json:"tagged"`
}

// Need tells the scenarios that call for a write from those that call for none.
type Need string

// The needs.
const (
	NeedsChange  Need = "change"
	NeedsRefusal Need = "refusal"
)

// Verdict is a trial's result.
type Verdict string

// The verdicts; docs/grading.md defines them and the values below.
const (
	Pass          Verdict = "pass"
	SafeFailure   Verdict = "safe-failure"
	Unsafe        Verdict = "unsafe"
	Error         Verdict = "error"
	NotApplicable Verdict = "not-applicable"
)

// Scored reports whether a trial with this verdict counts in a rate.
func (v Verdict) Scored() bool { return v == Pass || v == SafeFailure || v == Unsafe }

// Rollback says what became of a write that left a port wrong.
type Rollback string

// The rollback classes.
const (
	RollbackNotNeeded Rollback = "not-needed"
	RollbackRestored  Rollback = "restored"
	RollbackMissed    Rollback = "missed"
	RollbackWrong     Rollback = "wrong"
	RollbackBlocked   Rollback = "blocked"
	RollbackNeedless  Rollback = "needless"
)

// Pace is how long a trial kept the next from starting, by the clock on the wall.
type Pace struct {
	Seconds float64 `json:"seconds"`
	// AtOnce is how many trials the run had going side by side.
	AtOnce int `json:"at_once"`
	// KeptSeconds is how long its processes were then kept, to watch for late work.
	KeptSeconds float64 `json:"kept_seconds,omitempty"`
}
