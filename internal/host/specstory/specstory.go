// Package specstory reads the Markdown histories that SpecStory saves.
package specstory

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"time"

	"rlhf/internal/host"
	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// Folder is where a project keeps its histories.
const Folder = ".specstory/history"

// Replay visits the user's messages, oldest first. One without a date of its
// own takes the last date before it, if there is any.
func Replay(history io.Reader, visit func(host.Utterance)) (skipped host.Skipped, _ error) {
	r := reader{visit: visit, repeats: map[[sha256.Size]byte]int{}}
	for line, err := range jsonl.Lines(history) {
		if err != nil {
			return skipped, err
		}
		if line.TooLong {
			skipped.Cut++
		}
		for part := range strings.SplitSeq(strings.TrimRight(string(line.Bytes), "\r"), "\r") {
			r.add(strings.TrimRight(part, " \t"))
		}
	}
	r.endSection()
	return skipped, nil
}

type reader struct {
	visit   func(host.Utterance)
	talk    host.Conversation
	session string
	at      time.Time
	// repeats tells apart the same words said twice.
	repeats map[[sha256.Size]byte]int

	speaker speaker
	body    strings.Builder
	// fence opened the code block that the reader is in.
	fence string
	// afterBreak is set when the last line with any text ended a section.
	afterBreak bool
	// inDetails is set within the agent's thoughts and tool output.
	inDetails bool
}

func (r *reader) add(line string) {
	bare := strings.TrimSpace(line)
	if r.speaker == nobody {
		r.readPreamble(bare)
	}
	// A heading inside a code block is a quotation, unless the block was left
	// open, which shows in a section that ends as sections do. Tool output gets
	// no such benefit of the doubt: it may be another history.
	who, at := heading(line)
	if who != nobody && (r.fence == "" || r.afterBreak && !r.inDetails) {
		r.endSection()
		r.speaker, r.at = who, cmp.Or(at, r.at)
		return
	}
	if bare != "" {
		r.afterBreak = bare == "---"
	}
	quoted := r.fence != ""
	r.fence = fenceAfter(r.fence, bare)
	switch {
	case r.speaker == user:
		r.keep(line)
	case r.speaker != agent:
	case quoted || r.fence != "":
	default:
		r.addAgent(bare)
	}
}

func (r *reader) keep(line string) {
	if r.body.Len() < lesson.MaxLineBytes {
		r.body.WriteString(line + "\n")
	}
}

// readPreamble reads "<!-- cursor Session ID (DATE) -->" and "# Title (DATE)".
func (r *reader) readPreamble(line string) {
	comment, isComment := strings.CutPrefix(line, "<!--")
	if _, rest, found := strings.Cut(comment, " Session "); isComment && found {
		r.session, _, _ = strings.Cut(rest, " ")
	}
	if isComment || strings.HasPrefix(line, "#") {
		r.at = cmp.Or(r.at, dateIn(line))
	}
}

func (r *reader) addAgent(line string) {
	if action, found := toolUse(line); found {
		r.talk.Do("", action)
	} else if !r.inDetails && line != "---" && !strings.HasPrefix(line, "<") {
		r.keep(line)
	}
	opened := max(strings.LastIndex(line, "<details"), strings.LastIndex(line, "<tool-use"))
	closed := max(strings.LastIndex(line, "</details>"), strings.LastIndex(line, "</tool-use>"))
	if opened != closed {
		r.inDetails = opened > closed
	}
}

func (r *reader) endSection() {
	text := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(r.body.String()), "---"))
	r.body.Reset()
	r.fence, r.afterBreak, r.inDetails = "", false, false
	switch {
	case r.speaker == agent:
		r.talk.Say(text)
	case strings.HasPrefix(text, "[Request interrupted by user"):
		r.talk.Interrupt()
	case text != "":
		r.emit(text)
	}
}

// emit derives ids from the content, since SpecStory renames and rewrites a
// history as its session goes on.
func (r *reader) emit(text string) {
	if r.session == "" {
		r.session = fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.at.Format(time.DateTime)+text)))
	}
	key := sha256.Sum256([]byte(r.session + "\x00" + text))
	r.repeats[key]++
	r.visit(host.Utterance{
		ID: fmt.Sprintf("%.8x-%d", key, r.repeats[key]), At: r.at, Session: r.session,
		Text: text, Via: lesson.ViaPrompt, Turn: r.talk.Ask(text),
	})
}

// Host stands for the agent in feedback from a history, where a message may
// bear only the time at which its session began.
const Host = "specstory"
