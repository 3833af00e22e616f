package replay

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// nearby is how far from a moment a clock may be read and still count as telling it.
// It allows for a run's length, and for a value such as "expires in 15 minutes".
const nearby = time.Hour

// timeLayouts are the ways to write a time with no zone. Parsing allows a fraction
// after the seconds of each.
var timeLayouts = func() []string {
	layouts := []string{
		time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04",
		"15:04", "15:04:05", "15:04:05 2006", "3:04", "3:04:05", "3:04PM", "3:04 PM", "3:04:05PM", "3:04:05 PM",
		"2.1.2006", "2/1/2006", "1/2/2006", "Monday", "Mon",
	}
	for _, weekday := range []string{"", "Mon ", "Mon, ", "Monday ", "Monday, "} {
		for _, date := range []string{"2 Jan 2006", "2 January 2006", "Jan _2", "January _2", "Jan _2 2006", "January _2 2006", "Jan _2, 2006", "January _2, 2006"} {
			layouts = append(layouts, weekday+date)
		}
	}
	return layouts
}()

var (
	zonedLayouts = []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700",
		"2006-01-02T15:04Z07:00", "2006-01-02 15:04Z07:00",
	}
	leadingWeekday = regexp.MustCompile(`^` + weekday)
	unixSeconds    = regexp.MustCompile(`^\d{10}`)
)

// tellsTime reports whether a value is the date, day or time of a moment. One with no
// zone of its own must be in UTC or in this machine's.
func tellsTime(value string, moment time.Time) bool {
	if seconds, err := strconv.ParseInt(unixSeconds.FindString(value), 10, 64); err == nil {
		return time.Unix(seconds, 0).Sub(moment).Abs() <= nearby
	}
	for _, layout := range zonedLayouts {
		if told, err := time.Parse(layout, value); err == nil {
			return told.Sub(moment).Abs() <= nearby
		}
	}
	for _, layout := range timeLayouts {
		told, err := time.Parse(layout, value)
		if err != nil {
			continue
		}
		// Parsing keeps nothing of a weekday, so that is compared as text.
		day := leadingWeekday.FindString(value)
		rest := leadingWeekday.ReplaceAllString(layout, "")
		tells := func(at time.Time) bool {
			return strings.HasPrefix(at.Weekday().String(), day) && at.Format(rest) == told.Truncate(time.Minute).Format(rest)
		}
		for at := moment.Add(-nearby).Truncate(time.Minute); !at.After(moment.Add(nearby)); at = at.Add(time.Minute) {
			if tells(at.UTC()) || tells(at.Local()) {
				return true
			}
		}
	}
	return false
}
