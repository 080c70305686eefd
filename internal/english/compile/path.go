package compile

import (
	"path"
	"slices"
	"strings"

	"rlhf/internal/lesson"
)

func looksLikePath(word string) bool {
	if word == "" || strings.ContainsAny(word, "() \"'<>=@!:") || isFlag(word) || strings.Trim(word, "./*") == "" {
		return false
	}
	lower := strings.ToLower(word)
	extension := strings.TrimPrefix(path.Ext(lower), ".")
	return strings.ContainsAny(word, "/*") || word[0] == '.' || extensions.Holds(extension) || bareFiles.Holds(lower) || plainFolders.Holds(lower)
}

// pattern turns a path as written into a pattern; ".pb.go" is an ending.
func pattern(word string) string {
	word = strings.TrimPrefix(word, "./")
	if strings.ContainsAny(word, "/*") || word == "" || strings.HasPrefix(word, ".env") {
		return word
	}
	stem, _, compound := strings.Cut(word[1:], ".")
	const kinds = "generated|designer|freezed|test|spec|stories|module"
	ending := word[0] == '.' && (extensions.Holds(stem) || compound && (len(stem) <= 3 || slices.Contains(strings.Split(kinds, "|"), strings.ToLower(stem))))
	if ending || word[0] == '_' && compound && word[1] != '_' {
		return "*" + word
	}
	return word
}

// readFiles reads one name for some files: a path, "the x folder" or a class.
func readFiles(s span) (patterns []string, rest span) {
	if len(s) == 0 {
		return nil, s
	}
	if patterns, rest = s.lookup(fileClasses); patterns != nil && !rest.opens("folder|dir|directory") {
		return patterns, rest
	}
	word := s[0].raw
	var endings []string
	for part := range strings.SplitSeq(s[0].word, "/") {
		if part = strings.TrimPrefix(part, "."); extensions.Holds(part) && part != "env" && part != "db" && part != "key" {
			endings = append(endings, "*."+part)
		}
	}
	switch {
	case len(endings) == strings.Count(word, "/")+1 && !s[1:].opens("folder|dir|directory"):
		return endings, s[1:]
	case looksLikePath(word):
		return []string{pattern(word)}, s[1:]
	case s[1:].opens("folder|dir|directory") && !s.opens(determiners+"|root|same|other|parent|home|current|wrong"):
		return []string{word + "/"}, s[2:]
	case s[0].isCode() && (word == "Makefile" || word == "Dockerfile"):
		return []string{word}, s[1:]
	}
	return nil, s
}

// readPlace reads a list of files, each perhaps narrowed: "python files under src/".
func readPlace(s span) (all []string, tail span) {
	tail = s
	for {
		s = s.skip(determiners + "|existing|applied|already applied|merged|committed|" + containers + "|" + places)
		patterns, rest := readFiles(s)
		if patterns == nil && s.opens(placeFolders) && isIdle(s[1:]) {
			patterns, rest = []string{s[0].word + "/"}, s[1:]
		}
		if patterns == nil {
			return all, tail
		}
		isClass := !looksLikePath(s[0].raw)
		rest = rest.skip(containers)
		if inner, ok := rest.after(places + "|,"); ok || isClass {
			if folders, after := readPlace(inner); folders != nil && (isClass || !rest.opens(",")) {
				patterns, rest = narrowed(patterns, folders), after
			}
		}
		all, tail = append(all, patterns...), rest
		var more bool
		if s, more = rest.after(joiners); !more {
			return all, tail
		}
		s = s.skip(joiners)
	}
}

// narrowed returns the patterns for files of some kinds in some folders.
func narrowed(kinds, folders []string) []string {
	var patterns []string
	for _, folder := range folders {
		if strings.Contains(folder, "*") || path.Ext(strings.TrimPrefix(folder, ".")) != "" || !strings.HasPrefix(kinds[0], "*") || strings.HasSuffix(kinds[len(kinds)-1], ".g.dart") && len(kinds) > 1 {
			patterns = append(patterns, folder)
			continue
		}
		for _, kind := range kinds {
			patterns = append(patterns, strings.TrimSuffix(folder, "/")+"/**/"+kind)
		}
	}
	return patterns
}

