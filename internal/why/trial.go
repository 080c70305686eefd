package why

import (
	"errors"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/guard/cue"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall"
	"rlhf/internal/why/trace"
	"rlhf/internal/words"
)

// TryPrompt says what some words would do in a session that has been told nothing.
func (e Explainer) TryPrompt(text string) (Explanation, error) {
	said := english.Read(text)
	m := trace.Moment{Kind: trace.Prompt, Text: trace.Excerpt(text)}
	if said.Typed == "" {
		x := e.explain(m, true)
		x.Findings[0].say("nothing", "It reads as a program's notice, and only a person's words count.")
		return x, nil
	}
	hits, misses, searchErr := e.Recaller.Volunteer(recall.Query{Text: said.Typed, Message: said, Limit: recall.PerPrompt})
	m.Search(said.Typed, hits, misses)
	var offered []lesson.Lesson
	for _, hit := range hits {
		offered = append(offered, hit.Lesson)
	}
	_, included := recall.Notes(offered, recall.Budget{Chars: e.Config.PromptBudget})
	m.Fit(offered, included)
	lifted, liftErr := e.Enforcer.Lifted(said)
	for _, l := range lifted {
		m.Add(trace.Lifted, l.ID, "")
	}
	requested, requestErr := e.Enforcer.Requested(said)
	for _, l := range requested {
		m.Add(trace.Requested, l.ID, "")
	}
	verdict, drafts := e.Capturer.Detect(said, lesson.Turn{}, nil)
	if len(drafts) == 0 && verdict.Signal == lesson.Negative {
		m.Add(trace.NoRule, "", "")
	}
	var rules []Finding
	for _, draft := range drafts {
		rules = append(rules, Finding{What: trace.Learned, Label: "would be learned", Text: draft.Text, Reason: "The words state a rule that makes sense by itself."})
	}
	terms := words.Terms(said.Typed)
	silent, silentErr := e.silentAmong(func(l lesson.Lesson) bool { return sharesSubject(terms, l) })
	var closestErr error
	if len(m.Steps)+len(rules) == 0 {
		var closest []Finding
		closest, closestErr = e.closest(said)
		silent = append(closest, silent...)
	}
	x := e.tried(m, "-- "+quoted(text), rules, silent)
	x.Findings = append(x.Findings, e.asFile(text)...)
	return x, errors.Join(searchErr, liftErr, requestErr, silentErr, closestErr)
}

// sharesSubject stands in for a search among the lessons that the index leaves out.
func sharesSubject(terms []string, l lesson.Lesson) bool {
	shared := slices.DeleteFunc(words.Terms(l.Wording()), func(term string) bool { return !slices.Contains(terms, term) })
	slices.Sort(shared)
	return len(terms) > 0 && len(slices.Compact(shared)) >= min(2, len(terms))
}

// Trial is a tool call to try.
type Trial struct {
	Call tool.Call
	// Error is what it prints as it fails.
	Error string
	// Protected says how it would change rlhf itself, if it would.
	Protected string
}

func (t Trial) flags() string {
	var flags []string
	add := func(name, value string) {
		if value != "" {
			flags = append(flags, "--"+name+" "+quoted(value))
		}
	}
	add("command", t.Call.Command)
	add("error", t.Error)
	for _, f := range t.Call.Files {
		add(map[lesson.Access]string{lesson.Read: "read", lesson.Modify: "edit", lesson.Delete: "delete"}[f.Access], f.Path)
	}
	return strings.Join(flags, " ")
}

// quoted makes one word for a shell.
func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// TryCall says what a call would run into, and bring. It runs nothing.
func (e Explainer) TryCall(t Trial) (Explanation, error) {
	m := trace.Moment{Kind: trace.Call, Text: trace.Excerpt(trace.Describe(t.Call, e.Memory.Project.Worktree))}
	judgement, judgeErr := e.Enforcer.Judge(t.Call, func(lesson.Need) bool { return false }, true)
	for _, trip := range judgement.Trips {
		m.Trip(trip)
	}
	if t.Protected != "" {
		m.Add(trace.Protected, "", t.Protected)
	}
	if judgement.Action.Unparsed() != nil {
		m.Add(trace.Unparsed, "", "")
	}
	stopped := slices.ContainsFunc(m.Steps, func(s trace.Step) bool { return s.What == trace.Denied })
	ran := e.ran(t)
	cued, _, cueErr := e.Recaller.Cued(ran, ran.Keys(), func(string) bool { return false })
	var offered []lesson.Lesson
	// Cues come after a call has run.
	for i := 0; i < len(cued) && !stopped; i++ {
		if m.Offer(cued[i].By.Occasion(), cued[i].Lesson); i >= recall.PerCall {
			m.Settle(cued[i].ID, trace.Outnumbered)
			continue
		}
		told, _ := recall.Opening(cued[i].Lesson, e.Config.ToolBudget)
		offered = append(offered, told)
	}
	_, included := recall.Notes(offered, recall.Budget{Chars: e.Config.ToolBudget})
	m.Fit(offered, included)
	silent, silentErr := e.silentAmong(func(l lesson.Lesson) bool { _, met := ran.Match(l); return met })
	markErr := e.noteMarked(&m, ran)
	outside, outsideErr := e.outsideFolders(ran)
	return e.tried(m, t.flags(), nil, append(outside, silent...)), errors.Join(judgeErr, cueErr, silentErr, markErr, outsideErr)
}

func (e Explainer) ran(t Trial) *cue.Call {
	return cue.NewCall(e.Enforcer.Analyse(t.Call), t.Error, t.Error != "")
}

// noteMarked adds the lessons that the call would bring, but for their marks.
func (e Explainer) noteMarked(m *trace.Moment, ran *cue.Call) error {
	entries, err := e.Memory.List(memory.Filter{})
	for _, entry := range entries {
		if len(entry.Marks) == 0 {
			continue
		}
		_, comes := ran.Match(entry.Lesson)
		entry.Marks = nil
		if by, met := ran.Match(entry.Lesson); met && !comes {
			m.Steps = append(m.Steps, trace.Step{What: trace.MarkedHere, Lesson: entry.ID, Occasion: by.Occasion()})
		}
	}
	return err
}

// silentAmong explains the first few related lessons that are not in use here.
func (e Explainer) silentAmong(related func(lesson.Lesson) bool) (findings []Finding, _ error) {
	const most = 3
	entries, err := e.Memory.List(memory.Filter{All: true})
	for _, entry := range entries {
		livesOn := slices.Contains([]lesson.Status{lesson.Merged, lesson.Approved, lesson.Promoted}, entry.Status)
		if f, silent := standing(entry); silent && !livesOn && len(findings) < most && related(entry.Lesson) {
			f.Text = entry.Text
			findings = append(findings, f)
		}
	}
	return findings, err
}

// tried explains a trial, which some arguments of the command repeat.
func (e Explainer) tried(m trace.Moment, arguments string, before, after []Finding) Explanation {
	x := e.explain(m, true)
	for i, f := range x.Findings {
		if f.What == trace.Recalled {
			x.Findings[i].Changes = []Change{f.run("keep it away from this", "why --unhelpful")}
			x.Findings[i].Changes[0].Command += " " + arguments
		}
	}
	if len(m.Steps) == 0 && len(before)+len(after) > 0 {
		x.Findings = nil
	}
	x.Findings = slices.Concat(before, x.Findings, after)
	return x
}
