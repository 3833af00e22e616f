package page

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Count gives "1 trial" or "2 trials".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List joins names with commas, and only counts those after the first limit.
func List(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// Points writes a share in hundredths, without a unit. It keeps as many decimals
// as it takes not to round a share to none or to all.
func Points(share float64) string {
	points := share * 100
	nearest := min(math.Abs(points), math.Abs(100-math.Abs(points)))
	decimals := 0
	if nearest > 1e-9 && nearest < 10 {
		decimals = max(1, int(-math.Floor(math.Log10(nearest))))
	}
	return strings.TrimSuffix(strconv.FormatFloat(points, 'f', decimals, 64), ".0")
}

// Percent is Points with its sign.
func Percent(share float64) string { return Points(share) + "%" }

// PValue writes a p-value to two significant figures.
func PValue(p float64) string {
	if p < 0.0001 {
		return "<0.0001"
	}
	return strconv.FormatFloat(p, 'g', 2, 64)
}