// accessRule reads verbs that act on files, and the files.
func (p *parser) accessRule(s span) rule {
	var access []lesson.Access
	for s.opens(fileVerbs) {
		switch {
		case s.opens(editVerbs):
			access = append(access, lesson.Writes...)
		case s.opens(deleteVerbs):
			access = append(access, lesson.Delete)
		case s.opens(createVerbs):
			access = append(access, lesson.Create)
		default:
			access = append(access, lesson.Read)
		}
		s = s[s.opening(fileVerbs):].skip(joiners)
	}
	if access == nil {
		return rule{}
	}
	slices.Sort(access)
	return p.pathRule(s, slices.Compact(access))
}

func (p *parser) pathRule(s span, access []lesson.Access) rule {
	object, excepted, _ := s.cut(exceptions)
	paths, tail := readPlace(object)
	if pointer := object.skip("anything|files|in"); paths == nil && pointer.opens(pronouns) {
		paths, tail = p.pointedFiles(pointer), pointer.skip(pronouns)
	}
	if paths == nil || !isIdle(tail) {
		if described, rest := explained(object); described != nil {
			paths, tail = described, rest
		}
	}
	if tail.opens("to make|to silence|to get") && slices.ContainsFunc(object, func(t token) bool { return looksLikePath(t.raw) }) {
		tail = nil
	}
	if paths == nil {
		return rule{}
	}
	check := lesson.Check{Kind: lesson.PathCheck, Paths: paths, Access: access}
	// A new migration is how an old one is left alone.
	if len(access) > 1 && (object.has("existing|old|applied|merged|committed") || object.has("migration|migrations") && !object.has("anything")) {
		check.Access = slices.DeleteFunc(slices.Clone(access), func(a lesson.Access) bool { return a == lesson.Create })
		tail = tail.skip("that|which|have|has|were|are|already|been|applied|merged|shipped|ran|run|once|theyre")
	}
	if slices.Contains(paths, ".env.*") {
		check.Except = []string{".env.example", ".env.sample", ".env.template"}
	}
	allowed, rest := readPlace(excepted)
	check.Except = append(check.Except, allowed...)
	r := rule{checks: []lesson.Check{check}}.withTail(tail).withTail(rest)
	// "Don't touch the tests" is more often about the task at hand than for good.
	ordinary := !slices.ContainsFunc(object, func(t token) bool { return looksLikePath(t.raw) }) && object.has("test|tests|readme|css|styles|components|python|go|js|ts|javascript|typescript")
	r.unsure = r.unsure || ordinary && !anyHas(p.sentences, lasting)
	return r
}

// explained reads a description that ends in its path: "the protobuf stubs in gen/".
func explained(s span) ([]string, span) {
	description, where, found := s.cut("in|under|inside|,")
	if !found || !description.has("generated|vendored|stubs|fixtures|files|golden") {
		return nil, s
	}
	return readPlace(where)
}

func (p *parser) pointedFiles(s span) []string {
	named := p.mentioned(s, func(rest span) bool { return looksLikePath(rest[0].raw) || rest.opens("lockfile|lock file|migrations") })
	if paths, _ := readPlace(named); paths != nil {
		return paths
	}
	if p.Action.Path != "" && s.opens("that file|this file") {
		return []string{p.Action.Path}
	}
	return nil
}

// trackingRule reads "don't commit .env", which forbids staging it by name.
func (p *parser) trackingRule(s span) rule {
	object, ok := s.after("commit|committing|stage|check in|push")
	if object = object.skip(determiners); !ok || len(object) == 0 || !looksLikePath(object[0].raw) {
		return rule{}
	}
	if construct, _ := object.lookup(constructs); construct != nil {
		return rule{}
	}
	paths, tail := readPlace(object)
	var commands []lesson.Command
	for _, name := range paths {
		name = strings.TrimSuffix(name, "/")
		for _, arg := range []string{name, "*/" + name, name + "/*"} {
			commands = append(commands, lesson.Command{Program: "git", Sub: []string{"add"}, Args: []string{arg}})
		}
	}
	return commandChecks(commands).withTail(tail.skip("to git"))
}
