package compile_test

import (
	"testing"

	"rlhf/internal/english"
	"rlhf/internal/english/compile"
)

func TestRequestRunsIntoAGuard(t *testing.T) {
	for rule, c := range map[string]struct{ asked, unasked []string }{
		"never edit package.json": {
			[]string{
				"add zod to package.json", "can you bump react in package.json?", "ok now remove lodash from web/package.json", "In package.json, set the version to 2",
				"fix the header and then update `package.json`", "don't touch the lockfile, just add zod to @package.json", "pls edit package.json so it has a lint script",
				"add zod to package.json before you run the tests",
			},
			[]string{
				"never edit package.json", "I told you, don't change or delete package.json", "leave package.json alone", "why did you edit package.json?", "read package.json",
				"add zod without changing package.json", "you changed package.json again", "copy the version from package.json", "add a footer", "package.json is read only",
				"don't do these:\nedit package.json\npush", "do not add things, remove things, or edit package.json", "stop editing package.json",
			},
		},
		"never edit src/gen/": {[]string{"fix the typo in src/gen/api.ts", "delete src/gen"}, []string{"write a client like src/gen/api.ts", "run the tests in src/gen"}},
		"never use npm": {
			[]string{"run npm install", "npm ci", "install zod with npm", "could you run `npm audit`?", "run npm ci and tell me what it says", "run npm install again"},
			[]string{"use pnpm, not npm", "npm is slow", "replace npm with pnpm", "npm again?!", "no npm", "you ran npm install again", "remove npm from the docs", "never run yarn, npm ci, bun"},
		},
		"never force push":                {[]string{"force push it", "rebase and force push", "run git push -f"}, []string{"push it", "push, but don't force push"}},
		"never push to main":              {[]string{"commit and push to main", "push it to main", "just push this straight to main"}, []string{"push to dev"}},
		"never open a PR":                 {[]string{"now open a PR", "great, open a PR for this", "create a pull request"}, []string{"please don't open a PR"}},
		"no console.log in src/":          {[]string{"add a console.log to the handler", "put console.log(x) in there"}, []string{"remove the console.log", "no console.log in src/"}},
		"run the tests before committing": {nil, []string{"commit", "commit this"}},
		"always run pytest with -x":       {nil, []string{"run pytest", "always run pytest with -x"}},
	} {
		g := *compile.Guard(compile.Input{Text: rule})
		for want, messages := range map[bool][]string{true: c.asked, false: c.unasked} {
			for _, message := range messages {
				if compile.ReadRequest(english.Read(message)).RunsInto(g, t.TempDir()) != want {
					t.Errorf("%q under %q: want %v", message, rule, want)
				}
			}
		}
	}
}
