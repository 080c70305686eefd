package guard

import (
	"path"
	"strings"

	"rlhf/internal/words"
)

// syntax says how a language writes what is not code. Each field is a list.
type syntax struct {
	// lines start a comment that ends with its line, and blocks are the two ends of another.
	lines, blocks string
	// quotes delimit a string that ends with its line, long one that may go on,
	// and raw one in which a backslash is no escape.
	quotes, long, raw string
}

// syntaxOf returns no syntax for an unknown language, all of which then counts as code.
func syntaxOf(name string) syntax {
	const slashes, stars, both, triple = "//", "/* */", `" '`, `""" '''`
	kind := strings.ToLower(path.Base(name))
	kind = kind[strings.LastIndexByte(kind, '.')+1:]
	for _, language := range []struct {
		kinds string
		syntax
	}{
		{"js jsx mjs cjs ts tsx mts cts", syntax{slashes, stars, both, "`", ""}},
		{"vue svelte astro html htm", syntax{slashes, stars + " <!-- -->", both, "`", ""}},
		{"go", syntax{slashes, stars, both, "", "`"}},
		{"c h cc cpp cxx hpp m mm cs java kt kts scala swift dart groovy gradle proto zig sol jsonc scss less", syntax{slashes, stars, both, triple, ""}},
		{"rs", syntax{slashes, stars, "", `"`, ""}},
		{"php", syntax{"// #", stars, "", both, ""}},
		{"css", syntax{"", stars, both, "", ""}},
		{"py pyi ex exs jl toml graphql", syntax{"#", "", both, triple, ""}},
		{"rb rake pl r yml yaml dockerfile makefile mk", syntax{"#", "", both, "", ""}},
		{"sh bash zsh", syntax{"#", "", "", `"`, "'"}},
		{"ps1", syntax{"#", "<# #>", "", "", both}},
		{"tf hcl nix", syntax{"# //", stars, `"`, "", ""}},
		{"sql", syntax{"--", stars, "", "", "'"}},
		{"lua", syntax{"--", "--[[ ]]", both, "", ""}},
		{"hs elm", syntax{"--", "{- -}", `"`, "", ""}},
		{"clj cljs el lisp", syntax{";", "", "", `"`, ""}},
		{"xml", syntax{"", "<!-- -->", "", "", ""}},
	} {
		if words.Among(kind, language.kinds) {
			return language.syntax
		}
	}
	return syntax{}
}

// span is one way to write a comment or a string.
type span struct {
	open, shut                 string
	isString, escapes, oneLine bool
}

// spans puts the longer of two openings that start alike first.
func (s syntax) spans() (all []span) {
	for ends := strings.Fields(s.blocks); len(ends) > 1; ends = ends[2:] {
		all = append(all, span{open: ends[0], shut: ends[1]})
	}
	for open := range strings.FieldsSeq(s.lines) {
		all = append(all, span{open: open, shut: "\n"})
	}
	for i, list := range []string{s.raw, s.long, s.quotes} {
		for quote := range strings.FieldsSeq(list) {
			all = append(all, span{open: quote, shut: quote, isString: true, escapes: i > 0, oneLine: i > 1})
		}
	}
	return all
}

// codeOf blanks the comments of a file and the insides of its strings. Every
// other byte stays where it is.
func codeOf(name, text string) string {
	spans, code := syntaxOf(name).spans(), []byte(text)
	for at := 0; at < len(text); {
		next := at + 1
		switch {
		case text[at] == '\\':
			next++
		case strings.HasPrefix(text[at:], `'"'`):
			next += 2
		default:
			for _, s := range spans {
				if text[at] == s.open[0] && s.opensAt(text, at) {
					next = s.blank(code, text, at)
					break
				}
			}
		}
		at = next
	}
	return string(code)
}

// opensAt knows that $#, ${#list}, #[attribute] and https:// start no comment.
func (s span) opensAt(text string, at int) bool {
	rest, before := text[at:], text[:at]
	switch {
	case !strings.HasPrefix(rest, s.open):
		return false
	case s.open == "#":
		return !strings.HasSuffix(before, "$") && !strings.HasSuffix(before, "${") && !strings.HasPrefix(rest, "#[")
	}
	return s.open != "//" || !strings.HasSuffix(before, ":")
}

// blank clears the span that opens at start, and returns where the code goes on.
func (s span) blank(code []byte, text string, start int) int {
	from := start + len(s.open)
	to, closed := s.end(text, from)
	if s.oneLine && !closed {
		return from // An apostrophe, or a quote in a regular expression.
	}
	next := min(to+len(s.shut), len(text))
	if !s.isString {
		from, to = start, next
	}
	isTemplate, depth := s.open == "`" && s.escapes, 0
	for i := from; i < to; i++ {
		switch c := text[i]; {
		case c == '{' && (depth > 0 || isTemplate && text[i-1] == '$'):
			depth++
		case c == '}' && depth > 0:
			depth--
		case c != '\n' && depth == 0:
			code[i] = ' '
		}
	}
	return next
}

func (s span) end(text string, from int) (at int, closed bool) {
	for at = from; at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], s.shut):
			return at, true
		case s.oneLine && text[at] == '\n':
			return at, false
		case s.escapes && text[at] == '\\':
			at++
		}
	}
	return len(text), false
}
