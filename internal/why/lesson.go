package why

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"rlhf/internal/guard"
	"rlhf/internal/guard/cue"
	"rlhf/internal/host/hosts"
	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/report"
	"rlhf/internal/why/trace"
	"rlhf/internal/words"
)

// Lesson says where a lesson came from, when it comes, what it enforces, and what keeps it silent.
func (e Explainer) Lesson(d report.Detail) (Explanation, error) {
	moments, err := trace.Read(e.Memory.Project, e.Memory.Now())
	x := Explanation{About: "lesson", Subject: d.Text, Lesson: d.ID}
	add := func(what trace.What, label, reason string, changes ...Change) {
		x.Findings = append(x.Findings, Finding{What: what, Label: label, Reason: reason, Changes: changes})
	}
	add("origin", "came from", origin(d), Change{"see its history", "rlhf show " + d.ID})
	f, silent := standing(d.Entry)
	if silent {
		add(f.What, "silent", f.Reason, f.Changes...)
	}
	if readers := e.readers(d.Lesson); len(readers) > 0 && !silent {
		add(trace.InRulesFile, "not repeated", "It is in the rules file of "+words.Listed(readers)+", so hooks do not repeat it there.")
	}
	if !silent {
		if d.Salience < lesson.RecallFrom {
			add("fading", "fading", "It has not been said for a while, and is too faint for the start of a session.", Change{"keep it strong", "rlhf pin " + d.ID})
		}
		for _, when := range occasions(d.Entry) {
			add("cue", "comes", "When "+when+".")
		}
	}
	for i, m := range d.Marks {
		add("unhelpful", "unhelpful", fmt.Sprintf("Marked by the %s on %s, so it does not come when %s.", m.By, day(m.At), markedOccasion(m.Occasion, moments)))
		if last := &x.Findings[len(x.Findings)-1]; i == len(d.Marks)-1 {
			last.Reason += " Each mark also makes it need a closer match with other prompts."
			last.Changes = []Change{{"take this mark back", "rlhf why --undo " + d.ID}}
		}
	}
	add("last_recalled", "last recalled", lastRecall(d, moments))
	reason, change := enforcement(d, silent)
	add("guard", "enforces", reason, change)
	return x, err
}

func origin(d report.Detail) string {
	told := "You said it on " + day(d.FirstSeen)
	switch {
	case d.Written != nil:
		told = "It is a rule of " + d.Written.File
	case d.Source == lesson.FromAgent:
		told = "An agent noted it by itself on " + day(d.FirstSeen)
	case d.Source == lesson.FromTeam:
		told = "Your team shared it"
	case d.Source == lesson.FromImport:
		told = "It was imported, and dates from " + day(d.FirstSeen)
	}
	if len(d.Quotes) > 0 {
		told += ": “" + words.Clip(d.Quotes[0], 200) + "”"
	} else if len(d.Evidences) > 0 && d.Source == lesson.FromUser {
		told += ": “" + words.Clip(d.Evidences[0].Text, 200) + "”"
	}
	told += "."
	if d.Source != lesson.FromAgent && (d.WordedBy == lesson.ByAgent || d.WordedBy == lesson.ByReflection) {
		told += " A model put it in these words."
	}
	if d.Evidence > 1 {
		told += fmt.Sprintf(" It has come up %d times, last on %s.", d.Evidence, day(d.LastSeen))
	}
	if d.Scope == memory.InUser {
		told += " It holds in all your projects."
	}
	return told
}

// standing says why a lesson is not recalled at all, if it is not.
func standing(entry memory.Entry) (f Finding, silent bool) {
	f = Finding{What: trace.What(entry.Status), Lesson: entry.ID}
	const label = "not in use"
	restore := f.run("bring it back", "restore")
	switch entry.Status {
	case lesson.Active:
		f.What = "overridden"
		f.say(label, "Lesson "+entry.OverriddenBy+" says otherwise, and comes first here.", Change{"drop that one", "rlhf forget " + entry.OverriddenBy})
		return f, entry.OverriddenBy != ""
	case lesson.Pending:
		f.say(label, "It waits for your review, since "+entry.Request.Why+".", f.run("approve it", "review keep"))
	case lesson.Archived:
		f.say(label, "It faded, as it was not a standing rule and was not said again.", restore)
	case lesson.Forgotten:
		f.say(label, "It was forgotten or taken back.", restore)
	case lesson.Superseded:
		f.say(label, "Lesson "+entry.Successor+" took its place.", restore)
	case lesson.Merged, lesson.Approved:
		f.say(label, "It lives on in lesson "+entry.Successor+".", Change{"see that one", "rlhf why " + entry.Successor})
	case lesson.ForSession:
		f.say(label, "It holds only in the session in which you said it, where the agent has your own words.", Change{"make it last", `rlhf learn "TEXT"`})
	case lesson.Waiting:
		f.say(label, "Others offer it, and it does nothing until you accept it.", f.run("accept it", "team accept"))
	case lesson.Withdrawn:
		f.say(label, "Those who shared it have withdrawn it.")
	case lesson.Promoted:
		f.say(label, "It has moved to your lessons for every project.", Change{"see those", "rlhf list"})
	default:
		f.say(label, "Another lesson says it already.", f.run("see its history", "show"))
	}
	return f, true
}

