package hook

import (
	"slices"

	"rlhf/internal/guard"
	"rlhf/internal/guard/cue"
	"rlhf/internal/host"
	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/lesson"
	"rlhf/internal/recall"
	"rlhf/internal/store"
	"rlhf/internal/why/trace"
)

const (
	// From one prompt to the next, one cue brings this many at most.
	perBroadCue    = 6
	perSpecificCue = 12
)

// subagent names the context that the event's reply goes to, unless that is the session's own.
func (c *call) subagent() string {
	if slices.Contains([]host.Kind{host.PreTool, host.PostTool, host.SubagentStart}, c.event.Kind) {
		return c.event.AgentID
	}
	return ""
}

// recallFor gives the agent the lessons that a tool call cues.
func (c *call) recallFor(action *guard.Analysis) {
	if c.event.DropsContext || c.memory.Config.ToolBudget == 0 || c.memory.ActiveLessons() == 0 {
		return
	}
	ran, journals := cue.NewCall(action, c.event.Output, c.event.Failed), c.journalSize()
	keys := slices.DeleteFunc(ran.Keys(), func(key cue.Key) bool { return c.session.Quiet(key, journals) })
	cued, spent, err := c.memory.Recaller.Cued(ran, keys, c.knows)
	c.failed(err)
	// What an index lacks while it catches up must still get its chance.
	if c.failures == nil {
		c.session.Spend(journals, spent)
	}
	if len(cued) > 0 {
		c.failed(c.session.InTurn(func() { c.injectCued(cued) }))
	}
}

// ahead marks a call that has brought its lessons before it ran.
const ahead = "ahead-"

// recallAhead serves a call that no event may follow, such as a read under the
// hooks of an earlier init. The host hands the notes over with the call's result.
func (c *call) recallAhead(action *guard.Analysis) {
	if !c.event.Unreported && !c.event.AnswerUnseen || c.reply.Decision != "" || !c.memory.Remembers() {
		return
	}
	if c.recallFor(action); c.reply.Context != "" && c.event.CallID != "" {
		c.session.Give(ahead + c.event.CallID)
	}
}

func (c *call) journalSize() (total int64) {
	for _, holder := range c.memory.Stores() {
		size, err := holder.Size(store.Journal)
		c.failed(err)
		total += size
	}
	return total
}

// These mark a version that a tool call need not give, though the context has no note with all of it.
const (
	begun       = "begun-"
	inRulesFile = "read-"
)

func (c *call) knows(version string) bool {
	return c.session.Holds(version) || c.session.Holds(begun+version) || c.session.Holds(inRulesFile+version)
}

func (c *call) injectCued(cued []recall.Cued) {
	var offered []lesson.Lesson
	by, marks := map[string]cue.Match{}, map[string]string{}
	loaded, counts := rulesfile.LoadedBy(c.agent.Setup(), c.memory.Project.Worktree), map[cue.Key]int{}
	for _, each := range cued {
		l, key := each.Lesson, each.By.Key
		c.moment.Offer(each.By.Occasion(), l)
		switch {
		case c.knows(l.Version()):
			c.moment.Settle(l.ID, trace.AlreadyGiven)
		case loaded.Holds(l) || l.Written != nil && slices.Contains(l.Written.ReadBy, c.agent.Name()):
			c.session.Give(inRulesFile + l.Version())
			c.moment.Settle(l.ID, trace.InRulesFile)
		case len(offered) < recall.PerCall && c.session.Brought(key)+counts[key] < share(each.By):
			told, cut := recall.Opening(l, c.memory.Config.ToolBudget)
			if marks[l.ID] = l.Version(); cut {
				marks[l.ID] = begun + l.Version()
			}
			offered, by[l.ID] = append(offered, told), each.By
			counts[key]++
		default:
			c.moment.Settle(l.ID, trace.Outnumbered)
		}
	}
	var kinds []string
	for _, l := range c.inject(offered, c.memory.Config.ToolBudget) {
		m := by[l.ID]
		c.session.Give(marks[l.ID])
		c.session.Bring(m.Key, c.session.Brought(m.Key)+1 >= share(m))
		kinds = append(kinds, string(m.Kind))
	}
	if len(kinds) > 0 {
		c.memory.Activity.NoteCues(kinds)
	}
}

func share(m cue.Match) int {
	if m.Kind.Broad() {
		return perBroadCue
	}
	return perSpecificCue
}

func versions(lessons []lesson.Lesson) []string {
	all := make([]string, len(lessons))
	for i, l := range lessons {
		all[i] = l.Version()
	}
	return all
}
