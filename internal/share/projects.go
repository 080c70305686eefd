package share

import (
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/project"
)

// Suggestion is a lesson that other projects have learned too.
type Suggestion struct {
	memory.Entry
	Projects []string `json:"also_in"`
}

// Comparing costs an open store for each project and a search for each lesson.
const (
	comparedProjects = 12
	comparedLessons  = 200
)

// Suggestions returns the lessons that seem to hold everywhere.
func (s *Sharer) Suggestions() ([]Suggestion, error) {
	lessons, err := s.mem.Own.MostSalient("", comparedLessons, s.mem.Now())
	return s.AlsoLearned(lessons...), err
}

// AlsoLearned returns those of the lessons that another project has too.
func (s *Sharer) AlsoLearned(lessons ...lesson.Lesson) []Suggestion {
	projects := make([][]string, len(lessons))
	for _, root := range project.Known(comparedProjects) {
		other, err := s.mem.OpenStore(OwnStoreOf(project.Project{Root: root}), memory.InUser)
		// Another project's faults are no concern of this one.
		if root == s.mem.Project.Root || err != nil || other.Glance() != nil {
			continue
		}
		for i, l := range lessons {
			l.ID = ""
			if other.Repeats(l) {
				projects[i] = append(projects[i], root)
			}
		}
		_ = other.Close()
	}
	suggestions := []Suggestion{}
	for i, l := range lessons {
		if len(projects[i]) > 0 {
			suggestions = append(suggestions, Suggestion{s.mem.Own.Entry(l), projects[i]})
		}
	}
	return suggestions
}
