package main

import (
	"math/rand/v2"
	"strings"
)

// Each list has its commonest words first.
var vocabulary = map[string]string{
	"verb": "run check update validate test log review document cache retry lock rename mock pin encrypt " +
		"rebuild format lint archive compress index paginate sanitize version profile throttle sign seed restart export",
	"noun": "test migration config schema endpoint query build token branch fixture handler cache queue index " +
		"column request response dependency secret timeout worker template route session payload bucket image " +
		"certificate report snapshot webhook cursor manifest metric locale flag socket thread bundle changelog",
	"area": "api database billing auth frontend search payment deploy checkout admin mobile email analytics " +
		"storage inventory gateway scheduler upload notification onboarding shipping catalog audit ledger",
	"tool": "git npm docker pytest make pnpm terraform kubectl eslint cargo psql helm ruff gradle jest prisma redis vite",
	"when": "committing merging deploying releasing pushing refactoring rebasing upgrading tagging publishing",
	"harm": "breaks slows blocks corrupts duplicates leaks hides invalidates",
	"ext":  "go ts py sql yaml tsx rs md",
}

// Every shape has a {unique} name and a {name}: rules that differ in just one
// term could count as a change of mind, and replace each other. None
// bans a program, which would add a thousand proposed guards to the guardCount.
var lessonShapes = []string{
	"Always {verb} the {area} {noun} of {unique} before {when} {name}",
	"Never {verb} the {unique} {noun} in {path}, because it {harm} the {area} {noun} of {name}",
	"Let the {tool} job {verb} the {noun} of the {unique} {area} service and its {name} {noun}",
	"When the {area} {noun} fails in {unique}, {verb} the {name} {noun} first and then {verb} the {noun}",
	"The {unique} {noun} lives in {path} and {harm} the {name} {noun} if it is stale",
	"Don't {verb} {unique} while {when} the {name} {area} {noun}",
	"We decided to {verb} every {area} {noun} in {unique}, since {name} {harm} the {noun} under load",
	"After {when} {unique}, {verb} the {noun} and the {area} {noun} with {tool}; last time a missing {noun} in {name} cost a day",
}

// generator writes seeded text whose words follow Zipf's law, so that a few
// terms are in many lessons and most terms in few.
type generator struct {
	random *rand.Rand
	lists  map[string][]string
	zipfs  map[int]*rand.Zipf
	issued int
}

// sharedNames is how many component names recur across lessons.
const sharedNames = 5000

func newGenerator(seed uint64) *generator {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), lists: map[string][]string{}, zipfs: map[int]*rand.Zipf{}}
	for kind, list := range vocabulary {
		g.lists[kind] = strings.Fields(list)
	}
	return g
}

func (g *generator) rank(among int) int {
	if g.zipfs[among] == nil {
		g.zipfs[among] = rand.NewZipf(g.random, 1.1, 2, uint64(among-1))
	}
	return int(g.zipfs[among].Uint64())
}

// coin spells a number as a word that stemming leaves alone.
func coin(number int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var word []byte
	for ; number > 0 || len(word) < 4; number /= len(consonants) * len(vowels) {
		word = append(word, consonants[number%len(consonants)], vowels[number/len(consonants)%len(vowels)])
	}
	return string(word) + "k"
}

func (g *generator) word(kind string) string {
	switch kind {
	case "name":
		return coin(g.rank(sharedNames))
	case "unique":
		g.issued++
		return coin(sharedNames + g.issued)
	case "path":
		return g.expand("src/{area}/{name}_{noun}.{ext}")
	}
	return g.lists[kind][g.rank(len(g.lists[kind]))]
}

// expand replaces each {kind} with a word of that kind.
func (g *generator) expand(shape string) string {
	before, rest, found := strings.Cut(shape, "{")
	if !found {
		return shape
	}
	kind, after, _ := strings.Cut(rest, "}")
	return before + g.word(kind) + g.expand(after)
}

func (g *generator) pick(from []string) string { return from[g.random.IntN(len(from))] }

func (g *generator) lessons(count int) []string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = g.expand(g.pick(lessonShapes))
	}
	return texts
}

func (g *generator) prose(lines int) string {
	var text strings.Builder
	for range lines {
		text.WriteString(g.expand("\t{verb}(\"{area}\", {noun}) // {name} {harm} the {noun}\n"))
	}
	return text.String()
}

// neutralPrompt holds the commonest terms, so the search has work to do, but
// is about something that no lesson knows.
func (g *generator) neutralPrompt() string {
	return g.expand("Could you explain how {unique} draws the sidebar tooltip for {unique}, and show me a test of its api?")
}

// correction returns a new rule, and a word that only it contains.
func (g *generator) correction() (text, mark string) {
	mark = g.word("unique")
	return g.expand("No, that's wrong. From now on always {verb} the " + mark + " {area} {noun} before {when} {unique}."), mark
}
