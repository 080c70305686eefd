package vocab

import (
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// passage is a text prepared for matching.
type passage struct {
	// places holds where each word stands, under the word and the bases it may be a form of.
	places map[string][]int
	// joined is all the words: in a script without spaces a keyword matches inside a run.
	joined string
}

func read(text string) passage {
	found := split(text)
	p := passage{map[string][]int{}, strings.Join(found, "")}
	for i, word := range found {
		for _, form := range appendBases([]string{word}, word) {
			p.places[form] = append(p.places[form], i)
		}
	}
	return p
}

// hits returns the number of a class's keywords that are in p.
func (p passage) hits(c class) (count int) {
	for keyword := range strings.FieldsSeq(c.keywords) {
		first, rest, _ := strings.Cut(keyword, "+")
		if strings.ContainsFunc(keyword, words.Unspaced) && strings.Contains(p.joined, strings.ReplaceAll(keyword, "+", "")) ||
			slices.ContainsFunc(p.places[first], func(at int) bool { return p.continues(at+1, rest) }) {
			count++
		}
	}
	return count
}

func (p passage) continues(at int, keyword string) bool {
	word, rest, _ := strings.Cut(keyword, "+")
	return keyword == "" || slices.Contains(p.places[word], at) && p.continues(at+1, rest)
}

// all returns the classes that have a keyword in p, in order.
func (p passage) all(classes []class) (names []string) {
	for _, c := range classes {
		if p.hits(c) > 0 {
			names = append(names, c.name)
		}
	}
	return names
}

// best returns the class with the most keywords in p.
func (p passage) best(classes []class) string {
	name, most := lesson.General, 0
	for _, c := range classes {
		if count := p.hits(c); count > most {
			name, most = c.name, count
		}
	}
	return name
}

// split keeps C, C++ and C# apart, which splitting into words alone would not.
func split(text string) []string {
	for _, name := range [...][2]string{{"c++", "cpp"}, {"C++", "cpp"}, {"c#", "csharp"}, {"C#", "csharp"}} {
		text = strings.ReplaceAll(text, name[0], name[1])
	}
	return words.Split(text)
}

// appendBases adds what word may be an inflection of. A search stemmer cuts too
// deep for labels: it makes one word of "timing" and "time", and of "animation"
// and "animal". Keywords also need no preparing this way.
func appendBases(bases []string, word string) []string {
	const shortest = 3
	for _, ending := range [...]string{"'s", "ies", "ied", "ing", "ed", "es", "s"} {
		base, ok := strings.CutSuffix(word, ending)
		if !ok || len(base) < shortest {
			continue
		}
		switch ending {
		case "ies", "ied":
			return append(bases, base+"y", base+"ie")
		case "'s", "s":
			return append(bases, base)
		}
		if last := len(base) - 1; base[last] == base[last-1] {
			bases = append(bases, base[:last])
		}
		return append(bases, base, base+"e")
	}
	return bases
}
