package oldfile

import (
	"slices"
	"strconv"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
)

// The labels of a generated entry.
const (
	wrongLabel      = "**What went wrong:**"
	preventionLabel = "**Prevention:**"
	domainLabel     = "*Domain:"
	idLabel         = " | ID: "
	updatedLabel    = "Last updated:"
)

func isGeneratedNotice(line string) bool { return strings.HasPrefix(line, "> Auto-generated") }

func hasGeneratedLayout(lines []string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return priority(line) != "" })
}

// priority returns the severity in a heading such as "## 🚨 Critical Priority".
func priority(line string) lesson.Severity {
	if f := strings.Fields(line); len(f) == 4 && f[0] == "##" && f[3] == "Priority" {
		return known(lesson.Severities, f[2])
	}
	return ""
}

// parseGenerated splits the legacy writer's file into its lessons and the
// lines that a person added.
func parseGenerated(lines []string, stock Stock) (entries []Entry, written []string) {
	var (
		person   keeper
		code     fence
		severity lesson.Severity
	)
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if code.covers(line) {
			person.keep(line)
		} else if body := generatedEntry(lines[i:], stock); body != nil {
			entry := splitEntry(body, stock, &person)
			if entry.Severity = severity; entry.Text != "" {
				entries = append(entries, entry)
			}
			i += len(body) - 1
		} else if next := priority(line); next != "" {
			severity = next
			person.skip()
		} else if isScaffolding(line) {
			person.skip()
		} else {
			person.keep(line)
		}
	}
	return entries, person.lines
}

func isScaffolding(line string) bool {
	line = strings.TrimSpace(line)
	if name, count, ok := strings.Cut(strings.TrimPrefix(line, "- "), ": "); ok {
		if _, err := strconv.Atoi(count); err == nil {
			return name == "Total lessons" || known(lesson.Severities, name) != ""
		}
		return name+":" == updatedLabel && !record.ParseTime(count).IsZero()
	}
	return line == "---" || line == "## 📊 Summary"
}

// generatedEntry returns the entry at the start of lines, from its title to
// its domain line, unless a person wrote or reworded it.
func generatedEntry(lines []string, stock Stock) []string {
	level, text := heading(lines[0])
	category, generated := generatedCategory(text)
	if level != 3 || !generated {
		return nil
	}
	for i, line := range lines[1:] {
		if strings.HasPrefix(line, domainLabel) {
			return lines[:i+2]
		}
		wrong, isWrong := strings.CutPrefix(line, wrongLabel)
		advice, isAdvice := strings.CutPrefix(line, preventionLabel)
		// Without lesson files to compare with, the layout has to be trusted.
		if isWrong && len(stock.copied) > 0 && !stock.copied[strings.TrimSpace(wrong)] ||
			isAdvice && stock.categories[category] && !stock.copied[strings.TrimSpace(advice)] ||
			strings.HasPrefix(line, "### ") && !stock.copied[strings.TrimSpace(line)] {
			return nil
		}
	}
	return nil
}

// splitEntry reads a generated entry, and gives person the lines added to it.
func splitEntry(body []string, stock Stock, person *keeper) Entry {
	var wrong []string
	inWrong := false
	person.skip()
	for _, line := range body[1 : len(body)-1] {
		switch text, isWrong := strings.CutPrefix(line, wrongLabel); {
		case isWrong:
			wrong, inWrong = append(wrong, text), true
		case strings.HasPrefix(line, preventionLabel):
			inWrong = false
		case !isBlank(line) && !stock.copied[strings.TrimSpace(line)]:
			person.keep(line)
		case inWrong:
			wrong = append(wrong, line)
		}
	}
	person.skip()

	_, title := heading(body[0])
	category, _ := generatedCategory(title)
	e := Entry{Signal: lesson.Negative, Evidence: 1}
	e.Text, _ = record.Unwrap(strings.Join(wrong, "\n"))
	e.Outcome = strings.ReplaceAll(category, " ", "-")
	domain, tags, _ := strings.Cut(strings.Trim(strings.TrimPrefix(body[len(body)-1], domainLabel), "* "), " | Tags: ")
	if e.Domain = domain; tags != "none" && tags != "" {
		e.Tags = strings.Split(tags, ", ")
	}
	return e
}
