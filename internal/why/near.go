package why

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/guard/cue"
	"rlhf/internal/memory"
	"rlhf/internal/recall"
	"rlhf/internal/why/trace"
)

// closest names the lesson that a search finds for a prompt which brings none, lest it be taught twice.
func (e Explainer) closest(said *english.Message) (findings []Finding, _ error) {
	hits, err := e.Recaller.Search(recall.Query{Text: said.Typed, Message: said, Limit: 1, Threshold: new(recall.DefaultThreshold / 2)})
	for _, hit := range hits {
		f := Finding{What: "closest", Lesson: hit.ID, Text: hit.Text}
		f.say("not recalled", "It is the closest lesson, but too far to come unasked, and may be unrelated.", f.addRequest(trace.Excerpt(said.Typed)),
			Change{"teach another, if it does not", `rlhf learn "TEXT"`})
		findings = append(findings, f)
	}
	return findings, err
}

// asFile points to --read if the words name a file, or look like a path.
func (e Explainer) asFile(text string) []Finding {
	_, err := os.Stat(filepath.Join(e.Memory.Project.Worktree, text))
	pathLike := len(strings.Fields(text)) == 1 && (strings.ContainsAny(text, `/\`) || len(filepath.Ext(text)) > 1)
	if err != nil && !pathLike {
		return nil
	}
	return []Finding{{
		What: "file_name", Label: "a file?", Reason: "This was tried as a prompt, but it looks like a file's name.",
		Changes: []Change{{"try it as a file", "rlhf why --read " + quoted(text)}},
	}}
}

// outsideFolders explains the first few lessons that a call would bring, but for their folders.
func (e Explainer) outsideFolders(ran *cue.Call) (findings []Finding, _ error) {
	const most = 3
	entries, err := e.Memory.List(memory.Filter{})
	for _, entry := range entries {
		if len(entry.Within) == 0 || entry.OverriddenBy != "" || len(findings) == most {
			continue
		}
		l := entry.Lesson
		l.Marks = nil
		meets := func(folders []string) bool {
			l.Within = folders
			_, met := ran.Match(l)
			return met
		}
		if meets(entry.Within) {
			continue
		}
		kept := slices.DeleteFunc(slices.Clone(entry.Within), func(folder string) bool { return strings.HasPrefix(folder, "!") })
		reason := "The call is one of its cues, but lies outside its folders: "
		if meets(kept) {
			reason = "The call would bring it, but lies in a folder that it leaves out: "
		} else if !meets(nil) {
			continue
		}
		f := Finding{What: "outside_folders", Lesson: entry.ID, Text: entry.Text}
		f.say("not recalled", reason+strings.Join(entry.Within, ", ")+".", Change{"replace its folders", "rlhf edit " + entry.ID + " --within FOLDER"})
		findings = append(findings, f)
	}
	return findings, err
}
