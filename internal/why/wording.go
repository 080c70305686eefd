package why

import (
	"cmp"
	"fmt"
	"strings"

	"rlhf/internal/guard/cue"
	"rlhf/internal/lesson"
	"rlhf/internal/why/trace"
)

// word puts a step into plain words, with the lesson as it is now.
func (e Explainer) word(m trace.Moment, step trace.Step, tried bool) Finding {
	l := e.lesson(step.Lesson)
	f := Finding{What: step.What, Lesson: l.ID, Text: l.Text}
	if !f.learning(step) && !f.guarding(step) {
		f.recalling(m, step)
	}
	if step.What == trace.Learned && (l.WordedBy == lesson.ByAgent || l.WordedBy == lesson.ByReflection) {
		f.Reason = "A model worded it from what you said."
	}
	if !tried && step.What == trace.Recalled && l.MarkedFor(step.Occasion) {
		f.Reason, f.Changes = f.Reason+" It has since been marked as unhelpful for this.", []Change{f.run("take the last mark back", "why --undo")}
	}
	if l.Successor != "" {
		if live, moved := e.Memory.LivesOn(l.ID); moved && live.InForce() {
			f.Reason += " It is now in use as lesson " + live.ID + "."
			f.Changes = []Change{{"see that one", "rlhf why " + live.ID}, {"drop it", "rlhf forget " + live.ID}}
			return f
		}
	}
	if l.Status == lesson.Pending && (step.What == trace.Fixed || step.What == trace.Learned) {
		f.Reason, f.Changes = f.Reason+" It waits for your review.", []Change{f.run("approve it", "review keep"), f.run("drop it", "review drop")}
	}
	if tried && step.What.Happened() {
		f.Label = "would be " + f.Label
	}
	if !tried && l.Status != "" && !l.InForce() && l.Status != lesson.Pending && step.What != trace.Retracted {
		f.Reason, f.Changes = f.Reason+" The lesson is no longer in use.", []Change{{"see why", "rlhf why " + l.ID}}
	}
	return f
}

func (f *Finding) say(label, reason string, changes ...Change) {
	f.Label, f.Reason, f.Changes = label, reason, changes
}

func (f *Finding) run(to, command string) Change {
	return Change{to, "rlhf " + command + " " + f.Lesson}
}

// addRequest makes a prompt, of which the trace may have only the start, a sample request.
func (f *Finding) addRequest(prompt string) Change {
	change := f.run("have such prompts bring it, if it applies to them", "edit")
	change.Command += " --cue-request " + quoted(cmp.Or(strings.TrimSuffix(prompt, "…"), "WORDS"))
	return change
}

func (f *Finding) learning(step trace.Step) bool {
	switch step.What {
	case trace.Learned:
		f.say("learned", "Your words state a rule that makes sense by itself.", f.run("undo it", "forget"))
	case trace.Fixed:
		f.say("learned", "A command failed and this variant of it worked, in more than one session.", f.run("undo it", "forget"), f.run("see whether it is in use", "why"))
	case trace.FixNoted:
		f.say("not learned yet", "A command failed and this variant of it worked. That is noted, and becomes a lesson when a second session needs the same fix.",
			Change{"teach it now", `rlhf learn "TEXT"`})
	case trace.Repeated:
		f.say("heard again", "Your words say the same as this lesson, which now counts for more.", f.run("keep them apart", "undo"))
	case trace.Replaced:
		f.say("learned", "It contradicts lesson "+step.Detail+", and your later word wins.", f.run("undo it", "undo"))
	case trace.Retracted:
		f.say("forgotten", "Your words took it back.", f.run("bring it back", "restore"))
	case trace.Paused:
		f.say("guard paused", "Your words may have taken the rule back.", f.run("enforce it again", "guard enable"), f.run("drop the rule", "forget"))
	case trace.Waits:
		f.say("not in use", "It had to wait for your review.", f.run("approve it", "review keep"))
	case trace.NoRule:
		f.say("not learned", "This reads as a correction, but its words state no rule that makes sense without the conversation.",
			Change{"teach the rule", `rlhf learn "TEXT"`}, Change{"have a model find it", "rlhf reflect"})
	case trace.Announced:
		f.say("changed", "Just before this: "+step.Detail)
	default:
		return false
	}
	return true
}

