package rest

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Numbers reads a number or a list of them, also in the wrong shapes that models
// give them: "20,30", "[20, 30]" and [{"id":20}].
func Numbers(value gjson.Result) (numbers []int) {
	for _, item := range value.Array() {
		if item.IsObject() {
			item = item.Get("id")
		}
		if item.Type == gjson.Number {
			numbers = append(numbers, int(item.Int()))
		} else {
			numbers = append(numbers, ParseNumbers(item.Str)...)
		}
	}
	return numbers
}

// ParseNumbers reads "20" or "20,30", and returns nil for any other text.
func ParseNumbers(text string) (numbers []int) {
	for part := range strings.SplitSeq(strings.Trim(text, "[] "), ",") {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}