// readers names the agents that read a lesson by themselves.
func (e Explainer) readers(l lesson.Lesson) (names []string) {
	if l.Written != nil {
		return l.Written.ReadBy
	}
	for _, agent := range hosts.All() {
		if rulesfile.LoadedBy(agent.Setup(), e.Memory.Project.Worktree).Holds(l) {
			names = append(names, agent.Name())
		}
	}
	return names
}

// occasions lists when a lesson comes, each to complete "when …".
func occasions(entry memory.Entry) (all []string) {
	if entry.Salience >= lesson.RecallFrom && !entry.MarkedFor(lesson.Occasion{Kind: lesson.OnStart}) {
		all = append(all, "a session starts and there is room")
	}
	prompt := "a prompt is close to it"
	if requests := cmp.Or(entry.Cues, &lesson.Cues{}).Requests; len(requests) > 0 {
		prompt += ", or like “" + strings.Join(requests, "”, “") + "”"
	}
	all = append(all, prompt)
	seen := map[string]bool{}
	for _, m := range cue.Of(entry.Lesson) {
		// A folder may be both named and given.
		when := strings.TrimSuffix(occasionOf(m.Occasion()), "/")
		if !seen[when] && !entry.MarkedFor(m.Occasion()) {
			all = append(all, when)
		}
		seen[when] = true
	}
	return all
}

// markedOccasion finds a request's words in the trace, for as long as that has them.
func markedOccasion(o lesson.Occasion, moments []trace.Moment) string {
	for _, m := range moments {
		for _, step := range m.Steps {
			if o.Kind == lesson.OnRequest && step.Occasion == o && m.Text != "" {
				return "you say “" + m.Text + "”"
			}
		}
	}
	return occasionOf(o)
}

func lastRecall(d report.Detail, moments []trace.Moment) string {
	if d.Recalled.Count == 0 {
		return "Never, in this project."
	}
	told := "On " + day(d.Recalled.Last)
	if m, steps := lastRecalled(moments, d.ID); len(steps) > 0 && m.Kind == trace.Start {
		told += ", at the start of a session"
	} else if m.Text != "" {
		told += ", for the " + string(m.Kind) + " “" + m.Text + "”"
	}
	return told + ". It has come in " + words.Counted(d.Recalled.Count, "session") + "."
}

func enforcement(d report.Detail, silent bool) (string, Change) {
	g := d.Guard
	if g == nil {
		return "Nothing: it has no guard, and is advice only.", Change{"give it one", "rlhf guard add --lesson " + d.ID + " --command 'COMMAND'"}
	}
	rule, on := guard.Describe(*g), Change{"turn the guard on", "rlhf guard enable " + d.ID}
	switch {
	case silent && d.Status != lesson.ForSession:
		return "Nothing, while it is not in use. Its guard: " + rule + ".", Change{"see the guard", "rlhf guard show " + d.ID}
	case g.State == lesson.GuardProposed:
		return "Nothing yet: its guard is only proposed (" + rule + ").", on
	case g.State != lesson.GuardOn:
		return "Nothing: its guard is off (" + rule + ").", on
	}
	how := map[lesson.GuardMode]string{lesson.Ask: "asks you first", lesson.Remind: "reminds the agent once"}[g.Mode]
	return fmt.Sprintf("Its guard %s: %s. It has blocked %s.", cmp.Or(how, "stops the agent"), rule, words.Counted(d.Blocked.Count, "call")),
		Change{"turn the guard off", "rlhf guard disable " + d.ID}
}

func day(at time.Time) string {
	if at.IsZero() {
		return "an unknown day"
	}
	return at.Local().Format(time.DateOnly)
}