func (f *Finding) guarding(step trace.Step) bool {
	objects := "Its guard objects: " + strings.TrimRight(step.Detail, ".") + ". "
	if step.Detail == "" {
		objects = ""
	}
	off, on := f.run("turn the guard off", "guard disable"), f.run("turn the guard on", "guard enable")
	switch step.What {
	case trace.Denied:
		f.say("stopped", strings.TrimSpace(objects), off)
	case trace.Asked:
		f.say("held for you", objects+"Such a call needs your approval.", off)
	case trace.Reminded:
		f.say("stopped once", objects+"It is a reminder, so the same call passes the next time.", off)
	case trace.SentBack:
		f.say("sent back", objects+"The agent had to go on working.", off)
	case trace.Protected:
		f.say("held for you", "Only you can approve a change to what rlhf remembers or enforces, and "+step.Detail+".")
	case trace.Lifted:
		f.say("not stopped", objects+"Your prompt makes an exception, which lasts until your next one.", f.run("see the guard", "guard show"))
	case trace.Requested:
		f.say("not stopped", objects+"Your prompt asks for what it forbids, so at most it asks you.", off)
	case trace.RemindedOnce:
		f.say("not stopped", objects+"It only reminds, and had done so in this session.", f.run("stop it every time", "guard enable --mode deny"))
	case trace.GuardProposed:
		f.say("not stopped", objects+"But the guard is only proposed.", on)
	case trace.GuardOff:
		f.say("not stopped", objects+"But the guard is off.", on)
	case trace.Unparsed:
		f.say("not checked", "Some of the command could not be read, and that part passes the guards.", Change{"see how it is read", "rlhf guard test 'COMMAND'"})
	default:
		return false
	}
	return true
}

func (f *Finding) recalling(m trace.Moment, step trace.Step) {
	const label = "not recalled"
	link, pin, unmark := linkOf(step), f.run("give it first, at every start", "pin"), f.run("take the last mark back", "why --undo")
	switch step.What {
	case trace.Recalled:
		f.say("recalled", link, f.run("say that it did not help", "why --unhelpful"))
	case trace.WeakMatch:
		f.say(label, link+" That is just short of a good enough match.", f.addRequest(m.Text), pin)
	case trace.MarkedHere:
		f.say(label, link+" But it is marked as unhelpful for this.", unmark)
	case trace.MarkedElsewhere:
		f.say(label, link+" But it is marked as unhelpful elsewhere, and so needs a closer match.", unmark)
	case trace.Deferred:
		f.say("put off", link+" The agent takes no notes at that point, so it comes with the next tool call.")
	case trace.Outnumbered:
		f.say(label, link+" But only a few lessons come at a time, and others came first.", pin)
	case trace.OverBudget:
		setting := map[trace.Kind]string{trace.Start: "session", trace.Call: "tool"}[m.Kind]
		f.say(label, link+" But there was no room left for it (the setting budget."+cmp.Or(setting, "prompt")+").", pin)
	case trace.AlreadyGiven:
		f.say("not repeated", link+" But the agent had been given it earlier in this session.")
	case trace.InRulesFile:
		f.say("not repeated", link+" But the agent reads it in its own rules file.")
	default:
		f.say(string(step.What), "Another release of rlhf noted this.")
	}
}

// linkOf says what ties a lesson to a moment.
func linkOf(step trace.Step) string {
	switch step.Occasion.Kind {
	case lesson.OnStart:
		return "It is among the strongest lessons, which a session starts with."
	case lesson.OnRequest:
	default:
		return "It matters when " + occasionOf(step.Occasion) + "."
	}
	shared := "“" + strings.Join(step.Words, "”, “") + "”"
	switch {
	case step.Like != "" && len(step.Words) > 0:
		return fmt.Sprintf("The prompt is like its sample request “%s”, and shares %s with it.", step.Like, shared)
	case step.Like != "":
		return fmt.Sprintf("The prompt is like its sample request “%s”.", step.Like)
	case len(step.Words) > 0:
		return "The prompt shares " + shared + " with it."
	}
	return "The prompt is close to it in meaning."
}

// occasionOf completes "when …".
func occasionOf(o lesson.Occasion) string {
	switch o.Kind {
	case lesson.OnStart:
		return "a session starts"
	case lesson.OnRequest:
		return "you make that request"
	case string(cue.Error):
		return "the agent gets the error “" + o.Key + "”"
	case string(cue.Command):
		return "the agent runs `" + o.Key + "`"
	case string(cue.Folder):
		return "the agent reads or changes a file in " + o.Key
	case string(cue.Pattern):
		return "the agent reads or changes a file like " + o.Key
	}
	return "the agent reads or changes " + o.Key
}
