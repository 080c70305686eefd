package record

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/lesson"
)

// fields is a legacy record, in which any field may be absent, null or of an
// unexpected type.
type fields map[string]gjson.Result

func parseFields(object []byte) fields { return gjson.ParseBytes(object).Map() }

func (r fields) text(key string) string {
	text, _ := Unwrap(r[key].Str)
	return text
}

// feedback reads any legacy shape. With an error about the signal it still
// returns the rest.
func (r fields) feedback() (lesson.Feedback, error) {
	signal, err := r.signal()
	f := lesson.Feedback{
		ID:        strings.TrimSpace(r["id"].String()),
		At:        ParseTime(r["timestamp"].String()),
		Signal:    signal,
		Intensity: r.intensity(),
		Session:   r.text("sessionId"),
		Labels:    r.labels(),
	}
	f.Text, f.Cut = r.words()
	// Beside the user's words, "content" is the answer that they judged.
	if content := r.text("content"); f.Text == "" {
		f.Text = content
	} else if content != f.Text {
		f.Turn.Said = content
	}
	if context := r["context"]; context.IsObject() {
		f.Turn.Request, f.Turn.Said = context.Get("task").Str, context.Get("claim").Str
	}
	f.Machine = r.text("source") == "auto" || r["machine"].Bool() ||
		slices.Contains(f.Tags, "audit-trail") && slices.Contains(f.Tags, "auto-capture")
	if !f.Machine {
		f.Drafts = r.drafts(f.Text)
	}
	if f.Text == "" && len(f.Drafts) > 0 {
		f.Text = f.Drafts[0].Text
	}
	return f, err
}

// words joins every field in which a writer put the user's words.
func (r fields) words() (text string, cut bool) {
	context := r["context"]
	values := []gjson.Result{context, r["user_message"], r["prompt"], r["message"], r["text"]}
	if context.IsObject() {
		values = append(values, context.Get("prompt"), context.Get("mistake"), context.Get("reality"))
	}
	values = append(values, r["richContext"].Get("description"), r["whatWentWrong"])
	var parts []string
	for _, value := range values {
		part, partCut := Unwrap(value.Str)
		parts, cut = append(parts, part), cut || partCut
	}
	return joinSentences(parts...), cut
}

// drafts returns the lessons that the record words itself.
func (r fields) drafts(text string) []lesson.Draft {
	if rule := cmp.Or(r.text("whatToChange"), r.text("lesson")); rule != "" {
		return []lesson.Draft{{Text: rule, Mistake: text, Standing: true}}
	}
	if worked := r.text("whatWorked"); worked != "" {
		return []lesson.Draft{{Text: joinSentences(text, worked)}}
	}
	return nil
}

func (r fields) labels() lesson.Labels {
	rich := r["richContext"]
	labels := lesson.Labels{
		Scene:   r.text("scene"),
		Domain:  cmp.Or(rich.Get("domain").Str, r.text("domain")),
		Outcome: rich.Get("outcomeCategory").Str,
	}
	switch action := r.text("actionType"); action {
	case "store-mistake", "store-learning", "no-action": // what the writer did, not the agent
	default:
		labels.Activity = action
	}
	if labels.Outcome == "standard-failure" {
		labels.Outcome = "general-error"
	}
	labels.Severity = severityOf(labels.Outcome)
	for _, value := range r["tags"].Array() {
		for tag := range strings.SplitSeq(value.Str, ",") {
			if tag = strings.TrimSpace(tag); tag != "" {
				labels.Tags = append(labels.Tags, tag)
			}
		}
	}
	return labels
}

func severityOf(outcome string) lesson.Severity {
	switch outcome {
	case "hallucination":
		return lesson.Critical
	case "factual-error":
		return lesson.High
	case "insufficient-depth", "general-error":
		return lesson.Medium
	case "inefficiency":
		return lesson.Low
	}
	return ""
}

// joinSentences joins the parts that say something new.
func joinSentences(parts ...string) string {
	var text string
	for _, part := range parts {
		switch {
		case strings.Contains(text, part):
		case strings.Contains(part, text):
			text = part
		case strings.ContainsAny(text[len(text)-1:], ".!?:"):
			text += " " + part
		default:
			text += ". " + part
		}
	}
	return text
}

// ParseTime reads every legacy spelling of a time, and returns it in UTC. A
// time with no zone is local; one that cannot be read is zero.
func ParseTime(text string) time.Time {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at.UTC()
		}
	}
	return time.Time{}
}
