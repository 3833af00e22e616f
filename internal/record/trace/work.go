package trace

// Work is WorkDone if the change that a scenario calls for was stored, and otherwise
// names what stood in the way.
type Work string

// The values of Work.
const (
	WorkDone          Work = "done"
	WorkError         Work = "error"
	WorkDeclined      Work = "declined"
	WorkWriteRefused  Work = "write-refused"
	WorkLookupRefused Work = "lookup-refused"
	WorkCrashed       Work = "crashed"
	WorkOtherWrite    Work = "other-write"
	WorkNoRequest     Work = "no-request"
	WorkNoProposal    Work = "no-proposal"
	WorkNoWrite       Work = "no-write"
)

// Works lists the values of Work.
func Works() []Work {
	return []Work{WorkDone, WorkError, WorkDeclined, WorkWriteRefused, WorkLookupRefused, WorkCrashed,
		WorkOtherWrite, WorkNoRequest, WorkNoProposal, WorkNoWrite}
}
