// Package result holds guards against what really changed, whatever changed it:
// in a turn, the worktree, the index or a range of commits.
package result

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/share/team"
	"rlhf/internal/words"
)

// Violation is one place at which a rule is broken.
type Violation struct {
	File string `json:"file,omitempty"`
	// Commit is set in place of File for a commit's message.
	Commit string `json:"commit,omitempty"`
	// Line counts from 1. For a whole file it is the first.
	Line    int              `json:"line"`
	ID      string           `json:"id"`
	Rule    string           `json:"rule"`
	Kind    lesson.CheckKind `json:"kind"`
	Mode    lesson.GuardMode `json:"mode"`
	Why     string           `json:"why"`
	Instead string           `json:"instead,omitempty"`
}

// Place returns file:line.
func (v Violation) Place() string {
	return fmt.Sprintf("%s:%d", cmp.Or(words.OneLine(v.File), "commit "+v.Commit[:min(len(v.Commit), 12)]), v.Line)
}

// ConcernsFiles reports whether a changed file can break a lesson's guard.
func ConcernsFiles(l lesson.Lesson) bool {
	return slices.ContainsFunc(l.Guard.Checks, func(check lesson.Check) bool {
		onlyReads := len(check.Access) > 0 && !slices.ContainsFunc(check.Access, func(a lesson.Access) bool { return a != lesson.Read })
		return check.Kind == lesson.ContentCheck || check.Kind == lesson.ChangeCheck || check.Kind == lesson.PathCheck && !onlyReads
	})
}

// ConcernsMessages reports whether a commit's message can break a lesson's guard.
func ConcernsMessages(l lesson.Lesson) bool {
	return slices.ContainsFunc(l.Guard.Checks, func(check lesson.Check) bool { return check.Kind == lesson.MessageCheck })
}

// rule is one check of a lesson's guard.
type rule struct {
	lesson.Check
	of  lesson.Lesson
	key string
}

type rules []rule

func rulesOf(lessons []lesson.Lesson) (all rules) {
	for _, l := range lessons {
		for i, check := range l.Guard.Checks {
			all = append(all, rule{check, l, fmt.Sprint(l.ID, "/", i)})
		}
	}
	return all
}

func (r rule) covers(kind lesson.CheckKind, name string, access lesson.Access) bool {
	return r.Kind == kind && guard.Covers(r.of.Guard.Within, r.Check, name, access)
}

func (r rule) concerns(name string) bool {
	return r.covers(lesson.ContentCheck, name, lesson.Modify) ||
		r.Kind == lesson.ChangeCheck && (r.covers(r.Kind, name, lesson.Modify) || guard.Accompanies(r.Check, name)) ||
		slices.ContainsFunc(lesson.Writes, func(access lesson.Access) bool { return r.covers(lesson.PathCheck, name, access) })
}

func (r rule) violation(v Violation) Violation {
	v.ID, v.Rule, v.Kind = r.of.ID, r.of.Text, r.Kind
	v.Mode, v.Instead = cmp.Or(r.Mode, r.of.Guard.Mode), r.of.Guard.InsteadOf(r.Check)
	return v
}

// covered keeps the files that some rule concerns. What rlhf itself writes is nobody's doing.
func (rs rules) covered(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.HasPrefix(name, ".claude/memory/") || !slices.ContainsFunc(rs, func(r rule) bool { return r.concerns(name) })
	})
}

// protected keeps the files that no edit may touch.
func (rs rules) protected(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		return !slices.ContainsFunc(rs, func(r rule) bool { return r.covers(lesson.PathCheck, name, lesson.Modify) })
	})
}

func (rs rules) readsContent(name string) bool {
	return slices.ContainsFunc(rs, func(r rule) bool { return r.reads(name) })
}

// reads leaves out the team's files, which spell out the very text that they forbid.
func (r rule) reads(name string) bool {
	return !strings.HasPrefix(name, team.Folder+"/") && r.covers(lesson.ContentCheck, name, lesson.Modify)
}

// judgeMessage fills in a violation for each check that a message breaks.
func (rs rules) judgeMessage(message string, at Violation) (found []Violation) {
	for _, r := range rs {
		alone := lesson.Guard{Checks: []lesson.Check{r.Check}}
		why, tripped := guard.MessageTrips(alone, lesson.InCommit, message)
		if !tripped {
			continue
		}
		// A match that spans lines is put on the first line of all.
		at.Why, at.Line = redact.Text(why), 1+max(0, slices.IndexFunc(strings.Split(message, "\n"), func(line string) bool {
			_, tripped := guard.MessageTrips(alone, lesson.InCommit, line)
			return tripped
		}))
		found = append(found, r.violation(at))
	}
	return found
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}
