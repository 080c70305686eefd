package oldfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
)

// LessonFile is a file of the lessons folder.
type LessonFile struct {
	ID         string   `json:"id"`
	FeedbackID string   `json:"feedbackId"`
	CreatedAt  string   `json:"createdAt"`
	Domain     string   `json:"domain"`
	Category   string   `json:"category"`
	Severity   string   `json:"severity"`
	Title      string   `json:"title"`
	Wrong      string   `json:"whatWentWrong"`
	Prevention string   `json:"prevention"`
	Tags       []string `json:"tags"`
	// Lesson marks the file as a view, which is never imported.
	Lesson string `json:"rlhf"`
}

// HasLessonFile reports whether a lesson belongs in the lessons folder, which
// holds only mistakes.
func HasLessonFile(l lesson.Lesson) bool {
	return l.Signal == lesson.Negative || l.Type == lesson.Risk
}

// NewLessonFile returns the view of a lesson. It is named after the lesson and
// not the feedback, whose id is free text.
func NewLessonFile(l lesson.Lesson) LessonFile {
	file := LessonFile{
		ID: "lesson_" + l.ID, FeedbackID: l.ID, Lesson: l.ID, CreatedAt: l.FirstSeen.UTC().Format(millisLayout),
		Domain: cmp.Or(l.Domain, lesson.General), Category: cmp.Or(l.Outcome, "general-error"),
		Severity: string(cmp.Or(l.Severity, lesson.Medium)),
		Wrong:    cmp.Or(l.Mistake, l.Text), Prevention: l.Limited(l.Text), Tags: orEmpty(l.Tags),
	}
	if len(l.Feedback) > 0 {
		file.FeedbackID = l.Feedback[0]
	}
	file.Title = title(file.Domain, file.Category)
	return file
}

// Name is the name of the file.
func (f LessonFile) Name() string { return f.ID + ".json" }

// Render returns the contents of the file.
func (f LessonFile) Render() ([]byte, error) { return indented(f) }

// ParseLessonFile reads a lesson file, and reports whether it is a JSON object.
func ParseLessonFile(data []byte) (LessonFile, bool) {
	data, valid := standard(data)
	object := gjson.ParseBytes(data)
	if !valid || !object.IsObject() {
		return LessonFile{}, false
	}
	field := object.Map()
	file := LessonFile{
		ID: field["id"].Str, FeedbackID: field["feedbackId"].String(), CreatedAt: field["createdAt"].Str,
		Domain: field["domain"].Str, Category: field["category"].Str, Severity: field["severity"].Str,
		Title: field["title"].Str, Wrong: field["whatWentWrong"].Str, Prevention: field["prevention"].Str,
		Lesson: field["rlhf"].Str,
	}
	for _, tag := range field["tags"].Array() {
		file.Tags = append(file.Tags, tag.String())
	}
	return file, true
}

// Entry returns the lesson in the file. Its text is empty if there is none.
func (f LessonFile) Entry(stock Stock) Entry {
	at := record.ParseTime(f.CreatedAt)
	e := Entry{Signal: lesson.Negative, Evidence: 1, FirstSeen: at, LastSeen: at}
	e.Labels = lesson.Labels{Domain: f.Domain, Outcome: f.Category, Tags: f.Tags, Severity: known(lesson.Severities, f.Severity)}
	e.Text, _ = record.Unwrap(f.Wrong)
	if advice := strings.TrimSpace(f.Prevention); advice != "" && !stock.lines[firstLine(advice)] {
		e.Draft, e.Worded = lesson.Draft{Text: advice, Mistake: e.Text, Standing: true}, true
	}
	if f.FeedbackID != "" {
		e.Sources = []string{f.FeedbackID}
	}
	return e
}

func title(domain, category string) string {
	return capitalised(domain) + ": " + strings.ReplaceAll(category, "-", " ")
}

func capitalised(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

func indented(value any) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return data.Bytes(), err
}
