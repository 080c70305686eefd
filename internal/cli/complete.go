package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

// maxCompletions is more ids than anyone picks from at a prompt.
const maxCompletions = 200

// completeFrom completes from the memory as it was last indexed. It neither
// waits for a lock nor writes, and a failure only means no suggestions.
func (a *runner) completeFrom(suggest func(mem *app.App, typed string) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		mem, err := app.Open(app.Options{Dir: a.dir})
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		defer mem.Close()
		return suggest(mem, typed), cobra.ShellCompDirectiveNoFileComp
	}
}

// completeIDs offers the lessons that are in use, or those that are not.
func (a *runner) completeIDs(active bool) cobra.CompletionFunc {
	return a.completeFrom(func(mem *app.App, typed string) (found []string) {
		for _, l := range mem.Peek(typed, active, maxCompletions) {
			found = append(found, cobra.CompletionWithDesc(l.ID, words.Clip(words.OneLine(l.Text), 60)))
		}
		return found
	})
}

// completeID offers them for the first argument only.
func (a *runner) completeID(active bool) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeIDs(active)(cmd, args, typed)
	}
}

func (a *runner) addSceneFlag(cmd *cobra.Command, scene *string, usage string) {
	cmd.Flags().StringVar(scene, "scene", "", usage)
	scenes := a.completeFrom(func(mem *app.App, _ string) []string { return mem.Scenes() })
	_ = cmd.RegisterFlagCompletionFunc("scene", scenes) // fails only for a flag that does not exist
}

// addChoiceFlag adds a flag whose choices show in the help and are completed.
func addChoiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, choices []T) {
	names := mapped(choices, func(choice T) string { return string(choice) })
	cmd.Flags().Func(name, usage+": "+strings.Join(names, ", "), func(text string) error {
		*value = T(text)
		return memory.CheckChoice(name, value, choices)
	})
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
}
