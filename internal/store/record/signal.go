package record

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/lesson"
)

var errNoSignal = errors.New(`no signal: add "feedback":"positive" or "feedback":"negative"`)

// ParseSignal reads any of the legacy words for praise or blame.
func ParseSignal(word string) (lesson.Signal, bool) {
	word = strings.ToLower(strings.TrimSpace(word))
	// Prefixes cover skin tones and forms such as "negative_implicit".
	switch {
	case strings.HasPrefix(word, "positive"), strings.HasPrefix(word, "👍"):
		return lesson.Positive, true
	case strings.HasPrefix(word, "negative"), strings.HasPrefix(word, "👎"):
		return lesson.Negative, true
	}
	if rest, ok := strings.CutPrefix(word, "thumbs"); ok {
		word = strings.TrimLeft(rest, "_- ")
	}
	switch word {
	case "up", "+", "+1", "good", "great":
		return lesson.Positive, true
	case "down", "-", "-1", "bad", "wrong":
		return lesson.Negative, true
	}
	return lesson.None, false
}

// signal prefers a word to the reward, which many writers leave out.
func (r fields) signal() (lesson.Signal, error) {
	if r.text("signal") == string(lesson.None) {
		return lesson.None, nil
	}
	err := errNoSignal
	for _, key := range []string{"feedback", "signal"} {
		word := r[key].String()
		if signal, ok := ParseSignal(word); ok {
			return signal, nil
		}
		if word != "" {
			err = fmt.Errorf(`unknown signal %.40q: use "positive" or "negative"`, word)
		}
	}
	switch reward := r["reward"]; {
	case reward.Type == gjson.True:
	case reward.Float() < 0:
		return lesson.Negative, nil
	case reward.Float() > 0:
		return lesson.Positive, nil
	}
	return lesson.None, err
}

// intensity brings both legacy scales, 0 to 1 and 1 to 5, onto the first.
func (r fields) intensity() float64 {
	value := r["intensity"]
	n := value.Float()
	// A bare 1 is the bottom of the five-point scale, except from the writers
	// that are known to use fractions.
	outOfFive := n > 1 || value.Raw == "1" && !r["v"].Exists() && !strings.HasPrefix(r.text("id"), "fb-")
	if outOfFive {
		n /= 5
	}
	if n > 0 {
		return min(n, 1)
	}
	return 0
}
