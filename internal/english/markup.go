package english

import (
	"strings"
	"unicode"

	"rlhf/internal/english/phrase"
)

// Unmarked returns a rule as a rules file writes it, in plain words: without
// emphasis, and with a sign of prohibition spelled out. Code stays as it is.
func Unmarked(text string) string {
	if !strings.ContainsAny(text, "*❌🚫⛔✅⚠") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = withoutSigns(withoutEmphasis(withoutEmphasis(WithoutBullet(line), "**"), "*"))
	}
	return strings.Join(lines, "\n")
}

// withoutEmphasis leaves alone the stars of a pattern such as src/**/*.ts.
func withoutEmphasis(line, mark string) string {
	opened, inCode := -1, false
	for i := 0; i < len(line); i++ {
		inCode = inCode != (line[i] == '`')
		after, marked := strings.CutPrefix(line[i:], mark)
		switch {
		case inCode || !marked:
		case opened < 0 && (i == 0 || line[i-1] == ' ') && after != "" && !strings.ContainsAny(after[:1], " /.*_"):
			opened = i
		case opened >= 0 && !strings.ContainsAny(line[i-1:i], " *") && (after == "" || strings.ContainsAny(after[:1], " ,.:;!")):
			line, i, opened = line[:opened]+line[opened+len(mark):i]+after, i-len(mark)-1, -1
		}
	}
	return line
}

func withoutSigns(line string) string {
	const prohibiting = "❌🚫⛔"
	isSign := func(r rune) bool { return strings.ContainsRune(prohibiting+"✅⚠\ufe0f", r) || unicode.IsSpace(r) }
	rest := strings.TrimLeftFunc(line, isSign)
	if rest, advice, paired := strings.Cut(rest, "✅"); paired {
		advice = strings.TrimLeftFunc(advice, isSign)
		if strings.HasPrefix(advice, "`") {
			advice = "use " + advice
		}
		return strings.TrimRight(withoutSigns(line[:strings.Index(line, rest)+len(rest)]), " ,.;→-") + ", " + withoutSigns(advice)
	}
	if strings.ContainsAny(line[:len(line)-len(rest)], prohibiting) && !phrase.Read(rest).Has(Negations+"|avoid|stop") {
		return "Never " + rest
	}
	return rest
}
