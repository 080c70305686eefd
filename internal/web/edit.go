package web

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
)

// editForm holds each field of a lesson that a person can change, as text.
type editForm map[string]string

// cueFields are in the order of Cues.Lists.
var cueFields = [...]string{"requests", "paths", "commands", "errors"}

func formOf(l lesson.Lesson) editForm {
	f := editForm{
		"text": l.Text, "type": string(l.Type), "scene": l.Scene, "severity": string(l.Severity), "tags": strings.Join(l.Tags, ", "),
		"standing": "", "quotes": strings.Join(l.Quotes, "\n"), "folders": strings.Join(l.Within, "\n"),
	}
	if l.Standing {
		f["standing"] = "on"
	}
	for i, list := range cmp.Or(l.Cues, &lesson.Cues{}).Lists() {
		f[cueFields[i]] = strings.Join(*list, "\n")
	}
	g := cmp.Or(l.Guard, &lesson.Guard{})
	f["stops"], f["passes"] = strings.Join(exampleLines(g.Stops), "\n"), strings.Join(exampleLines(g.Passes), "\n")
	return f
}

// items splits a field, and drops the spacing that a browser or a person adds.
func items(field, separator string) []string {
	found := []string{}
	for item := range strings.SplitSeq(field, separator) {
		if item = strings.TrimSpace(item); item != "" {
			found = append(found, item)
		}
	}
	return found
}

func fieldStamp(field string) string { return digest(items(field, "\n")) }

// Stamps go with the form, and tell later which fields the person changed.
func (f editForm) Stamps() map[string]string {
	stamps := map[string]string{}
	for name, field := range f {
		stamps[name] = fieldStamp(field)
	}
	return stamps
}

// typedOver returns the fields that the person changed, and those of the lesson
// that somebody else has changed too since the form was shown.
func (f editForm) typedOver(values url.Values) (typed editForm, newer []lesson.Particular) {
	typed = editForm{}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		now, given := fieldStamp(f[name]), fieldStamp(values.Get(name))
		shown := cmp.Or(values.Get("was-"+name), now)
		// A browser leaves out a box that is not ticked.
		if sent := values.Has(name) || name == "standing"; !sent || given == shown || given == now {
			continue
		}
		if typed[name] = values.Get(name); shown != now {
			newer = append(newer, lesson.Particular{Label: name, Text: cmp.Or(f[name], "(empty)")})
		}
	}
	return typed, newer
}

func given[T ~string](f editForm, name string) *T {
	if field, typed := f[name]; typed {
		return new(T(field))
	}
	return nil
}

func (f editForm) list(name, separator string) *[]string {
	if field, typed := f[name]; typed {
		return new(items(field, separator))
	}
	return nil
}

// edit turns the typed fields into a change to a lesson.
func (f editForm) edit(l lesson.Lesson) (edit lesson.Edit, err error) {
	edit = lesson.Edit{
		Text: given[string](f, "text"), Scene: given[string](f, "scene"), Type: given[lesson.Type](f, "type"), Severity: given[lesson.Severity](f, "severity"),
		Tags: f.list("tags", ","), Quotes: f.list("quotes", "\n"), Within: f.list("folders", "\n"),
	}
	if field, typed := f["standing"]; typed {
		edit.Standing = new(field != "")
	}
	cues := *cmp.Or(l.Cues, &lesson.Cues{})
	for i, list := range cues.Lists() {
		if typed := f.list(cueFields[i], "\n"); typed != nil {
			*list, edit.Cues = *typed, &cues
		}
	}
	if lines := f.list("stops", "\n"); lines != nil {
		edit.Stops, err = parseExamples(*lines)
	}
	if lines := f.list("passes", "\n"); lines != nil && err == nil {
		edit.Passes, err = parseExamples(*lines)
	}
	return edit, err
}

// editLesson saves the fields that the person changed, and no others. A form that
// is refused comes back with what they typed.
func editLesson(r *http.Request, mem *app.App, done *receipt) (*reply, error) {
	page, err := newLessonPage(r.Context(), mem, r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	typed, newer := page.Form.typedOver(r.PostForm)
	maps.Copy(page.Form, typed)
	if len(newer) > 0 {
		page.Problem, page.Newer = "the lesson has changed since this form was opened. Save again to replace what it has now:", newer
		return new(page.reply(http.StatusConflict)), nil
	}
	if done.At = "edit"; len(typed) == 0 {
		done.Said = "There was nothing to save for " + named(page.Lesson) + "."
		return nil, nil
	}
	edit, err := typed.edit(page.Lesson)
	if err == nil {
		err = mem.Provided(asShown(stamp(page.Lesson), true), func() error {
			saved, err := mem.Edit(r.Context(), page.ID, edit)
			if done.Said = "Saved. The lesson is " + named(saved.Lesson) + "."; saved.Status == lesson.Merged && page.Status != lesson.Merged {
				done.warn("It now says the same as lesson %s, and was merged into that.", saved.Successor)
			}
			return err
		})
	}
	if err != nil {
		page.Problem = err.Error()
		return new(page.reply(http.StatusUnprocessableEntity)), nil
	}
	return nil, done.note(mem, page.Lesson)
}
