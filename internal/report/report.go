// Package report counts what happens to lessons, and says whether they work.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
)

// Reporter says how things stand. It changes nothing: Activity.Fold brings its figures up to date.
type Reporter struct{ mem *memory.Reader }

// New returns a Reporter.
func New(mem *memory.Reader) Reporter { return Reporter{mem} }

// Report says whether the memory is working.
type Report struct {
	Days int `json:"days"`
	// From and To are the period's first and last UTC days.
	From string `json:"from"`
	To   string `json:"to"`
	// Unit is "day" or "week". Series starts with the first that has any data.
	Unit   string   `json:"unit"`
	Series []Period `json:"series"`
	Totals Figures  `json:"totals"`
	Trend  Trend    `json:"trend"`
	// Feedback and Lessons cover all time. Lessons are the active ones that
	// were put to use or said again, the most eventful first.
	Feedback store.FeedbackStats `json:"feedback"`
	Lessons  []LessonReport      `json:"lessons"`
	// Untried counts the other active lessons.
	Untried int `json:"untried"`
	// NotWorking are the lessons that were in use, and yet repeated in the period.
	NotWorking []LessonReport `json:"not_working"`
}

// LessonReport is a lesson before and after it was put to use.
type LessonReport struct {
	ID       string            `json:"id"`
	Text     string            `json:"text"`
	Scene    string            `json:"scene"`
	Salience float64           `json:"salience"`
	Guard    lesson.GuardState `json:"guard,omitempty"`
	lesson.Effect
	// Next is set for a lesson that was repeated after it was put to use.
	Next *NextStep `json:"next,omitempty"`
}

// NextStep is a command that may make a lesson hold.
type NextStep struct {
	Why     string `json:"why"`
	Command string `json:"command"`
}

// maxReportDays keeps the period's start a valid date.
const maxReportDays = 36_500

// Report covers the last days, today included.
func (r Reporter) Report(days int) (Report, error) {
	if days < 1 || days > maxReportDays {
		return Report{}, fmt.Errorf("a report covers 1 to %d days, not %d", maxReportDays, days)
	}
	today := r.mem.Now().Truncate(24 * time.Hour)
	from := today.AddDate(0, 0, 1-days)
	out := Report{Days: days, From: lesson.Day(from), To: lesson.Day(today)}
	sessions, err := r.mem.Own.SessionDays(from)
	if err != nil {
		return Report{}, err
	}
	sessions = slices.DeleteFunc(sessions, func(d store.SessionDay) bool { return d.Day > out.To })
	out.Totals, out.Trend = sum(sessions), trend(sessions)
	out.Unit, out.Series = series(sessions, from, today)
	if out.Feedback, err = r.mem.Own.FeedbackStats(); err != nil {
		return Report{}, err
	}
	if out.Lessons, out.Untried, err = r.lessonReports(); err != nil {
		return Report{}, err
	}
	out.NotWorking = []LessonReport{}
	for _, l := range out.Lessons {
		if !l.RepeatedSince.Last.Before(from) {
			out.NotWorking = append(out.NotWorking, l)
		}
	}
	return out, nil
}

func (r Reporter) lessonReports() (reports []LessonReport, untried int, err error) {
	usages, err := r.mem.Own.Usages()
	if err != nil {
		return nil, 0, err
	}
	reports = []LessonReport{}
	holders := r.mem.Stores()
	for i, holder := range holders {
		shadowed, err := shadowedIn(holder, holders[:i])
		if err != nil {
			return nil, 0, err
		}
		tried, err := r.triedLessons(holder, usages, shadowed)
		if err != nil {
			return nil, 0, err
		}
		reports = append(reports, tried...)
		untried += holder.ActiveLessons() - len(shadowed) - len(tried)
	}
	slices.SortFunc(reports, func(a, b LessonReport) int {
		return cmp.Or(b.RepeatedSince.Count-a.RepeatedSince.Count, b.Blocked.Count-a.Blocked.Count,
			b.SaidBefore-a.SaidBefore, b.Recalled.Count-a.Recalled.Count, cmp.Compare(a.ID, b.ID))
	})
	return reports, untried, nil
}

// triedLessons reports on a store's lessons that were put to use or said again.
func (r Reporter) triedLessons(holder *memory.Store, usages map[string]lesson.Usage, skip map[string]bool) (tried []LessonReport, err error) {
	lessons, err := holder.Eventful(slices.Collect(maps.Keys(usages)))
	if err != nil {
		return nil, err
	}
	for _, l := range lessons {
		report, err := r.lessonReport(holder, l, usages[l.ID])
		if err != nil {
			return nil, err
		}
		if !skip[l.ID] && (!report.InUseFrom.IsZero() || report.Repeated.Count > 0) {
			tried = append(tried, report)
		}
	}
	return tried, nil
}

func (r Reporter) lessonReport(holder *memory.Store, l lesson.Lesson, usage lesson.Usage) (report LessonReport, err error) {
	var history []lesson.Event
	// Most lessons were said once and have no guard, so theirs adds nothing.
	if l.Evidence > 1 || l.Guard != nil {
		history, err = holder.History(l.ID)
	}
	report = LessonReport{ID: l.ID, Text: l.Text, Scene: l.Scene, Salience: l.Salience(r.mem.Now()), Effect: l.Effect(usage, history)}
	if l.Guard != nil {
		report.Guard = l.Guard.State
	}
	if report.RepeatedSince.Count > 0 {
		report.Next = nextStep(l.ID, report.Guard)
	}
	return report, err
}

func nextStep(id string, guard lesson.GuardState) *NextStep {
	switch guard {
	case lesson.GuardProposed:
		return &NextStep{"a guard is proposed; turn it on", "rlhf guard enable " + id}
	case lesson.GuardOff:
		return &NextStep{"its guard is off; turn it on", "rlhf guard enable " + id}
	case lesson.GuardOn:
		return &NextStep{"its guard may miss what the agent does; try that on it", "rlhf guard test COMMAND"}
	default:
		return &NextStep{"reminders were not enough; give it a guard", "rlhf guard add --lesson " + id}
	}
}

// shadowedIn returns those of a store's active lessons that an earlier store has in use too.
func shadowedIn(holder *memory.Store, earlier []*memory.Store) (map[string]bool, error) {
	if len(earlier) == 0 {
		return nil, nil
	}
	ids, err := holder.ActiveIDs()
	if err != nil {
		return nil, err
	}
	found := map[string]bool{}
	for _, other := range earlier {
		for _, id := range ids {
			active, err := other.IsActive(id)
			if err != nil {
				return nil, err
			}
			if active {
				found[id] = true
			}
		}
	}
	return found, nil
}
