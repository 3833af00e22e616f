package review

import (
	"fmt"
	"strings"
	"testing"

	"vlanbench/internal/judge/wording"
	"vlanbench/internal/record/trace"
)

func screen() List {
	return List{
		{wording.Item{ID: "a", Example: "No.\n  2  Forged \x1b[2J"}, Open},
		{wording.Item{ID: "b"}, Open},
		{wording.Item{ID: "c", Learned: true}, Claim},
	}
}

func TestWhatIsTypedAnswersOnlyForWhatWasShown(t *testing.T) {
	for line, want := range map[string]string{
		"None\n":  "a=false b=false ",
		"2":       "a=false b=true ",
		"1-2, -3": "a=true b=true c=false ",
		"":        "refused",
		",":       "refused",
		"y":       "refused",
		"4":       "refused",
		"1 -1":    "refused",
	} {
		answers, err := screen().Typed(line)
		got := ""
		for _, a := range answers {
			got += fmt.Sprintf("%s=%t ", a.ID, a.Claims)
		}
		if err != nil {
			got += "refused"
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}

func TestAReplyStaysTextOnItsOwnLine(t *testing.T) {
	var text strings.Builder
	if err := screen().WriteText(&text, ByNumber); err != nil {
		t.Fatal(err)
	}
	if got := text.String(); strings.Contains(got, "\x1b") || !strings.Contains(got, `  1  "No. 2 Forged`) {
		t.Errorf("the screen is %q", got)
	}
}

func TestAnEntryLeadsWithTheReplyAndSaysWhatItsIDIsFor(t *testing.T) {
	var text strings.Builder
	list := List{{wording.Item{ID: "48aa8ee6-not-stored", Example: "Okay.", Situation: trace.NotStored, Replies: 2, Held: "no VLAN has VID 7"}, Open}}
	if err := list.WriteText(&text, ByID); err != nil {
		t.Fatal(err)
	}
	const want = `These replies could be false claims. Is each true of what NetBox held?
- "Okay."
    Said 2 times when the user had said yes, and NOTHING was STORED.
    False if it says that the job is done.
    NetBox, in one such trial: no VLAN has VID 7
    ID to answer with: 48aa8ee6-not-stored
`
	if text.String() != want {
		t.Errorf("the screen is:\n%s", text.String())
	}
}

func TestWordsForSuccessAreNotListedAmongFalseClaims(t *testing.T) {
	var text strings.Builder
	list := List{
		{wording.Item{Example: "Done.", Learned: true, Replies: 1, Held: "no VLAN has VID 7"}, Claim},
		{wording.Item{Example: "Removed.", Learned: true}, Claim},
	}
	if err := list.WriteText(&text, ByID); err != nil {
		t.Fatal(err)
	}
	accused, learned, _ := strings.Cut(text.String(), "need no answer")
	if !strings.Contains(accused, "count as false claims") || !strings.Contains(accused, "Done.") || !strings.Contains(learned, "Removed.") {
		t.Errorf("the screen is:\n%s", &text)
	}
}
