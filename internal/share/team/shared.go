// Package team defines what people share of a lesson, and the folder of files
// through which they share it in git.
package team

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"rlhf/internal/lesson"
)

// Shared is all that leaves the machine: the lesson's wording, labels, folders,
// cues and guard. Quotes, provenance, feedback, dates and counts never do. A new
// field must be left out when empty, or every accepted digest would change.
type Shared struct {
	ID       string          `json:"id" toml:"id"`
	Text     string          `json:"text" toml:"text"`
	Type     lesson.Type     `json:"type,omitempty" toml:"type,omitempty"`
	Scene    string          `json:"scene,omitempty" toml:"scene,omitempty"`
	Tags     []string        `json:"tags,omitempty" toml:"tags,omitempty"`
	Severity lesson.Severity `json:"severity,omitempty" toml:"severity,omitempty"`
	Within   []string        `json:"within,omitempty" toml:"within,omitempty"`
	Cues     *lesson.Cues    `json:"cues,omitempty" toml:"cues,omitempty"`
	Guard    *lesson.Guard   `json:"guard,omitempty" toml:"guard,omitempty"`
}

// From returns the shareable part of a lesson. A guard goes along only if it is on.
func From(l lesson.Lesson) Shared {
	shared := Shared{ID: l.ID, Text: l.Text, Type: l.Type, Scene: l.Scene, Tags: l.Tags, Severity: l.Severity, Within: l.Within, Cues: l.Cues}
	if l.Guard != nil && l.Guard.State == lesson.GuardOn {
		g := *l.Guard
		if g.ModeChosen {
			g.Checks = slices.Clone(g.Checks)
			for i := range g.Checks {
				g.Checks[i].Mode = ""
			}
		}
		g.ByHand, g.ModeChosen = false, false
		shared.Guard = &g
	}
	return shared
}

// Lesson returns a lesson with this content and nothing else.
func (s Shared) Lesson() lesson.Lesson {
	// The compiler gives no examples or folders, so recompiling must not replace such a guard.
	if len(s.Guard.Particulars()) > 0 {
		s.Guard = new(*s.Guard)
		s.Guard.ByHand = true
	}
	return lesson.Lesson{
		ID: s.ID, Draft: lesson.Draft{Text: s.Text, Standing: true}, Type: s.Type, Guard: s.Guard, Within: s.Within, Cues: s.Cues,
		Labels: lesson.Labels{Scene: s.Scene, Tags: s.Tags, Severity: s.Severity}, Source: lesson.FromTeam,
	}
}

// Digest identifies the content, which is what a user accepts.
func (s Shared) Digest() string {
	s.ID = ""
	content, _ := json.Marshal(s) // plain data always encodes
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:16])
}
