package distill

import (
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/detect"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const (
	actPointers   phrase.List = "do that|do this|do it|doing that|doing this|run that|run this|run it|running that|that command|this command|use that ,|use that again"
	loosePointers phrase.List = "that ,|this ,|that again|those|these|like that|like this|that way|this way|that one|this one|the above|the same ,|there ,"
	// here names the project, which every reader of the lesson knows.
	here           phrase.List = "this project|this repo|this repository|this codebase"
	objectPointers phrase.List = "edit it|edit them|touch it|touch them|change it|change them|delete it|delete them|use that on|use that here|use that in|use it|commit it|commit them"
	fileVerbs      phrase.List = "touch|edit|modify|read|open|delete|overwrite"

	maxCommandChars = 160
)

// resolve words a rule so that it stands alone, or reports that it cannot.
func resolve(r detect.Rule, turn lesson.Turn) (string, bool) {
	head, reason, _ := strings.Cut(r.Text, ", ")
	t := phrase.Read(head).Without(here)
	action, _ := turn.LastAction()
	switch {
	case r.Memo, detect.NamesCode(head):
		return r.Text, true
	case t.Has(english.FilePointers) && action.Path != "":
		return withFile(r.Text, turn)
	case t.Has(actPointers) && substance(head) <= 2:
		if text, ok := withAction(t, reason, action); ok {
			return text, true
		}
		return withBefore(r)
	case t.Has(english.FilePointers), t.Has(loosePointers), t.Has(objectPointers), t.Has(english.Pronouns) && substance(head) <= 1,
		// What is to last is only pointed at, whatever else the sentence goes on to ask for.
		t.Has(english.Henceforth) && t.Without(english.Henceforth).Has("that ~|this ~|it ~ and|that and|this and|it and"):
		if text, ok := withBefore(r); ok {
			return text, true
		}
		return withPath(t, reason, action)
	}
	return r.Text, substance(r.Text) > 0 || t.Has("use any ,")
}

// withBefore adds the words before a rule, if they name what it points at.
func withBefore(r detect.Rule) (string, bool) {
	before := strings.TrimRight(detect.Plain(r.Before), " .,!;")
	return strings.TrimRight(r.Text, ".!") + " (" + before + ")", detect.NamesCode(before)
}

// withPath words "don't touch that" where the verb can only mean the file.
func withPath(head phrase.Text, reason string, action lesson.Action) (string, bool) {
	if action.Path == "" || !head.Opens(english.Bans) {
		return "", false
	}
	for verb := range fileVerbs.All {
		// "Don't delete that" after an edit is about some lines of the file.
		partial := verb == "delete" && !strings.Contains(strings.ToLower(action.Tool), "delete")
		if !partial && head.Has(phrase.List(verb+" that ,|"+verb+" that again|"+verb+" it ,|"+verb+" it again")) {
			return withReason("Never "+verb+" "+code(action.Path), reason), true
		}
	}
	return "", false
}

func withReason(text, reason string) string {
	if substance(reason) == 0 {
		return text
	}
	return text + ", " + reason
}

func withFile(text string, turn lesson.Turn) (string, bool) {
	action, _ := turn.LastAction()
	if action.Path == "" {
		return "", false
	}
	for pointer := range english.FilePointers.All {
		for _, written := range []string{pointer, strings.ToUpper(pointer)} {
			if before, after, ok := strings.Cut(text, written); ok {
				return before + code(action.Path) + strings.TrimPrefix(after, " again"), true
			}
		}
	}
	return "", false
}

func withAction(head phrase.Text, reason string, action lesson.Action) (string, bool) {
	command := strings.TrimSpace(action.Command)
	var text string
	switch {
	case !head.Has(english.Bans + "|stop"):
		return "", false
	case command != "" && len(command) <= maxCommandChars && !strings.Contains(command, "\n"):
		text = "Never run " + code(command)
	case action.Path != "" && strings.Contains(strings.ToLower(action.Tool), "delete"):
		text = "Never delete " + code(action.Path)
	case action.Path != "" && strings.Contains(strings.ToLower(action.Tool), "read"):
		text = "Never read " + code(action.Path)
	default:
		// After an edit, "that" is something about the change, which the path doesn't tell.
		return "", false
	}
	return withReason(text, reason), true
}

func code(s string) string { return "`" + words.OneLine(s) + "`" }
