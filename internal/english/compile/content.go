package compile

import (
	"slices"
	"strings"
	"unicode"

	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

// contentRule reads things that must not be written, and where.
func (p *parser) contentRule(s phrase.Span) rule {
	object := s
	if construct, _ := s.Lookup(constructs); construct == nil {
		object, _ = s.After(addVerbs + "|" + runVerbs)
	}
	texts, tail := p.readTexts(object)
	if texts == nil {
		return rule{}
	}
	where, excepted, _ := tail.Skip(harmless).Cut(exceptions)
	paths, except, rest := readScope(where)
	allowed, unread := readPlace(excepted)
	var r rule
	for _, text := range texts {
		check := lesson.Check{Kind: lesson.ContentCheck, Text: text, Paths: paths, Except: slices.Concat(except, allowed)}
		check.IgnoreCase = strings.Contains(text, " ") && text == strings.ToUpper(text)
		if paths == nil {
			check.Paths = homeOf(text)
		}
		r.checks = append(r.checks, asCode(check))
		// What stands for "and so on" is never written out.
		r.unsure = r.unsure || strings.Contains(text, "...") || strings.Contains(text, "…") || strings.Index(text, "<") > 0 && strings.ContainsAny(text, "/ (")
	}
	if explainsUse(rest) {
		rest = nil
	}
	return r.withTail(rest).withTail(unread)
}

const (
	anyPattern = `(?:[:<|&,=>]\s*|\b(?:as|extends|keyof)\s+)any\b`
	// These surround the name of a function, as opposed to a method.
	callStart, callEnd = `(?m)(?:^|[^.\w])`, `\(`
	// keywords mean nothing in a comment or a string.
	keywords phrase.List = "console.log|debugger|var|goto|puts|as any|.unwrap()"
)

// asCode spares comments, strings and methods where the text is plainly code.
func asCode(check lesson.Check) lesson.Check {
	name, isCall := strings.CutSuffix(check.Text, "(")
	switch {
	case check.Text == string(anyType):
		check.Text, check.Pattern, check.CodeOnly = "", anyPattern, true
	case isCall && builtins.Holds(name):
		check.Text, check.Pattern, check.CodeOnly = "", callStart+name+callEnd, true
	default:
		check.CodeOnly = keywords.Holds(check.Text) || isIdentifier(name, isCall)
	}
	return check
}

// isIdentifier tells a name in code from what may belong in a comment or a
// string, such as a linter's directive, a module or SQL.
func isIdentifier(name string, isCall bool) bool {
	name, isMacro := strings.CutSuffix(name, "!")
	if !strings.ContainsFunc(name, unicode.IsLower) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && r != '.' && r != '_' }) {
		return false
	}
	return isCall || isMacro || strings.ContainsFunc(name[1:], unicode.IsUpper)
}

// textOf returns some text that a check forbids, also where it has one of this
// package's patterns.
func textOf(check lesson.Check) string {
	switch name, isCall := strings.CutPrefix(check.Pattern, callStart); {
	case isCall:
		return strings.TrimSuffix(name, callEnd) + "("
	case check.Pattern == anyPattern:
		return string(anyType)
	case check.Pattern == emojiPattern:
		return "🎉"
	}
	return check.Text
}

// homeOf limits a text to the language in which it means what the user meant.
func homeOf(text string) []string {
	switch {
	case anyType.Holds(text), text == "as any":
		return []string{"*.ts", "*.tsx"}
	case text == "var":
		return []string{"*.js", "*.jsx", "*.ts", "*.tsx"}
	case text == "import *":
		return []string{"*.py"}
	}
	return nil
}

