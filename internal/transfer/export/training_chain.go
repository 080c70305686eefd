package export

import (
	"slices"

	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// These bound the memory that an export of any size takes.
const (
	openSessions = 1000
	maxRejected  = 8
)

type judgedAnswer struct {
	text     string
	accepted bool
}

// taskChain follows a session from a request through its corrections. Only
// feedback is logged, so the proof that no other task came between two records
// is that the second answers the words of the first, or the same request.
type taskChain struct {
	// task is the original request, or empty if that is not known.
	task string
	// request is the key of the prompt that was last answered, and correction
	// that of the latest feedback, if it asked for the task to be done again.
	request, correction string
	erased              bool

	judged   judgedAnswer
	rejected []string
}

// follow moves on to the task that some feedback is about.
func (c *taskChain) follow(feedback lesson.Feedback) {
	request := promptKey(feedback.Turn.Request)
	if request == "" || request != c.request && request != c.correction {
		known := !c.erased && standsAlone(feedback.Turn.Request)
		if *c = (taskChain{}); known {
			c.task = feedback.Turn.Request
		}
	}
	c.request, c.correction = request, ""
	// A complaint that opens a session corrects nothing, and may be the task.
	if feedback.Signal == lesson.Negative && request != "" && !movesOn(feedback.Text) {
		c.correction = promptKey(feedback.Text)
	}
}

func (c *taskChain) reject(answer string) {
	if !slices.Contains(c.rejected, answer) {
		c.rejected = append(c.rejected[max(0, len(c.rejected)-maxRejected+1):], answer)
	}
}

// accept returns the corrected answers that this one puts right.
func (c *taskChain) accept(answer string) []string {
	rejected := slices.DeleteFunc(c.rejected, func(worse string) bool { return worse == answer })
	c.rejected = nil
	return rejected
}

// promptKey is the same for a prompt as feedback and as a request, which are
// cleaned differently and cut at different lengths.
func promptKey(prompt string) string {
	const keyChars = 1000
	return words.Clip(words.OneLine(english.Typed(prompt)), keyChars)
}

type hostSession struct{ host, id string }

// taskChains keeps the chains of at least the openSessions latest sessions.
type taskChains struct{ recent, older map[hostSession]*taskChain }

func (t *taskChains) of(feedback lesson.Feedback) *taskChain {
	if feedback.Session == "" {
		return &taskChain{}
	}
	key := hostSession{feedback.Host, feedback.Session}
	if chain := t.recent[key]; chain != nil {
		return chain
	}
	chain := t.older[key]
	if chain == nil {
		chain = &taskChain{}
	}
	if t.recent == nil || len(t.recent) == openSessions {
		t.older, t.recent = t.recent, map[hostSession]*taskChain{}
	}
	t.recent[key] = chain
	return chain
}
