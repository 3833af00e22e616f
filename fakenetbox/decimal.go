package fakenetbox

import (
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"vlanbench/internal/netbox/world"
)

func parseDecimal(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// decimalReader reads a number of at most so many digits, of which places may follow the point.
func decimalReader(digits, places int, least float64) func(*form, *column) {
	return func(f *form, c *column) {
		v := f.fields[c.Name]
		n, ok := parseDecimal(str(v))
		whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(n), 'f', -1, 64), ".")
		switch whole = strings.TrimLeft(whole, "0"); {
		case v.Type == gjson.Null, v.Raw == `""` && c.Nullable:
			f.setValid(c, world.Null)
		case !ok:
			f.fail(c.Name, "A valid number is required.")
		case len(whole)+len(fraction) > digits:
			f.fail(c.Name, "Ensure that there are no more than %d digits in total.", digits)
		case len(fraction) > places:
			f.fail(c.Name, "Ensure that there are no more than %d decimal places.", places)
		case len(whole) > digits-places:
			f.fail(c.Name, "Ensure that there are no more than %d digits before the decimal point.", digits-places)
		case n < least:
			f.fail(c.Name, "Ensure this value is greater than or equal to %g.", least)
		default:
			f.set(c.Name, world.Decimal(n))
		}
	}
}

var (
	// readMeasure is for a length or a weight.
	readMeasure = decimalReader(8, 2, math.Inf(-1))
	// readUnits is for the height of a device type.
	readUnits = decimalReader(4, 1, 0)
)

// decimalFieldFilter compares in millionths, the finest that NetBox stores.
func decimalFieldFilter(field *column) filter {
	millionths := func(n float64) int { return int(math.Round(n * 1e6)) }
	return func(c condition) (func(object) bool, string) {
		if c.lookup != "empty" {
			c.values = c.given()
			for i, text := range c.values {
				n, ok := parseDecimal(text)
				if !ok {
					return nil, "Enter a number."
				}
				c.values[i] = strconv.Itoa(millionths(n))
			}
		}
		return nullableFilter(
			func(o object) int { return millionths(c.value(o, field).Float()) },
			func(o object) bool { return c.value(o, field) == world.Null },
		)(c)
	}
}
