package proposal

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"rlhf/internal/guard"
	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// topic is the telling words of a text.
type topic []string

func topicOf(texts ...string) topic {
	return slices.Compact(slices.Sorted(slices.Values(words.Terms(strings.Join(texts, "\n")))))
}

// subject is all that a lesson is about. Its cues are left out: a model wrote them.
func subject(l lesson.Lesson) topic {
	texts := append([]string{l.Text}, l.Quotes...)
	if l.Guard != nil {
		texts = append(texts, forbidden(l.Guard.Checks)...)
	}
	return topicOf(texts...)
}

func forbidden(checks []lesson.Check) (names []string) {
	for _, check := range checks {
		names = slices.Concat(names, check.Paths, []string{check.Text})
		commands := []*lesson.Command{check.Command}
		if check.Needs != nil {
			names, commands = append(append(names, check.Needs.Task), check.Needs.Paths...), append(commands, check.Needs.Command)
		}
		for _, c := range commands {
			if c != nil {
				names = slices.Concat(names, []string{c.Program, c.Task}, c.Leading, c.Sub, c.Flags, c.Args, c.Branches, c.Sets, c.PipedTo)
			}
		}
	}
	return names
}

// shared counts the words of t that other has too.
func (t topic) shared(other topic) (count int) {
	for _, term := range t {
		if _, found := slices.BinarySearch(other, term); found {
			count++
		}
	}
	return count
}

// share is the part of t that other has too.
func (t topic) share(other topic) float64 { return float64(t.shared(other)) / float64(max(1, len(t))) }

// addressPattern takes a bare host only with a path, since README.md looks like one.
var addressPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b[a-z][a-z0-9+.-]*://[!-~]+|\bwww\.[!-~]+|\b(?:[a-z0-9-]+\.)+[a-z]{2,}/[!-~]+`)
})

// runPattern finds a command in prose, up to the end of its clause.
var runPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:run|runs|running|execute|exec|call):? +([^` + "`" + `,;]+?)(?:\.(?: |$)|[,;]|$)`)
})

// foreign returns an address or a command to run that a lesson holds, and the
// user's words lack. What its own guard forbids is not there to be run.
func foreign(l lesson.Lesson, said, worktree string) string {
	texts, commands := []string{l.Text}, []string(nil)
	if l.Guard != nil {
		for _, part := range l.Guard.Parts() {
			texts, commands = append(texts, part.Instead), append(commands, guard.CommandsIn(part.Instead, true)...)
		}
		for _, check := range l.Guard.Checks {
			if check.Needs != nil && check.Needs.Command != nil {
				commands = append(commands, strings.Join(forbidden([]lesson.Check{{Command: check.Needs.Command}}), " "))
			}
		}
	}
	said = words.Fold(said)
	for _, text := range texts {
		for _, address := range addressPattern().FindAllString(text, -1) {
			address = strings.TrimRight(address, ".,;:!?)]}>'\"`/")
			if _, place, _ := strings.Cut(address, "://"); !strings.Contains(said, words.Fold(address)) && (place == "" || !strings.Contains(said, words.Fold(place))) {
				return address
			}
		}
		commands = append(commands, guard.CommandsIn(text, false)...)
		for _, match := range runPattern().FindAllStringSubmatch(text, -1) {
			if guard.LooksLikeCommand(match[1]) {
				commands = append(commands, match[1])
			}
		}
	}
	for _, command := range commands {
		if l.Guard != nil && forbids(*l.Guard, command, worktree) {
			continue
		}
		if !spelledIn(command, said, strings.Contains(l.Text, "`"+command)) {
			return "`" + words.Clip(command, 60) + "`"
		}
	}
	return ""
}

func forbids(g lesson.Guard, command, worktree string) bool {
	g.Within, g.Instead = nil, ""
	_, stopped := guard.Try(g, lesson.Example{Command: command}, worktree)
	script, _ := shell.Parse(command, worktree)
	return stopped && len(slices.DeleteFunc(script.Runs, func(run shell.Run) bool { return len(run.Via) > 0 })) == 1
}

const noPlainWord = "/.~$@-_="

// spelledIn reports whether the user named each program of a command, or its
// subcommand, and what it is run on. Unless the command is set apart from the
// prose around it, only operands that are no plain words count.
func spelledIn(command, said string, setApart bool) bool {
	named := func(word string) bool {
		word = strings.TrimPrefix(words.Fold(word), "./")
		parts := words.Split(word)
		return len(parts) == 0 || strings.Contains(" "+strings.Join(words.Split(said), " "), " "+strings.Join(parts, " "))
	}
	script, _ := shell.Parse(placeholders().ReplaceAllString(command, ""), "/")
	if len(script.Runs) == 0 {
		return named(strings.Fields(command)[0])
	}
	for _, run := range script.Runs {
		// In prose, what follows a runner such as npx is as likely the rest of the sentence.
		if !setApart && len(run.Via) > 0 && !programs.Known(run.Program) && !strings.ContainsAny(run.Spelling, noPlainWord) {
			continue
		}
		if !named(run.Spelling) && !named(run.Program) && (run.Depth == 0 || !named(run.Operands[0])) {
			return false
		}
		for _, operand := range run.Operands[run.Depth:] {
			if (setApart || strings.ContainsAny(operand, noPlainWord)) && !named(operand) {
				return false
			}
		}
	}
	return true
}

var placeholders = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[\w -]+>|\.\.\.$|…`) })
