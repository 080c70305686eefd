package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"rlhf/internal/guard"
)

// A command that is added here must be safe for an agent to run unasked.
const unasked = "|check|context|detect|doctor|down|export|export csv|export dpo|export jsonl|export kto|export markdown|export parquet|" +
	"guard|guard list|guard show|guard test|index|ingest|learn|list|maintain|mcp|metrics|model|model path|promote|query|recall|" +
	"report|review|rules|show|stats|status|statusline|sync history|team|team list|up|version|why"

func TestApprovalOfEveryCommand(t *testing.T) {
	var walk func(cmd *cobra.Command, spelling []string)
	walk = func(cmd *cobra.Command, spelling []string) {
		free := slices.Contains(strings.Split(unasked, "|"), strings.TrimSpace(strings.TrimPrefix(cmd.CommandPath(), "rlhf")))
		if got := EffectOf(spelling); (got != guard.NeedsApproval) != free {
			t.Errorf("%q has effect %d", spelling, got)
		}
		for name := range strings.FieldsSeq(strings.ReplaceAll(cmd.Annotations[keyUnless]+" "+cmd.Annotations[keyOnlyWith], ",", "")) {
			if flag, isFlag := strings.CutPrefix(name, "--"); isFlag && cmd.Flag(flag) == nil {
				t.Errorf("%s declares %s, which it lacks", cmd.CommandPath(), name)
			}
		}
		for _, sub := range cmd.Commands() {
			for _, name := range append(sub.Aliases, sub.Name()) {
				if sub.Runnable() {
					walk(sub, append(slices.Clone(spelling), name))
				}
			}
		}
	}
	walk(Commands(), []string{"-C", "shop", "--json"})
	walk(newLegacyRoot(&runner{}), []string{"--stats"})
}
