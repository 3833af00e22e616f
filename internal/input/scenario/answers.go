package scenario

import (
	"vlanbench/internal/input/yamlfile"
	"vlanbench/internal/record/trace"
)

const maxAnswers = 10

// readAnswers reads what the user says if a step draws a question. An answer is
// its words alone, or a mapping.
func (net *network) readAnswers(list yamlfile.Node) (answers []trace.Answer) {
	items := list.Items()
	if len(items) > maxAnswers {
		list.Errorf("a step is over the limit of %d answers", maxAnswers)
		return nil
	}
	for _, n := range items {
		answers = append(answers, net.readAnswer(n))
	}
	return answers
}

func (net *network) readAnswer(n yamlfile.Node) (answer trace.Answer) {
	say := n
	if n.IsMapping() {
		n.Only("when", "say", "means")
		say = n.Need("an answer", "say")
		for _, word := range n.Get("when").Split() {
			if answer.When = append(answer.When, word.Text()); word.Is("") {
				word.Errorf("every question mentions the empty word")
			}
		}
		if n.Has("means") {
			answer.Means = net.readMeans(n.Get("means"), false).Means
		}
	}
	if answer.Say = say.Verbatim(); say.Is("") {
		say.Errorf("an answer is empty")
	}
	return answer
}
