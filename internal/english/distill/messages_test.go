package distill

import (
	_ "embed"
	"strings"
	"testing"

	"rlhf/internal/english"
	"rlhf/internal/lesson"
)

//go:embed testdata/messages.txt
var messages string

func TestMessagesMakeTheirRulesAndNoOthers(t *testing.T) {
	for line := range strings.Lines(messages) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		text, rules, isRule := strings.Cut(line, " => ")
		var want []string
		if isRule {
			want = strings.Split(strings.ToLower(rules), " | ")
		}
		got := Prompt(english.Read(strings.ReplaceAll(text, `\n`, "\n")), lesson.Turn{})
		ok := len(got) == len(want)
		for i := 0; ok && i < len(want); i++ {
			ok = got[i].Standing && strings.Contains(strings.ToLower(got[i].Text), want[i])
		}
		if !ok {
			t.Errorf("%s made %q", line, joined(got))
		}
	}
}

func TestHowFarARuleReaches(t *testing.T) {
	for extent, texts := range map[lesson.Extent][]string{
		lesson.ThisSession: {
			"don't run npm install, I already did", "please don't open a PR", "dont touch package.json", "leave src/cart.ts alone", "hands off infra/prod",
			"stop running git fetch", "stop pushing to main, CI is busy", "don't use docker, I'm on the train", "do not edit schema.sql, I'll do it",
			"no more commits please", "use userId not user_id", "avoid git rebase", "remember: don't deploy today", "Don't use sudo here",
			"don't use npm, use the copy I downloaded", "don't push without me", "don't edit a.yaml again, I fixed it by hand", "dont open a PR, we always do that on friday",
		},
		"": {
			"no, use pnpm not npm", "never use yarn here", "stop using pip install, we use uv add here", "always sign commits", "we use zustand",
			"from now on don't open a PR", "don't use sudo in this project", "don't edit gen/, it's generated", "I told you, don't run npm install",
			"don't use npm, use pnpm", "no console.log in src/", "don't push without running make check", "we use vitest, dont run jest",
			"remember: the api runs on port 8010", "Please remember: it listens on IPv6 only", "ok and remember this: staging fails on Mondays",
			"remember: 注释用中文", "never commit, I'll do it myself", "don't hand edit yarn.lock",
		},
		lesson.EveryProject: {
			"never use yarn in all my projects", "In all my projects, use tabs", "use uv, not pip, across all of my repos.", "don't use sudo in any of my projects",
			"Never force push. That goes for all my projects.", "remember: in every project, sign the commits", "for all my projects:\n- sign commits",
		},
	} {
		for _, text := range texts {
			got := Prompt(english.Read(text), lesson.Turn{})
			if len(got) == 0 || got[len(got)-1].Extent != extent || extent == lesson.EveryProject && strings.Contains(got[0].Text, "project") {
				t.Errorf("%q made %+v, want extent %q", text, got, extent)
			}
		}
	}
}
