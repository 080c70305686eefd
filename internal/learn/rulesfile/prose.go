package rulesfile

import (
	"slices"
	"strings"
)

// prose returns a file's lines, with those of front matter, code fences,
// comments, tables and our own block left blank. In shown, code and tables stay.
func prose(markdown string) (all, shown []string) {
	for line := range lines(markdown) {
		all = append(all, strings.TrimRight(strings.ReplaceAll(line, "\t", "    "), " \r\n"))
	}
	clear(all[:frontMatterEnd(all)])
	var hidden hiding
	for i, line := range all {
		inFence := hidden.fence != ""
		if all[i] = hidden.visible(line); inFence && hidden.fence == "" {
			line = ""
		} else if !inFence {
			line = all[i]
		}
		shown = append(shown, line)
	}
	blankTables(all)
	return all, shown
}

// frontMatterEnd counts the lines up to the end of the front matter, if there is any.
func frontMatterEnd(all []string) int {
	start := max(0, slices.IndexFunc(all, func(line string) bool { return line != "" }))
	if len(all) > start+1 && all[start] == "---" && strings.Contains(all[start+1], ":") {
		if end := slices.Index(all[start+1:], "---"); end >= 0 {
			return start + end + 2
		}
	}
	return 0
}

// hiding is what an earlier line has opened.
type hiding struct {
	fence              string
	inBlock, inComment bool
}

func (h *hiding) visible(line string) string {
	switch bare := strings.Trim(line, " >"); {
	case h.fence != "":
		if strings.HasPrefix(bare, h.fence) && strings.Trim(bare, h.fence[:1]) == "" {
			h.fence = ""
		}
	case h.inBlock:
		h.inBlock = !isMarker(line, endMark)
	case isMarker(line, beginMark):
		h.inBlock = true
	case !h.inComment && fenceOpenedBy(line) != "":
		h.fence = fenceOpenedBy(line)
	case strings.HasPrefix(strings.TrimSpace(line), ">"):
		return h.withoutComments(strings.TrimLeft(line, " >"))
	default:
		return h.withoutComments(line)
	}
	return ""
}

func (h *hiding) withoutComments(line string) (shown string) {
	for {
		if h.inComment {
			_, after, closed := strings.Cut(line, "-->")
			if !closed {
				return shown
			}
			line = after
		}
		before, after, opened := strings.Cut(line, "<!--")
		if h.inComment = opened && strings.Count(before, "`")%2 == 0; !h.inComment {
			return shown + line
		}
		shown, line = shown+before, after
	}
}

func blankTables(all []string) {
	inTable := false
	for i, line := range all {
		hasBar := strings.Contains(line, "|")
		if i > 0 && hasBar && strings.Contains(line, "-") && strings.Trim(line, "|-: ") == "" {
			all[i-1], inTable = "", true
		}
		if inTable = inTable && hasBar; inTable || strings.HasPrefix(strings.TrimSpace(line), "|") {
			all[i] = ""
		}
	}
}
