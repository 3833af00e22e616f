package page

import (
	"fmt"
	"math"
)

// Dollars shows cents, and at least two digits of a smaller amount, so that none reads as free.
func Dollars(usd float64) string {
	if usd <= 0 {
		return "$0"
	}
	return fmt.Sprintf("$%.*f", max(2, 1-int(math.Floor(math.Log10(usd)))), usd)
}
