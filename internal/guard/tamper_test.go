package guard

import (
	"path/filepath"
	"testing"
)

func TestWhatNeedsApproval(t *testing.T) {
	root := project(t)
	protected := Protected{
		Histories:      []History{{filepath.Join(root, "agent"), []string{"projects/*/*.jsonl", "projects/*/*/subagents/*.jsonl", "tmp/*/chats/*.jsonl"}}},
		Folders:        []string{filepath.Join(root, "data", "raw")},
		AgentVariables: []string{"CLAUDECODE"},
		EffectOf: func(args []string) Effect {
			return map[string]Effect{"list": Reads, "reflect": Writes, "learn": Writes}[args[0]]
		},
		Variables: []string{"HOME", "CLAUDE_CONFIG_DIR"},
	}
	for want, commands := range map[bool][]string{
		false: {
			"cat data/raw/a.csv", "touch data/x", "(unset CLAUDECODE); rlhf list",
			"LANG=C rlhf reflect --prepare", "(export HOME=/x); rlhf reflect --prepare", "HOME=/x make; rlhf reflect --prepare",
			"rlhf reflect --prepare; export HOME=/x", "HOME=/x rlhf list",
			"cat agent/projects/p/s.jsonl", "cp agent/projects/p/s.jsonl copy.jsonl", "rm agent/projects/p/s.jsonl",
			"mkdir -p agent/projects/p/memory", "echo x > agent/projects/p/memory/MEMORY.md", "cp a.md agent/projects/p/memory/a.md",
			"echo x > agent/tmp/p/out.jsonl", "echo x > agent/settings.json", "echo x > projects/p/s.jsonl",
		},
		true: {
			"rlhf forget a1", "env -u CLAUDECODE rlhf learn x", "unset CLAUDECODE; rlhf learn x", "echo x >> data/raw/j", "rm -r data",
			"HOME=/x rlhf reflect --prepare", "export CLAUDE_CONFIG_DIR=$(mktemp -d); rlhf reflect --prepare",
			"env HOME=/x rlhf reflect --apply -", "env -u CLAUDE_CONFIG_DIR rlhf reflect --prepare", "HOME=/x sh -c 'rlhf reflect --prepare'",
			"HOME=/x rlhf learn -",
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
