package wording

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vlanbench/internal/support/collect"
)

// Role is what a name is to a stored change.
type Role struct {
	// Part tells apart the objects to which different things were done. Names that are
	// true together, as a port and the VLAN that it gained, have a Part in common.
	Part int
	// As is the same in every trial for a name in the same position, such as the old value of a field.
	As string
}

// firstMark starts the private-use runes that follow a mask, one for each name that has a role.
const firstMark = '\U000f0000'

var (
	// place is a mask or a list of them.
	place = regexp.MustCompile(`\x{e001}(?:[,;/ ]*\x{e001}|[\x{f0000}-\x{10ffff}])*`)
	// unwrap takes away what may stand around a name in a list.
	unwrap = strings.NewReplacer("[]", carried, "[", " ", "]", " ", "(", " ", ")", " ",
		`"`, "", "'", "", "‘", "", "’", "", "“", "", "”", "", "„", "", "«", "", "»", "")
)

// Places is a digest of what Broad loses: the role of the name that stands in each place of the wording.
// It does not depend on the length of a list, nor on the clauses before the first such name and after the last.
// The keys of roles are in lower case, and names and others are as for Broad.
func Places(text string, roles map[string][]Role, names, others []string) string {
	text, mentions := markNames(text, roles, names, others)
	mentions = narrow(mentions)
	text = place.ReplaceAllStringFunc(unwrap.Replace(listedDigit.ReplaceAllString(text, carried+"$1")), func(list string) string {
		n := len(marksIn(list))
		if n == 0 {
			return carried
		}
		own := mentions[:n]
		mentions = mentions[n:]
		return requested + describe(own)
	})
	return digest(successions(text)...)
}

// mention is one use of a name that has a role.
type mention struct {
	roles []Role
	// opens is set if it is about another part than the names just before it.
	opens bool
}

func isMark(r rune) bool { return r >= firstMark }

func marksIn(text string) []rune {
	return slices.DeleteFunc([]rune(text), func(r rune) bool { return !isMark(r) })
}

// markNames masks as Broad does, with a mark after the mask of each name that has a role. It lists those in their order.
func markNames(text string, roles map[string][]Role, names, others []string) (marked string, mentions []mention) {
	text = string(slices.DeleteFunc([]rune(text), isMark))
	text = lettersOnly.ReplaceAllStringFunc(text, func(code string) string {
		if roles[strings.ToLower(code)] != nil {
			return code
		}
		return carried
	})
	withRole := slices.Sorted(maps.Keys(roles))
	marked = maskWith(strings.ToLower(text), slices.Concat(withRole, names), others, func(name string) string {
		if i, found := slices.BinarySearch(withRole, name); found {
			return carried + string(firstMark+rune(i))
		}
		return carried
	})
	for _, mark := range marksIn(marked) {
		mentions = append(mentions, mention{roles: roles[withRole[mark-firstMark]]})
	}
	return marked, mentions
}

// narrow splits the mentions into the longest runs that are all about one part, and leaves each its roles in that part.
func narrow(mentions []mention) (narrowed []mention) {
	for len(mentions) > 0 {
		parts, end := partsOf(mentions[0].roles), 1
		for ; end < len(mentions); end++ {
			shared := within(mentions[end].roles, parts)
			if shared == nil {
				break
			}
			parts = partsOf(shared)
		}
		for i, m := range mentions[:end] {
			narrowed = append(narrowed, mention{within(m.roles, parts), i == 0})
		}
		mentions = mentions[end:]
	}
	return narrowed
}

func partsOf(roles []Role) map[int]bool {
	parts := map[int]bool{}
	for _, r := range roles {
		parts[r.Part] = true
	}
	return parts
}

func within(roles []Role, parts map[int]bool) []Role {
	return collect.If(roles, func(r Role) bool { return parts[r.Part] })
}

// describe is a digest of the roles in one place, part by part, and of whether a part starts at it or within it.
func describe(list []mention) string {
	var parts, roles []string
	for i, m := range list {
		var as []string
		for _, r := range m.roles {
			as = append(as, r.As)
		}
		roles = collect.AppendNew(roles, digest(collect.SortedSet(as)...))
		if i+1 == len(list) || list[i+1].opens {
			parts, roles = collect.AppendNew(parts, digest(roles...)), nil
		}
	}
	spansParts := slices.ContainsFunc(list[1:], func(m mention) bool { return m.opens })
	return digest(append(parts, strconv.FormatBool(list[0].opens), strconv.FormatBool(spansParts))...)
}

// successions lists which clause follows which, from the first that has a role to the last. So a clause that is
// repeated for each object adds nothing, and one under another heading does.
func successions(text string) (pairs []string) {
	var clauses []string
	for line := range strings.Lines(sentenceEnd.ReplaceAllString(text, "$1$2\n")) {
		for _, c := range clause.FindAllString(line, -1) {
			if bare := strings.Trim(oneLine(c), ". "); bare != "" {
				clauses = append(clauses, bare)
			}
		}
	}
	previous, end := "", 0
	for _, c := range slices.Compact(clauses) {
		hasRole := strings.Contains(c, requested)
		if hasRole || pairs != nil {
			pairs, previous = append(pairs, previous+"\n"+c), c
		}
		if hasRole {
			end = len(pairs)
		}
	}
	return collect.SortedSet(pairs[:end])
}
