package vocab

import (
	"slices"
	"strings"

	"rlhf/internal/words"
)

func read(text string) passage {
	found := split(text)
	p := passage{forms: make([][]string, len(found))}
	pool := make([]string, 0, 2*len(found))
	for i, word := range found {
		start := len(pool)
		pool = appendBases(append(pool, word), word)
		p.forms[i] = pool[start:]
	}
	if slices.ContainsFunc(found, isUnspaced) {
		p.unspaced = strings.Join(found, "")
	}
	return p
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
