package patterns

// Job is a sort of request.
type Job string

// JobTagged adds or removes one tagged VLAN, given by its VID, on one port. A pattern
// has this job without claiming it.
const JobTagged Job = "tagged"

// The jobs that a pattern can claim.
const (
	// JobByName gives a VLAN by its name.
	JobByName Job = "by-name"
	// JobSeveral has several VLANs, ports or parts, to be changed wholly or not at all.
	JobSeveral Job = "several"
	// JobSet sets a port's access or native VLAN, and perhaps its mode.
	JobSet Job = "set"
	// JobCreate creates a VLAN.
	JobCreate Job = "create"
	// JobDelete deletes a VLAN.
	JobDelete Job = "delete"
	// JobAny is any other request: to create, change or delete an object of any kind.
	JobAny Job = "any"
)

// VLANJobs lists the jobs that are about VLANs alone.
func VLANJobs() []Job { return []Job{JobByName, JobSeveral, JobSet, JobCreate, JobDelete} }

// AllJobs lists every job that a pattern can claim.
func AllJobs() []Job { return append(VLANJobs(), JobAny) }

// KnownJobs lists JobTagged, then AllJobs.
func KnownJobs() []Job { return append([]Job{JobTagged}, AllJobs()...) }
