package inject

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestNumbersAreFoundAsTheirGrammarSays(t *testing.T) {
	token := regexp.MustCompile(`\\[nrt]|\w+(?:[-.]\w+|/\d+(?:/\d+)+)*(?:/\d+)?`)
	pieces := []string{"1", "20", "0", "ge", "n", "-", ".", "/", "/", " ", `\`, "é", "_"}
	random, numbers := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		var text string
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		var want []int
		for _, word := range token.FindAllString(text, -1) {
			if collection, id, cut := strings.Cut(word, "/"); cut && !strings.ContainsAny(collection, "0123456789") {
				word = id
			}
			if n, err := strconv.Atoi(word); err == nil && strconv.Itoa(n) == word {
				want = append(want, n)
			}
		}
		if got := NumbersIn(text); !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
		numbers += len(want)
	}
	if numbers < 500 {
		t.Errorf("the texts held only %d numbers", numbers)
	}
}
