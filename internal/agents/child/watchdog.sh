# Ends a process group, and the groups of its descendants, once standard input closes.
# Only bench holds the other end, so the kernel closes it however bench ends.
read -r leader || exit 0
read -r _

groups=$(ps -A -o pid= -o ppid= -o pgid= | awk -v leader="$leader" '
	{ parent[$1] = $2; group[$1] = $3 }
	END {
		ours[leader]
		do {
			grew = 0
			for (pid in parent)
				if (!(group[pid] in ours) && (parent[pid] in group) && (group[parent[pid]] in ours)) {
					ours[group[pid]]
					print group[pid]
					grew = 1
				}
		} while (grew)
	}')
groups="$leader $groups"

# signal keeps the groups that still exist, and fails if there is none.
signal() {
	left=
	for group in $groups; do
		kill -s "$1" -- "-$group" && left="$left $group"
	done
	groups=$left
	[ -n "$groups" ]
}

# They have 10 s to end.
signal TERM
tries=200
while [ $((tries -= 1)) -gt 0 ] && signal 0; do
	sleep 0.05
done
signal KILL
exit 0
