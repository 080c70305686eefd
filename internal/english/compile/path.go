package compile

import (
	"path"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

func looksLikePath(word string) bool {
	if word == "" || strings.ContainsAny(word, "() \"'<>=@!:") || isFlag(word) || strings.Trim(word, "./*") == "" {
		return false
	}
	lower := strings.ToLower(word)
	// "CI/CD" and "I/O" are abbreviations.
	if strings.Contains(strings.Trim(word, "/"), "/") && word == strings.ToUpper(word) && word != lower && !strings.ContainsAny(word, ".*") && !strings.HasSuffix(word, "/") {
		return false
	}
	extension := strings.TrimPrefix(path.Ext(lower), ".")
	return strings.ContainsAny(word, "/*") || word[0] == '.' || extensions.Holds(extension) || bareFiles.Holds(lower) || plainFolders.Holds(lower)
}

func namesPath(s phrase.Span) bool {
	return slices.ContainsFunc(s, func(t phrase.Token) bool { return looksLikePath(t.Raw) })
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
func readFiles(s phrase.Span) (patterns []string, rest phrase.Span) {
	if len(s) == 0 {
		return nil, s
	}
	if patterns, rest = s.Lookup(fileClasses); patterns != nil && !rest.Opens("folder|dir|directory") {
		return patterns, rest
	}
	word := s[0].Raw
	var endings []string
	for part := range strings.SplitSeq(s[0].Word, "/") {
		if part = strings.TrimPrefix(part, "."); extensions.Holds(part) && part != "env" && part != "db" && part != "key" {
			endings = append(endings, "*."+part)
		}
	}
	switch {
	case len(endings) == strings.Count(word, "/")+1 && !s[1:].Opens("folder|dir|directory"):
		return endings, s[1:]
	case looksLikePath(word):
		return []string{pattern(word)}, s[1:]
	case s[1:].Opens("folder|dir|directory") && !s.Opens(determiners+"|root|same|other|parent|home|current|wrong"):
		return []string{word + "/"}, s[2:]
	case s[0].IsCode() && (word == "Makefile" || word == "Dockerfile"):
		return []string{word}, s[1:]
	}
	return nil, s
}

// readPlace reads a list of files, each perhaps narrowed: "python files under src/".
func readPlace(s phrase.Span) (all []string, tail phrase.Span) {
	tail = s
	for {
		s = s.Skip(determiners + "|existing|applied|already applied|merged|committed|" + containers + "|" + places)
		patterns, rest := readFiles(s)
		if patterns == nil && s.Opens(placeFolders) && isIdle(s[1:]) {
			patterns, rest = []string{s[0].Word + "/"}, s[1:]
		}
		if patterns == nil {
			return all, tail
		}
		isClass := !looksLikePath(s[0].Raw)
		rest = rest.Skip(containers)
		if inner, ok := rest.After(places + "|,"); ok || isClass {
			if folders, after := readPlace(inner); folders != nil && (isClass || !rest.Opens(",")) {
				patterns, rest = narrowed(patterns, folders), after
			}
		}
		all, tail = append(all, patterns...), rest
		var more bool
		if s, more = rest.After(joiners); !more {
			return all, tail
		}
		s = s.Skip(joiners)
	}
}

// narrowed returns the patterns for files of some kinds in some folders.
func narrowed(kinds, folders []string) []string {
	var patterns []string
	for _, folder := range folders {
		if len(kinds) == 1 && path.Ext(kinds[0]) != "" && !strings.ContainsAny(kinds[0]+folder, "*") && path.Ext(folder) == "" {
			patterns = append(patterns, strings.TrimSuffix(folder, "/")+"/**/"+kinds[0])
			continue
		}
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
func (p *parser) accessRule(s phrase.Span) rule {
	var access []lesson.Access
	moves := s.Opens("move|rename") || s.Opens("remove|removing") && s.Has("anything")
	for s.Opens(fileVerbs) {
		switch {
		case s.Opens(editVerbs):
			access = append(access, lesson.Writes...)
		case s.Opens(deleteVerbs):
			access = append(access, lesson.Delete)
		case s.Opens(createVerbs):
			access = append(access, lesson.Create)
		default:
			access = append(access, lesson.Read)
		}
		s = s[s.Opening(fileVerbs):].Skip(joiners)
	}
	if access == nil {
		return rule{}
	}
	slices.Sort(access)
	r := p.pathRule(s, slices.Compact(access))
	// A check on deleting everything says more than a ban on moving.
	r.unsure = r.unsure || moves && r.checks != nil && r.checks[0].Paths[0] == "*"
	return r
}

func (p *parser) pathRule(s phrase.Span, access []lesson.Access) rule {
	object, excepted, _ := s.Cut(exceptions)
	paths, tail := readPlace(object)
	if pointer := object.Skip("anything|files|in"); paths == nil && pointer.Opens(pronouns) {
		paths, tail = p.pointedFiles(pointer), pointer.Skip(pronouns)
	}
	if paths == nil || !isIdle(tail) {
		if described, rest := explained(object); described != nil {
			paths, tail = described, rest
		}
	}
	if tail.Opens("to make|to silence|to get") && namesPath(object) {
		tail = nil
	}
	if rest, ok := object.Skip("any|a").After("files|file|anything"); paths == nil && ok && slices.Equal(access, []lesson.Access{lesson.Delete}) && isIdle(rest) {
		paths, tail = []string{"*"}, rest
	}
	if paths == nil {
		return rule{}
	}
	check := lesson.Check{Kind: lesson.PathCheck, Paths: paths, Access: access}
	// A new migration is how an old one is left alone.
	if len(access) > 1 && (object.Has("existing|old|applied|merged|committed") || object.Has("migration|migrations") && !object.Has("anything")) {
		check.Access = slices.DeleteFunc(slices.Clone(access), func(a lesson.Access) bool { return a == lesson.Create })
		tail = tail.Skip("that|which|have|has|were|are|already|been|applied|merged|shipped|ran|run|once|theyre")
	}
	if slices.Contains(paths, ".env.*") {
		check.Except = []string{".env.example", ".env.sample", ".env.template"}
	}
	if slices.Contains(paths, "*.lock") {
		check.Except = append(check.Except, ".git/")
	}
	allowed, rest := readPlace(excepted)
	check.Except = append(check.Except, allowed...)
	r := rule{checks: []lesson.Check{check}}.withTail(tail).withTail(rest)
	// "Don't touch the tests" is more often about the task at hand than for good.
	ordinary := !namesPath(object) && object.Has("test|tests|readme|css|styles|components|python|go|js|ts|javascript|typescript")
	r.unsure = r.unsure || ordinary && !anyHas(p.sentences, english.Lasting)
	return r
}

// explained reads a description that ends in its path: "the protobuf stubs in gen/".
func explained(s phrase.Span) ([]string, phrase.Span) {
	description, where, found := s.Cut("in|under|inside|,")
	if !found || !description.Has("generated|vendored|stubs|fixtures|files|golden") {
		return nil, s
	}
	return readPlace(where)
}

func (p *parser) pointedFiles(s phrase.Span) []string {
	isFile := func(rest phrase.Span) bool {
		return looksLikePath(rest[0].Raw) || rest.Opens("lockfile|lock file|migrations")
	}
	named := p.mentioned(s, isFile)
	if s.Opens("it") && named != nil && p.isHarmedByProgram(s, named) {
		return nil
	}
	if paths, rest := readPlace(named); paths != nil {
		// Of two files, nothing tells which one a pronoun means.
		listed := named[:len(named)-len(rest)]
		isRival := func(other phrase.Span) bool {
			return isFile(other) && !slices.ContainsFunc(listed, func(t phrase.Token) bool { return t.Raw == other[0].Raw })
		}
		if p.mentioned(s, isRival) != nil || listed.Has("from|to|into") || s.Opens("it") && listed.Has(joiners) {
			return nil
		}
		return paths
	}
	if p.Action.Path != "" && s.Opens("that file|this file") {
		return []string{p.Action.Path}
	}
	return nil
}

// isHarmedByProgram recognises "yarn breaks the lockfile, so stay away from it",
// where the pronoun may as well stand for the program as for the file.
func (p *parser) isHarmedByProgram(pronoun, file phrase.Span) bool {
	program := p.mentioned(pronoun, p.standsOutAsProgram)
	gap := len(program) - len(file)
	return gap > 0 && program[gap].Is(file[0]) && !program[1:].Opens(makes) &&
		!anyHas(p.sentences, "edit|editing|modify|hand-edit|delete|overwrite|by hand")
}

// trackingRule reads "don't commit .env", which forbids staging it by name.
func (p *parser) trackingRule(s phrase.Span) rule {
	object, ok := s.After("commit|committing|stage|check in|push")
	if object = object.Skip(determiners); !ok || len(object) == 0 || !looksLikePath(object[0].Raw) {
		return rule{}
	}
	if construct, _ := object.Lookup(constructs); construct != nil {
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
	return commandChecks(commands).withTail(tail.Skip("to git"))
}
