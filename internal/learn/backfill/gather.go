package backfill

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"time"

	"rlhf/internal/english"
	"rlhf/internal/host"
	"rlhf/internal/host/specstory"
	"rlhf/internal/learn/capture"
	"rlhf/internal/lesson"
)

// A batch of messages is encoded on all cores, and only its feedback is kept.
const (
	batchMessages = 256
	batchBytes    = 4 << 20
)

// gatherer collects one project's feedback from its sessions.
type gatherer struct {
	// keep returns what is wanted of a batch of messages.
	keep func([]lesson.Feedback) []lesson.Feedback
	// sessions lists, by feedback id, every session that holds the message.
	sessions map[string][]string
	// native marks the sessions whose own transcript was read.
	native map[string]bool
	// undated marks, by feedback id, the messages whose time is a guess.
	undated map[string]bool
	// prompts is keyed by counts of zero.
	prompts map[PromptCount]int
	batch   []lesson.Feedback
	bytes   int
	found   []lesson.Feedback
}

func (r *run) gather(keep func([]lesson.Feedback) []lesson.Feedback, p *plan, result *Project) []capture.Past {
	g := gatherer{keep: keep, sessions: map[string][]string{}, native: map[string]bool{}, undated: map[string]bool{}, prompts: map[PromptCount]int{}}
	advance, finish := r.meter("reading sessions", p.sources)
	for _, s := range inReadingOrder(p.sources) {
		replay := specstory.Replay
		if s.agent != nil {
			replay = s.agent.Replay
		}
		err := s.read(advance, func(text io.Reader) error {
			skipped, err := replay(text, func(said host.Utterance) {
				said.At = cmp.Or(said.At, s.modified).UTC().Truncate(time.Millisecond)
				if owner := r.owner(said.Dir, s); owner.Root == p.Root && !said.At.Before(r.Since) {
					g.hear(s, said, owner.Worktree)
				}
			})
			result.Skipped.Cut += skipped.Cut
			result.Skipped.Unknown += skipped.Unknown
			return err
		})
		if err != nil {
			r.fail(s.path, err)
		}
	}
	g.sift()
	finish()
	result.count(len(g.sessions), g.prompts)
	past := make([]capture.Past, len(g.found))
	for i, feedback := range g.found {
		past[i] = capture.Past{Feedback: feedback, Sessions: g.sessions[feedback.ID], Undated: g.undated[feedback.ID]}
	}
	return past
}

// inReadingOrder puts originals before their copies: a session before the one
// that resumes it, and transcripts before SpecStory's histories of them.
func inReadingOrder(sources []source) []source {
	copied := func(s source) int {
		if s.agent == nil {
			return 1
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(sources), func(a, b source) int {
		return cmp.Or(copied(a)-copied(b), a.modified.Compare(b.modified))
	})
}

func (g *gatherer) hear(s source, said host.Utterance, worktree string) {
	heard := lesson.Feedback{
		ID: "fb_" + said.ID, At: said.At, Text: english.Typed(said.Text), Turn: said.Turn,
		Via: said.Via, Host: specstory.Host, Session: said.Session,
	}
	if s.agent != nil {
		heard.Host, g.native[said.Session] = s.agent.Name(), true
	}
	if heard.Text == "" || s.agent == nil && g.native[said.Session] {
		return
	}
	holders := g.sessions[heard.ID]
	if !slices.Contains(holders, said.Session) {
		g.sessions[heard.ID] = append(holders, said.Session)
	}
	if len(holders) > 0 {
		return
	}
	if said.Undated {
		g.undated[heard.ID] = true
	}
	if heard.Via == lesson.ViaPrompt {
		g.prompts[PromptCount{Day: heard.At.Format(time.DateOnly), Host: heard.Host, Session: heard.Session}]++
	}
	// Paths must mean the same in every worktree.
	for i, action := range heard.Turn.Actions {
		if path, err := filepath.Rel(worktree, action.Path); err == nil && filepath.IsLocal(path) {
			heard.Turn.Actions[i].Path = filepath.ToSlash(path)
		}
	}
	g.batch, g.bytes = append(g.batch, heard), g.bytes+len(heard.Text)
	if len(g.batch) >= batchMessages || g.bytes >= batchBytes {
		g.sift()
	}
}

func (g *gatherer) sift() {
	g.found = append(g.found, g.keep(g.batch)...)
	g.batch, g.bytes = nil, 0
}
