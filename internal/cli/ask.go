package cli

import (
	"bufio"
	"fmt"
	"strings"
)

// canAsk reports whether a person is there to answer a question.
func (a *runner) canAsk() bool { return !a.json && isTerminal(a.In) && isTerminal(a.Err) }

// ask puts a yes-or-no question. Enter gives the default; answered is false,
// and so is yes, if the input ends first.
func (a *runner) ask(question string, byDefault bool) (yes, answered bool) {
	choices := "y/N"
	if byDefault {
		choices = "Y/n"
	}
	for {
		line, more := a.prompt(fmt.Sprintf("%s [%s] ", question, choices))
		if !more {
			a.say("")
			return false, false
		}
		switch strings.ToLower(line) {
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

// prompt reads one line. All questions share one reader, which may hold an
// answer that was typed ahead.
func (a *runner) prompt(question string) (answer string, more bool) {
	if a.answers == nil {
		a.answers = bufio.NewReader(a.In)
	}
	fmt.Fprint(a.Err, question)
	line, err := a.answers.ReadString('\n')
	return strings.TrimSpace(line), err == nil || line != ""
}