func readScope(s phrase.Span) (paths, except []string, rest phrase.Span) {
	where, ok := s.After(places)
	if !ok {
		return nil, nil, s
	}
	where = where.Skip(determiners)
	if rest, ok := where.After(shippedCode); ok {
		paths, rest = readPlace(rest)
		return paths, testFiles.Items(), rest
	}
	if where.Opens("new") || len(where) > 0 && namesPlatform(where[0]) {
		return nil, nil, s
	}
	if paths, rest = readPlace(where); paths != nil {
		return paths, nil, rest
	}
	if rest, ok := where.After(wholeCode); ok {
		return nil, nil, rest
	}
	// A description may end in its path: "the dbt models (models/**/*.sql)".
	if at := slices.IndexFunc(where, func(t phrase.Token) bool { return looksLikePath(t.Raw) }); at > 0 && at <= 4 && !where[:at].Has(conditions+"|"+joiners+"|new") || at > 1 && at <= 4 && where[at-1].Mark == "(" {
		paths, rest = readPlace(where[at:])
		return paths, nil, rest
	}
	return nil, nil, s
}

// namesPlatform reports whether a word such as .NET or Next.js may name a product, and no file.
func namesPlatform(t phrase.Token) bool {
	name := strings.TrimSuffix(strings.TrimPrefix(t.Raw, "."), ".js")
	return !t.IsCode() && name != t.Raw && name != "" && unicode.IsUpper(rune(name[0])) && !strings.ContainsAny(name, "/*.")
}

func (p *parser) readTexts(s phrase.Span) (all []string, tail phrase.Span) {
	for {
		texts, rest := p.readText(s)
		if texts == nil {
			return all, tail
		}
		all, tail = append(all, texts...), rest
		var more bool
		if s, more = rest.Skip("statements|calls|comments").After(joiners); !more {
			return all, tail
		}
		s = s.Skip(joiners)
	}
}

// readText reads the name of a construct, or a piece of code.
func (p *parser) readText(s phrase.Span) ([]string, phrase.Span) {
	for ; len(s) > 0; s = s[1:] {
		if texts, rest := s.Lookup(constructs); texts != nil {
			return texts, rest
		}
		if s.Opens("any") && (len(s) == 1 || s[1:].Opens("in|as a type|anywhere|here")) {
			return anyType.Items(), s[1:].Skip("as a type")
		}
		if !s.Opens(determiners + "|debug|leftover|new") {
			break
		}
	}
	if len(s) == 0 {
		return nil, s
	}
	word := s[0].Raw
	if word == "any" {
		return anyType.Items(), s[1:]
	}
	if texts := phrase.Meaning(word, constructs).Items(); texts != nil {
		return texts, s[1:]
	}
	if name := strings.TrimSuffix(strings.ToLower(word), ".js"); libraries.Holds(name) {
		return []string{"from '" + name + "'", `from "` + name + `"`, "require('" + name + "')", `require("` + name + `")`, "import " + name, "from " + name + " import"}, s[1:].Skip("library")
	}
	if (word == "#" || word == "//") && len(s) > 1 && !s[1:].Opens(harmless+"|"+places) {
		return []string{s[1].Raw}, s[2:]
	}
	if !isCodeText(s) {
		return nil, s
	}
	// "print()" stands for every call.
	if strings.HasSuffix(word, "()") || strings.HasSuffix(word, "(...)") {
		word = word[:strings.LastIndex(word, "(")+1]
	}
	return []string{word}, s[1:]
}

// isCodeText reports whether s begins with something that only code would hold.
func isCodeText(s phrase.Span) bool {
	word := s[0].Raw
	if len(word) < 2 || isFlag(word) || strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		return false
	}
	inFiles := false
	if where, ok := s[1:].Skip(harmless).After("in|under|inside"); ok {
		paths, _ := readPlace(where)
		inFiles = paths != nil
	}
	if looksLikePath(word) {
		// "os.env" and ".sleep" read as paths, but no path lies inside a file.
		return inFiles && !strings.ContainsAny(word, "/*") && !extensions.Holds(word[strings.LastIndex(word, ".")+1:]) && !s[1:].Opens("files|file")
	}
	if s[0].IsCode() {
		return true
	}
	camel := strings.ContainsFunc(word[1:], unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower) && !styles.Holds(s[0].Word)
	marked := strings.ContainsAny(word, "(.@!:_#$<") && strings.ContainsFunc(word, unicode.IsLetter) && !styles.Holds(s[0].Word)
	return marked || camel && (inFiles || unicode.IsLower(rune(word[0]))) || word == "!!"
}
