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
	// Stopping breaks the period's blocks down.
	Stopping []Stopper `json:"stopping"`
	// Feedback is the user's own. It and Lessons cover all time. Lessons are the
	// active ones that were put to use or said again, the most eventful first.
	Feedback store.FeedbackStats `json:"feedback"`
	Lessons  []LessonReport      `json:"lessons"`
	// Untried counts the other active lessons.
	Untried int `json:"untried"`
	// NotWorking are the lessons that have Lapses, the most first.
	NotWorking []LessonReport `json:"not_working"`
	// IgnoredRules is filled in by whoever reads the rules files.
	IgnoredRules []IgnoredRule `json:"ignored_rules"`
	// Blank is set if nothing was recorded, in the period or out of it.
	Blank bool `json:"-"`
}

// LessonReport is a lesson before and after it was put to use.
type LessonReport struct {
	ID       string            `json:"id"`
	Text     string            `json:"text"`
	Scene    string            `json:"scene"`
	Salience float64           `json:"salience"`
	Guard    lesson.GuardState `json:"guard,omitempty"`
	lesson.Effect
	// Lapses are the period's repeats that tell against the lesson as it is now.
	Lapses lesson.Occurrences `json:"lapses"`
	// Next is set for a lesson that has any.
	Next *NextStep `json:"next,omitempty"`
}

// IgnoredRule is a rule of a rules file that the user has had to repeat.
type IgnoredRule struct {
	ID       string             `json:"id"`
	File     string             `json:"file"`
	Line     int                `json:"line"`
	Text     string             `json:"text"`
	State    string             `json:"state"`
	Repeated lesson.Occurrences `json:"repeated"`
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
	if out.Stopping, err = r.stoppers(sessions); err != nil {
		return Report{}, err
	}
	if out.Feedback, err = r.mem.Own.UserFeedbackStats(); err != nil {
		return Report{}, err
	}
	if out.Lessons, out.Untried, err = r.lessonReports(from); err != nil {
		return Report{}, err
	}
	out.NotWorking = []LessonReport{}
	for _, l := range out.Lessons {
		if l.Lapses.Count > 0 {
			out.NotWorking = append(out.NotWorking, l)
		}
	}
	slices.SortStableFunc(out.NotWorking, func(a, b LessonReport) int { return b.Lapses.Count - a.Lapses.Count })
	out.Blank = len(out.Lessons)+out.Untried+r.mem.Own.LogCounts().Valid == 0 && !r.mem.Own.HasActivity()
	return out, nil
}

func (r Reporter) lessonReports(from time.Time) (reports []LessonReport, untried int, err error) {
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
		tried, err := r.triedLessons(holder, usages, shadowed, from)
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
func (r Reporter) triedLessons(holder *memory.Store, usages map[string]lesson.Usage, skip map[string]bool, from time.Time) (tried []LessonReport, err error) {
	lessons, err := holder.Eventful(slices.Collect(maps.Keys(usages)))
	if err != nil {
		return nil, err
	}
	for _, l := range lessons {
		report, err := r.lessonReport(holder, l, usages[l.ID], from)
		if err != nil {
			return nil, err
		}
		if !skip[l.ID] && (!report.InUseFrom.IsZero() || report.Repeated.Count+report.Unhelpful.Count > 0) {
			tried = append(tried, report)
		}
	}
	return tried, nil
}

func (r Reporter) lessonReport(holder *memory.Store, l lesson.Lesson, usage lesson.Usage, from time.Time) (report LessonReport, err error) {
	var history []lesson.Event
	// Most lessons were said once and have no guard, so theirs adds nothing.
	if l.Evidence > 1 || l.Guard != nil {
		history, err = holder.History(l.ID)
	}
	report = LessonReport{ID: l.ID, Text: l.Text, Scene: l.Scene, Salience: l.Salience(r.mem.Now()), Effect: l.Effect(usage, history)}
	if l.Guard != nil {
		report.Guard = l.Guard.State
	}
	if report.Lapses = l.Lapses(report.Effect, history, from); report.Lapses.Count > 0 {
		report.Next = nextStep(l, report.Guard)
	}
	return report, err
}

func nextStep(l lesson.Lesson, guard lesson.GuardState) *NextStep {
	id := l.ID
	switch guard {
	case lesson.GuardProposed:
		return &NextStep{"a guard is proposed; turn it on", "rlhf guard enable " + id}
	case lesson.GuardOff:
		return &NextStep{"its guard is off; turn it on", "rlhf guard enable " + id}
	case lesson.GuardOn:
		return &NextStep{"its guard may miss what the agent does; try that on it", "rlhf guard test COMMAND"}
	}
	// Words that name something to check get their guard when they are learned,
	// so only the user can say what this one should check.
	byHand := "give it a guard (`rlhf guard add --lesson " + id + " --command COMMAND`, or --path or --needs)"
	if l.Pinned {
		return &NextStep{"pinning was not enough; " + byHand + ", for which this shows what the agent did", "rlhf show " + id}
	}
	return &NextStep{"reminders were not enough; " + byHand + ", or pin it", "rlhf pin " + id}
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
