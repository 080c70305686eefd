package retry

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"rlhf/internal/guard/programs"
)

// untailed cuts `2>&1 | tail -20` off a command. Such a pipe hides the status,
// but keeps the end of both streams, where a program gives its verdict.
func untailed(command string) (job string, ok bool) {
	at := strings.LastIndexByte(command, '|')
	filter := strings.Fields(command[at+1:])
	if at < 0 || len(filter) == 0 || filter[0] != "tail" || strings.Trim(strings.Join(filter[1:], ""), "-n0123456789") != "" {
		return command, false
	}
	if job, ok = strings.CutSuffix(strings.TrimSpace(command[:at]), " 2>&1"); !ok {
		return command, false
	}
	return job, true
}

// FailsBehindTail reports whether a command's status is hidden by tail, and its output has an error.
func FailsBehindTail(command, output string) bool {
	if _, tailed := untailed(command); !tailed {
		return false
	}
	var loud strings.Builder
	for line := range strings.Lines(output) {
		if !hasMark(line, "warn") && !reportsSuccess(line) {
			loud.WriteString(line)
		}
	}
	seen, _ := symptomOf(loud.String())
	return seen.Cue != ""
}

var countsNone = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+: +0(,|\s*$|\s*\n)`) })

// reportsSuccess needs a word of success and no sign of an error, since a crash may print neither.
func reportsSuccess(output string) bool {
	// Either "Failures: 0" or "0 failed" counts none.
	output = countsNone().ReplaceAllString(output, " ")
	said := strings.FieldsFunc(strings.ToLower(output), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i := 1; i < len(said); i++ {
		if said[i-1] == "0" {
			said[i] = ""
		}
	}
	return !hasMark(strings.Join(said, " ")+" ", lackMarks+","+errorMarks+",fail,err ,not ok,panic,exception,killed") &&
		slices.ContainsFunc(said, func(word string) bool {
			return programs.Among(word, "ok pass passed passing success successful successfully")
		})
}

// unmasked returns the call as it would be without its tail, and fails if its output leaves the status in doubt.
func (call Finished) unmasked() (Finished, bool) {
	job, tailed := untailed(call.Command)
	if tailed && !call.Failed && FailsBehindTail(call.Command, call.Output) {
		call.Failed, call.ExitCode = true, 1
	}
	call.Command = job
	return call, !tailed || call.Failed || reportsSuccess(call.Output)
}
