package main

import (
	"hash/fnv"
	"math/rand/v2"

	"rlhf/internal/lesson"
)

// The percentages of lessons that have each kind of cue. All have requests.
const (
	withPath    = 45
	withCommand = 25
	withError   = 10
)

var (
	requestShapes = []string{
		"{verb} the {area} {noun} for {name}",
		"can you {verb} the {noun} of the {area} service",
		"the {name} {noun} {harm} the {area} {noun}, fix it",
		"add a {noun} to {name} before {when}",
		"why does {tool} {verb} the {name} {noun}",
	}
	pathShapes    = []string{"{path}", "{path}", "src/{area}/{name}/", "{name}_{noun}.{ext}", "src/{name}/**/*.{ext}"}
	commandShapes = []string{"{tool} {name}", "{tool} {verb} {name}", "scripts/{name}.sh"}
	errorShapes   = []string{"No module named '{name}'", "{name}: {noun} not found", "cannot {verb} {area} {noun} {name}"}
)

// One lesson in broadEvery also has a cue that most calls match.
const broadEvery = 200

// cuesFor depends on the text alone, so that a store which was kept stays true.
func (g *generator) cuesFor(text string) lesson.Cues {
	seed := fnv.New64a()
	seed.Write([]byte(text))
	g = &generator{random: rand.New(rand.NewPCG(seed.Sum64(), 0)), lists: g.lists, zipfs: map[int]*rand.Zipf{}}
	var cues lesson.Cues
	for _, shape := range requestShapes {
		cues.Requests = append(cues.Requests, g.expand(shape))
	}
	some := func(percent int, shapes []string) []string {
		if g.random.IntN(100) >= percent {
			return nil
		}
		return []string{g.expand(g.pick(shapes))}
	}
	cues.Paths, cues.Commands, cues.Errors = some(withPath, pathShapes), some(withCommand, commandShapes), some(withError, errorShapes)
	if g.random.IntN(broadEvery) == 0 {
		cues.Paths = append(cues.Paths, g.expand("*.{ext}"))
	}
	return cues
}
