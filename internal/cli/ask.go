package cli

import (
	"bufio"
	"fmt"
	"strings"
)

// canAsk reports whether a person is there to answer a question.
func (a *runner) canAsk() bool { return !a.json && isTerminal(a.In) && isTerminal(a.Err) }

// ask puts a yes-or-no question. Enter gives the default; answered is false,
// and so is yes, if the input ends first. All questions share one reader, which
// may hold an answer that was typed ahead.
func (a *runner) ask(question string, byDefault bool) (yes, answered bool) {
	if a.answers == nil {
		a.answers = bufio.NewReader(a.In)
	}
	choices := "y/N"
	if byDefault {
		choices = "Y/n"
	}
	for {
		fmt.Fprintf(a.Err, "%s [%s] ", question, choices)
		line, err := a.answers.ReadString('\n')
		if err != nil {
			a.say("")
			return false, false
		}
		switch strings.ToLower(strings.TrimSpace(line)) {
		case "":
			return byDefault, true
		case "y", "yes":
			return true, true
		case "n", "no":
			return false, true
		}
		question = "Yes or no?"
	}
}
