package web

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strings"

	"rlhf/internal/lesson"
)

// Why a button did nothing.
var (
	errChanged   = errors.New("it has changed since the page was shown")
	errSaidAgain = errors.New("more was said about it since the page was shown")
)

func isStale(err error) bool { return errors.Is(err, errChanged) || errors.Is(err, errSaidAgain) }

func digest(values ...any) string {
	data, _ := json.Marshal(values) // plain data
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// stamp names a lesson as a page shows it: what it says and does, then the
// words behind it. What changes with time alone is left out.
func stamp(l lesson.Lesson) string {
	says := digest(l.Draft, l.Type, l.Scene, l.Severity, strings.Join(l.Tags, ","), l.Within, l.Status, l.Pinned, l.Guard, l.Request)
	return says + "." + digest(l.Feedback, l.Quotes, l.Cues, l.Evidence)
}

// asShown returns a check that a lesson still has a stamp. A form with none asks for no check.
func asShown(seen string, withEvidence bool) func(lesson.Lesson) error {
	return func(l lesson.Lesson) error {
		says, _, _ := strings.Cut(seen, ".")
		switch now := stamp(l); {
		case !strings.HasPrefix(now, says):
			return errChanged
		case withEvidence && seen != "" && now != seen:
			return errSaidAgain
		}
		return nil
	}
}
