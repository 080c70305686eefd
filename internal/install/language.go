package install

import (
	"errors"
	"slices"

	"rlhf/internal/app"
	"rlhf/internal/embed/model"
	"rlhf/internal/english"
	"rlhf/internal/hook/session"
	"rlhf/internal/lesson"
)

const (
	recentSessions = 10
	recentTexts    = 20
)

// CheckLanguage suggests the multilingual model to a user who writes in another
// language than English. Other checks report whatever it cannot read.
func CheckLanguage(mem *app.App) []Check {
	pulled := !model.Overridden() && model.ChosenSource() == model.Multilingual
	if pulled || mem.Encoder.Multilingual() {
		return nil
	}
	evidence := foreignWriting(mem)
	if evidence == "" {
		return nil
	}
	check := Check{
		Name: "language", Status: Warning,
		Detail: "some of your recent " + evidence + " not in English, and only the multilingual model searches other languages by meaning",
		Fix:    "run `rlhf model pull " + model.Multilingual + "`",
	}
	if model.Overridden() {
		check.Fix = "unset RLHF_MODEL and " + check.Fix
	}
	if _, err := model.Dir(); errors.Is(err, model.ErrOff) {
		check.Status = OK // they chose to do without
	}
	return []Check{check}
}

// foreignWriting names what is often in another language, with its verb.
func foreignWriting(mem *app.App) string {
	if sessions, _ := session.LatestForeign(recentSessions); often(sessions) {
		return "prompts are"
	}
	for _, holder := range mem.Stores() {
		if !holder.Exists() || !holder.Readable() {
			continue
		}
		var feedback, lessons []string
		records, _ := holder.LatestFeedback(recentTexts)
		for _, record := range records {
			if record.Source != lesson.FromAgent && record.Text != "" {
				feedback = append(feedback, record.Text)
			}
		}
		if often(areForeign(feedback)) {
			return "feedback is"
		}
		_ = holder.EachLesson(func(l lesson.Lesson) error {
			if l.Status == lesson.Active {
				lessons = append(lessons, l.Text)
			}
			return nil
		})
		if often(areForeign(lessons[max(len(lessons)-recentTexts, 0):])) {
			return "lessons are"
		}
	}
	return ""
}

func areForeign(texts []string) (foreign []bool) {
	for _, text := range texts {
		foreign = append(foreign, english.ReadTyped(text).WrittenInAnotherLanguage())
	}
	return foreign
}

// often reports whether at least a fifth are true, and at least one.
func often(cases []bool) bool {
	total := len(cases)
	found := len(slices.DeleteFunc(cases, func(is bool) bool { return !is }))
	return found > 0 && 5*found >= total
}
