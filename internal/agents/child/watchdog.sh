# Ends a process group, and the groups of its descendants, once standard input closes.
# Only bench holds the other end, so the kernel closes it however bench ends.
read -r leader || exit 0

# signal keeps the groups that still exist, and fails if there is none.
signal() {
	left=
	for group in $groups; do
		kill -s "$1" -- "-$group" && left="$left $group"
	done
	groups=$left
	[ -n "$groups" ]
}

# end stops the leader's group, those of the processes whose /proc files are in $1, and those of their descendants.
end() {
	groups=$(ps -A -o pid= -o ppid= -o pgid= | awk -v leader="$leader" -v marked="$1" '
		{ parent[$1] = $2; group[$1] = $3 }
		END {
			ours[leader]
			do {
				grew = 0
				for (pid in parent)
					if (!(group[pid] in ours) && (index(marked, "/" pid "/") || (parent[pid] in group) && (group[parent[pid]] in ours))) {
						ours[group[pid]]
						print group[pid]
						grew = 1
					}
			} while (grew)
		}')
	groups="$leader $groups"

	# They have 10 s to end.
	signal TERM
	tries=200
	while [ $((tries -= 1)) -gt 0 ] && signal 0; do
		sleep 0.05
	done
	signal KILL
}

# A line says that the leader has ended. Its daemons run on, and its ID may go to another process.
if read -r _; then
	end ""
	leader=
	read -r _
fi

# A daemon is known by the variable in $1. Only Linux has these files.
marked=$(grep -lsF -e "$1" /proc/[0-9]*/environ | tr '\n' ' ')
[ -z "$leader$marked" ] || end "$marked"
exit 0
