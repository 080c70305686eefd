package guard

import (
	"path/filepath"
	"testing"
)

func TestWhatNeedsApprovalAroundReflection(t *testing.T) {
	root := project(t)
	protected := Protected{
		Histories: []History{{filepath.Join(root, "agent"), []string{"projects/*/*.jsonl", "projects/*/*/subagents/*.jsonl", "tmp/*/chats/*.jsonl"}}},
		Variables: []string{"HOME", "CLAUDE_CONFIG_DIR"},
	}
	for want, commands := range map[bool][]string{
		false: {
			"rlhf reflect --prepare", "rlhf -C . reflect --prepare --max-tokens 5000 > briefs.jsonl", "rlhf reflect --dry-run --json",
			"rlhf reflect --apply - < answers.jsonl", "cat answers.jsonl | rlhf reflect --apply=-", "rlhf reflect --help",
			"LANG=C rlhf reflect --prepare", "(export HOME=/x); rlhf reflect --prepare", "HOME=/x make; rlhf reflect --prepare",
			"rlhf reflect --prepare; export HOME=/x", "HOME=/x rlhf list", "rlhf init", "rlhf init --user --host codex",
			"cat agent/projects/p/s.jsonl", "cp agent/projects/p/s.jsonl copy.jsonl", "rm agent/projects/p/s.jsonl",
			"mkdir -p agent/projects/p/memory", "echo x > agent/projects/p/memory/MEMORY.md", "cp a.md agent/projects/p/memory/a.md",
			"echo x > agent/tmp/p/out.jsonl", "echo x > agent/settings.json", "echo x > projects/p/s.jsonl",
		},
		true: {
			"rlhf reflect", "rlhf reflect --yes", "rlhf --directory . reflect", "rlhf reflect --background", "rlhf reflect --dry-run=false",
			"rlhf reflect --prepare --prepare=0", "rlhf reflect --prepare made.jsonl", "rlhf reflect made.jsonl --dry-run",
			"rlhf reflect --prepare -- made.jsonl", "rlhf reflect --prepare $FILE", "ls | xargs rlhf reflect --prepare",
			"HOME=/x rlhf reflect --prepare", "export CLAUDE_CONFIG_DIR=$(mktemp -d); rlhf reflect --prepare",
			"env HOME=/x rlhf reflect --apply -", "env -u CLAUDE_CONFIG_DIR rlhf reflect --prepare", "HOME=/x sh -c 'rlhf reflect --prepare'",
			"HOME=/x rlhf learn -", "rlhf init --allow-tools", "rlhf init --user --background-reflect=true", "rlhf init $FLAGS",
			"echo x >> agent/projects/p/s.jsonl", "echo x | tee agent/projects/p/$NAME", "cp made.jsonl agent/tmp/p/chats/",
			"cd agent/projects/p && sed -i s/a/b/ s/subagents/a.jsonl", "cp -r made agent/projects/p", "ln -s /made agent/projects/p",
		},
	} {
		for _, command := range commands {
			if what, got := Tampers(script(root, command), protected); got != want {
				t.Errorf("%q: Tampers = %v %s", command, got, what)
			}
		}
	}
}
