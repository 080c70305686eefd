package report

import (
	"errors"
	"os"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
)

// Stats count what the memory holds. They are always worked out from the logs.
type Stats struct {
	Feedback store.FeedbackStats `json:"feedback"`
	Lessons  LessonStats         `json:"lessons"`
	// Log counts the feedback log's lines, before anything is set aside.
	Log store.LogCounts `json:"log"`
}

// LessonStats count the active lessons; only ByStatus includes the others.
type LessonStats struct {
	Total        int                   `json:"total"`
	Pinned       int                   `json:"pinned"`
	HighSalience int                   `json:"high_salience"`
	MeanSalience float64               `json:"avg_salience"`
	ByType       map[lesson.Type]int   `json:"by_type"`
	ByScene      map[string]int        `json:"by_scene"`
	ByStatus     map[lesson.Status]int `json:"by_status"`
}

// Stats counts the project's feedback, and the lessons that apply to it.
func (r Reporter) Stats() (Stats, error) {
	feedback, feedbackErr := r.mem.Own.FeedbackStats()
	lessons, err := r.lessonStats()
	return Stats{Feedback: feedback, Lessons: lessons, Log: r.mem.Own.LogCounts()}, errors.Join(feedbackErr, err)
}

func (r Reporter) lessonStats() (LessonStats, error) {
	stats := LessonStats{ByType: map[lesson.Type]int{}, ByScene: map[string]int{}, ByStatus: map[lesson.Status]int{}}
	for _, holder := range r.mem.Stores() {
		err := holder.EachLesson(func(l lesson.Lesson) error {
			stats.add(holder.Entry(l))
			return nil
		})
		if err != nil {
			return stats, err
		}
	}
	return stats, nil
}

func (stats *LessonStats) add(e memory.Entry) {
	if stats.ByStatus[e.Status]++; e.Status != lesson.Active {
		return
	}
	stats.Total++
	stats.ByType[e.Type]++
	stats.ByScene[e.Scene]++
	stats.MeanSalience += (e.Salience - stats.MeanSalience) / float64(stats.Total)
	if e.Pinned {
		stats.Pinned++
	}
	if e.Salience >= lesson.HighFrom {
		stats.HighSalience++
	}
}

// Health is what doctor needs to know of the store.
type Health struct {
	// Damage lists the unreadable lines of the logs. Each costs only itself.
	Damage []store.Damage
	// IndexErr is set when the index is damaged; it is then rebuilt on next use.
	IndexErr error
	// WriteErr is set when the store cannot be written to.
	WriteErr error
}

// Health examines the project's store. Bring it up to date first.
func (r Reporter) Health() (health Health) {
	if !r.mem.Own.Exists() || !r.mem.Own.Readable() {
		return health
	}
	if health.IndexErr = r.mem.Own.CheckIndex(); health.IndexErr == nil {
		health.Damage, health.IndexErr = r.mem.Own.Damage()
	}
	probe, err := os.CreateTemp(r.mem.Own.Dir(), "probe")
	if err == nil {
		_, err = probe.WriteString("a full disk still takes an empty file")
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	health.WriteErr = err
	return health
}
