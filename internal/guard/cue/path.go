package cue

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
)

const (
	wildcards  = "*?[]{}"
	separators = "._-"
	// A key holds up to keySegments parts of a path, or keyBytes bytes of a name.
	keySegments = 3
	keyBytes    = 4
	maxChoices  = 32
)

// pathCues reads a path or a glob. It matches in any folder, unless it starts
// with ./, / or ~.
func pathCues(text string) (cues []cue) {
	for _, choice := range choices(strings.ReplaceAll(strings.Trim(text, "`'\" "), `\`, "/")) {
		for _, pattern := range readings(choice) {
			metBy := func(c *Call, within []string) bool {
				return slices.ContainsFunc(c.seen, func(s guard.Seen) bool { return s.Matches(pattern.glob) && s.IsWithin(within) })
			}
			cues = append(cues, cue{Match{Kind: pattern.kind, Cue: text, Key: pattern.key}, metBy})
		}
	}
	return cues
}

type pathPattern struct {
	glob string
	kind Kind
	key  Key
}

// readings returns what a pattern with no braces may mean: .tsx is a name or
// an ending, and [id] a folder's name or a choice of letters.
func readings(text string) (patterns []pathPattern) {
	name := strings.TrimPrefix(path.Clean(text), "/")
	if strings.Trim(name, "*./~") == "" || strings.HasPrefix(name, "!") {
		return nil
	}
	lead, tail := "**/", ""
	switch {
	case strings.HasPrefix(name, "~/"):
		lead = ""
	case strings.HasPrefix(text, "/"), strings.HasPrefix(text, "./"):
		lead = "/"
	}
	if strings.HasSuffix(text, "/") {
		tail = "/"
	}
	segments := strings.Split(name, "/")
	key := keyOfPattern(segments, keySegments)
	if text[0] == '/' || text[0] == '~' {
		// Its first segments may lie above the project's root.
		key = keyOfPattern(segments[max(0, lastLiteral(segments)):], 1)
	}
	if doublestar.ValidatePattern(name) {
		patterns = append(patterns, pathPattern{lead + name + tail, kindOfPattern(segments, tail != ""), key})
	}
	if strings.Contains(name, "[") {
		literal := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(name)
		patterns = append(patterns, pathPattern{lead + literal + tail, kindOfPattern(segments, tail != ""), key})
	}
	if text == path.Ext(text) {
		patterns = append(patterns, readings("*"+text)...)
	}
	return patterns
}

func folderCues(within []string) (cues []cue) {
	included, _ := lesson.SplitFolders(within)
	for _, folder := range included {
		metBy := func(c *Call, within []string) bool {
			return slices.ContainsFunc(c.seen, func(s guard.Seen) bool { return s.IsWithin([]string{folder}) && s.IsWithin(within) })
		}
		for _, choice := range choices(folder) {
			segments := strings.Split(strings.TrimSuffix(choice, "/"), "/")
			kind := kindOfPattern(segments, strings.HasSuffix(choice, "/"))
			cues = append(cues, cue{Match{Kind: kind, Cue: folder, Key: keyOfPattern(segments, keySegments)}, metBy})
		}
	}
	return cues
}

// choices spells out the braces of a pattern such as *.{ts,tsx}, unless they make too many.
func choices(pattern string) (all []string) {
	end := strings.IndexByte(pattern, '}')
	start := strings.LastIndexByte(pattern[:max(0, end)], '{')
	if start < 0 || strings.Count(pattern, ",") > maxChoices || strings.Count(pattern, "{") > 3 {
		return []string{pattern}
	}
	for choice := range strings.SplitSeq(pattern[start+1:end], ",") {
		all = append(all, choices(pattern[:start]+strings.TrimSpace(choice)+pattern[end+1:])...)
	}
	return all
}

func isLiteral(segment string) bool { return segment != "" && !strings.ContainsAny(segment, wildcards) }

func lastLiteral(segments []string) int {
	for i, segment := range slices.Backward(segments) {
		if isLiteral(segment) {
			return i
		}
	}
	return -1
}

func kindOfPattern(segments []string, folder bool) Kind {
	last := segments[len(segments)-1]
	switch {
	case !folder && isLiteral(last) && (strings.Contains(last, ".") || last != strings.ToLower(last)):
		return File
	case folder || lastLiteral(segments) >= 0:
		return Folder
	}
	return Pattern
}

// keyOfPattern picks the most telling part that every match must have.
func keyOfPattern(segments []string, most int) Key {
	if end := lastLiteral(segments) + 1; end > 0 {
		start := end - 1
		for start > 0 && end-start < most && isLiteral(segments[start-1]) {
			start--
		}
		return keyOf("path", strings.Join(segments[start:end], "/"))
	}
	for _, segment := range slices.Backward(segments) {
		parts := literalParts(segment)
		last := parts[len(parts)-1]
		ending := strings.TrimLeftFunc(last, func(r rune) bool { return !strings.ContainsRune(separators, r) })
		longest := slices.MaxFunc(parts[:max(1, len(parts)-1)], func(a, b string) int { return len(a) - len(b) })
		switch {
		// An extension alone is shared by too many files, if there is a choice.
		case len(longest) >= keyBytes && ending == path.Ext(ending):
			return keyOf("part", longest[:keyBytes])
		case ending != "":
			return keyOf("end", ending)
		case len(last) >= keyBytes:
			return keyOf("part", last[:keyBytes])
		}
	}
	return keyOf("any file")
}

// literalParts splits a name at its wildcards. What stands in brackets is left out.
func literalParts(name string) (parts []string) {
	for {
		at := strings.IndexAny(name, wildcards)
		if at < 0 {
			return append(parts, name)
		}
		parts = append(parts, name[:at])
		if name[at] == '[' || name[at] == '{' {
			at = max(at, strings.LastIndexAny(name, "]}"))
		}
		name = name[at+1:]
	}
}

func appendPathKeys(keys []Key, name string) []Key {
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		for end := i + 1; end <= min(len(segments), i+keySegments); end++ {
			keys = append(keys, keyOf("path", strings.Join(segments[i:end], "/")))
		}
		for at := range len(segment) {
			if at+keyBytes <= len(segment) {
				keys = append(keys, keyOf("part", segment[at:at+keyBytes]))
			}
			if strings.IndexByte(separators, segment[at]) >= 0 {
				keys = append(keys, keyOf("end", segment[at:]))
			}
		}
	}
	return append(keys, keyOf("any file"))
}
