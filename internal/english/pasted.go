package english

import (
	"slices"
	"strings"

	"rlhf/internal/english/phrase"
)

// withoutMarkedPastes drops what a host marks as pasted or attached.
func withoutMarkedPastes(s string) string {
	for _, mark := range [...]struct{ opens, closes, ends string }{
		{"<pasted_", "</pasted_", ">"},
		{"<pasted-", "</pasted-", ">"},
		{"[Pasted ", "", "]"},
		{"--- Content from referenced files ---", "--- End of content", "---"},
	} {
		var kept strings.Builder
		for {
			before, rest, found := strings.Cut(s, mark.opens)
			if !found {
				break
			}
			if kept.WriteString(before); strings.HasSuffix(before, "`") {
				kept.WriteString(mark.opens)
				s = rest
				continue
			}
			// An unclosed paste was cut short, so all the rest belongs to it.
			_, rest, _ = strings.Cut(rest, mark.closes)
			_, s, _ = strings.Cut(rest, mark.ends)
			kept.WriteByte('\n')
		}
		if kept.Len() > 0 {
			s = kept.String() + s
		}
	}
	return s
}

const pastedPrefixes phrase.List = ">|$ |❯|PS C:|Traceback (|File \"|diff --git|@@ |+++ |--- a/|npm ERR|npm WARN|npm error|npm warn|npm notice|" +
	"goroutine |panic:|Caused by:|error:|error[|error TS|warning:|fatal:|hint:|help:|remote:|Error:|Warning:|Uncaught |" +
	"--- FAIL|E   |//|/*|{|}|</|│|├|└|⎿|⏺|●|✗|✖|×|⚠"

const logLevels phrase.List = "ERROR|WARN|WARNING|INFO|DEBUG|FAIL|FAILED|PASS|DEPRECATION"

// isPasted recognises a line of code or output by its shape.
func isPasted(line string) bool {
	bare := strings.TrimLeft(line, " \t")
	if bare == "" {
		return false
	}
	first, last := bare[:strings.IndexAny(bare+" ", " \t")], bare[strings.LastIndexAny(bare, " \t")+1:]
	level, _, _ := strings.Cut(strings.Trim(first, "[]"), ":")
	indented := strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "    ")
	switch {
	case pastedPrefixes.Prefixes(bare), bare[0] == '|', indented && WithoutBullet(bare) == bare, logLevels.Holds(level):
		return true
	case first == "at":
		return strings.Contains(bare, ":") && (strings.HasSuffix(bare, ")") || isDigit(bare[len(bare)-1]))
	case strings.HasSuffix(first, "Error:"), strings.HasSuffix(first, "Exception:"), strings.HasSuffix(first, "Warning:"):
		return true
	case strings.Contains(bare, "  error  "), strings.Contains(bare, "  warning  "), strings.Contains(bare, ": error TS"):
		return true
	}
	return isStamp(first) || isDiagnosticCode(first) || namesLintRule(last, bare) || strings.HasSuffix(bare, " {") || strings.HasSuffix(bare, ");")
}

// isStamp recognises the date, time or file position that opens a line of a log.
func isStamp(word string) bool {
	word = strings.TrimPrefix(word, "[")
	if len(word) < len("00:00:00") || strings.Contains(word, "://") {
		return false
	}
	if isDigit(word[0]) && isDigit(word[1]) {
		return strings.Count(word, ":")+strings.Count(word, "-")+strings.Count(word, "/") >= 2
	}
	_, position, _ := strings.Cut(word, ":")
	return position != "" && isDigit(position[0]) && strings.Contains(position, ":")
}

// isDiagnosticCode recognises "TS2769:" and "E722:".
func isDiagnosticCode(word string) bool {
	code, labels := strings.CutSuffix(word, ":")
	number := strings.TrimLeft(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return labels && number != code && len(number) >= 3 && strings.Trim(number, "0123456789") == ""
}

// namesLintRule recognises the name with which a linter or compiler signs a line.
func namesLintRule(last, line string) bool {
	last = last[strings.LastIndexByte(last, '.')+1:]
	return phrase.List("ts(|eslint(").Prefixes(last) || strings.HasSuffix(line, "  "+last) && strings.ContainsAny(last, "-/") && phrase.List("no-|prefer-|@").Prefixes(last)
}

// reporting introduces somebody else's words.
const reporting phrase.List = "says|saying|tells me|complains|prints|printed|shows|throws|reads|wrote|error|errors|warning|warnings|output|log|logs|message|fails with|failed with|get this|got this|getting this|i get|i got|im getting"

// withoutReported drops what follows "the linter says:", to the end of its
// paragraph. Such text can have any shape, even that of a rule.
func withoutReported(voice string) string {
	if !strings.Contains(voice, ":") {
		return voice
	}
	voice = withoutAskedAbout(voice)
	var kept strings.Builder
	announced, quoting := false, false
	for line := range strings.Lines(voice) {
		switch blank := strings.TrimSpace(line) == ""; {
		case blank:
			quoting = false
		case announced || quoting:
			announced, quoting = false, true
		default:
			lead, rest, found := strings.Cut(strings.TrimSpace(line)+" ", ": ")
			if found && announces(lead) {
				line, announced = lead+"\n", rest == ""
			}
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// withoutAskedAbout drops the paragraphs between a line that ends in a colon and
// a later question: they are what the user shows, and asks about.
func withoutAskedAbout(voice string) string {
	paragraphs := strings.Split(voice, "\n\n")
	lead := slices.IndexFunc(paragraphs, func(p string) bool { return strings.HasSuffix(p, ":") })
	for i := len(paragraphs) - 1; lead >= 0 && i > lead+1; i-- {
		if slices.ContainsFunc(Sentences(paragraphs[i]), IsQuestion) && !headsRules(phrase.Read(paragraphs[lead])) {
			paragraphs[lead] = strings.TrimSuffix(paragraphs[lead], ":")
			return strings.Join(slices.Delete(paragraphs, lead+1, i), "\n\n")
		}
	}
	return voice
}

func headsRules(lead phrase.Text) bool {
	return lead.Has("always|never|dont|" + Headings + "|" + Henceforth)
}

func announces(lead string) bool {
	const reach = 4
	t := phrase.Read(lead[strings.LastIndexAny(lead, ".,!?")+1:])
	words := t.Words()
	return phrase.Read(strings.Join(words[max(0, len(words)-reach):], " ")).Has(reporting) && !headsRules(t)
}
