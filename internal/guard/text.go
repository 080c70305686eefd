package guard

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// finder returns a function that gives the line, from 0, of each place where a
// text holds the check's text or pattern.
func finder(check lesson.Check) func(text string) []int {
	if check.Pattern == "" {
		return func(text string) []int {
			wanted := check.Text
			if check.IgnoreCase {
				wanted, text = strings.ToLower(wanted), strings.ToLower(text)
			}
			return linesAt(text, literalOffsets(wanted, text))
		}
	}
	pattern, err := compilePattern(check.Pattern, check.IgnoreCase)
	excuse, excuseErr := compilePattern(check.UnlessPattern, check.IgnoreCase)
	return func(text string) []int {
		if err != nil || excuseErr != nil {
			return nil
		}
		text = strings.ReplaceAll(text, "\r\n", "\n")
		var offsets []int
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			found := text[match[0]:match[1]]
			if excuse != nil && excuse.MatchString(found) {
				continue
			}
			// A leading \s* may have started on the lines above.
			if rest := strings.TrimSpace(found); rest != "" {
				match[0] += strings.Index(found, rest)
			}
			offsets = append(offsets, match[0])
		}
		return linesAt(text, offsets)
	}
}

// occurrences counts the places where a text holds the check's text or pattern.
func occurrences(check lesson.Check, text string) int { return len(finder(check)(text)) }

// compilePattern returns nil for no pattern.
func compilePattern(pattern string, ignoreCase bool) (*regexp.Regexp, error) {
	switch {
	case pattern == "":
		return nil, nil
	case ignoreCase:
		return regexp.Compile("(?mi)" + pattern)
	}
	return regexp.Compile("(?m)" + pattern)
}

// validateSought checks what a check looks for in a text.
func validateSought(check lesson.Check) error {
	switch {
	case check.Pattern == "" && strings.TrimSpace(check.Text) == "":
		return fmt.Errorf("a %s check needs the text to forbid, such as console.log, or a pattern", check.Kind)
	case check.Pattern == "" && check.UnlessPattern != "":
		return errors.New("unless_pattern excuses the matches of a pattern: give a pattern in place of the text")
	case check.Pattern == "":
		return nil
	case check.Text != "":
		return errors.New("a check has a text or a pattern, not both: write two checks")
	}
	for _, text := range []string{check.Pattern, check.UnlessPattern} {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return fmt.Errorf("the pattern %q is not RE2, which has no lookaround or backreferences: %w", text, err)
		}
		if text != "" && pattern.MatchString("") {
			return fmt.Errorf("the pattern %q matches where there is no text: make it need at least one character", text)
		}
	}
	return nil
}

func linesAt(text string, offsets []int) []int {
	line, from := 0, 0
	for i, at := range offsets {
		line += strings.Count(text[from:at], "\n")
		offsets[i], from = line, at
	}
	return offsets
}

// literalOffsets finds a text where it is not part of a longer word or name.
func literalOffsets(wanted, text string) (offsets []int) {
	parts := strings.Fields(wanted)
	if len(parts) == 0 {
		return nil
	}
	// A method of a built-in function's name is something else. Any other call
	// may well be a method, as unwrap( is.
	name, rest, isCall := strings.Cut(parts[0], "(")
	isBuiltIn := isCall && words.Among(name, "print eval exec open input compile alert confirm prompt fetch panic")
	if isBuiltIn && rest == ")" && len(parts) == 1 {
		parts[0] = name + "("
	}
	for from := 0; ; from++ {
		at := strings.Index(text[from:], parts[0])
		if at < 0 {
			return offsets
		}
		from += at
		if !joined(text[:from], parts[0]) && startsWith(text[from:], parts) && (!isBuiltIn || !endsInReceiver(text[:from])) {
			offsets = append(offsets, from)
		}
	}
}

// startsWith lets any white space stand between the parts.
func startsWith(text string, parts []string) bool {
	for i, part := range parts {
		trimmed := strings.TrimLeftFunc(text, unicode.IsSpace)
		if i > 0 && len(trimmed) == len(text) || !strings.HasPrefix(trimmed, part) {
			return false
		}
		text = trimmed[len(part):]
	}
	return !joined(parts[len(parts)-1], text)
}

func endsInReceiver(text string) bool {
	for _, global := range []string{"window.", "globalThis.", "builtins.", "..."} {
		if strings.HasSuffix(text, global) {
			return false
		}
	}
	return strings.HasSuffix(text, ".") || strings.HasSuffix(text, "->")
}

// joined reports whether a word runs across the seam between two texts.
func joined(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return inWord(last) && inWord(first)
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !words.Unspaced(r)
}
