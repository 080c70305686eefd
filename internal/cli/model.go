package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/embed/model"
	"rlhf/internal/embed/model/files"
	"rlhf/internal/embed/model/hub"
	"rlhf/internal/words"
)

func newModelCmd(a *runner) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "model",
		Annotations: agentReads(),
		Short:       "Fetch or locate the model that searches by meaning",
		Example:     "  rlhf model pull\n  rlhf model path",
		Args:        cobra.NoArgs,
		RunE:        func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newModelPullCmd(a), newModelPathCmd(a))
	return cmd
}

func newModelPullCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:   "pull [fast|better|multilingual|HUB_NAME|FOLDER]",
		Short: "Fetch and prepare a model, and use it from now on",
		Long: `Fetch a model from the Hugging Face hub or copy it from a folder, verify and
prepare it, and use it in all your projects from now on.

  fast           sentence-transformers/all-MiniLM-L6-v2, 91 MB (the default)
  better         intfloat/e5-small-v2, 134 MB
  multilingual   sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, 480 MB

The first two read only English. With multilingual, a request in one language
finds a lesson in another.

A model that is already here is only checked, and repaired if it is damaged.
HF_ENDPOINT, HF_TOKEN, HF_HOME, HF_HUB_OFFLINE and HTTPS_PROXY apply.`,
		Example:           "  rlhf model pull\n  rlhf model pull multilingual\n  rlhf model pull ~/Downloads/all-MiniLM-L6-v2",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{model.Fast, model.Better, model.Multilingual}, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			pulled, err := a.pullModel(cmd.Context(), append(args, model.Fast)[0])
			if err != nil {
				return err
			}
			if model.Overridden() {
				a.say("RLHF_MODEL is set and takes its place; unset it to use this model")
			} else if pulled.Changed {
				if err := a.withMemory(reindexIfStored)(cmd, nil); err != nil {
					return fmt.Errorf("the model is ready, but this project's index is not: %w", err)
				}
			}
			return a.printIfJSON(pulled)
		},
	}
}

func reindexIfStored(cmd *cobra.Command, _ []string, mem *app.App) error {
	if !mem.Own.Exists() {
		return nil
	}
	return mem.Reindex(cmd.Context())
}

func newModelPathCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:         "path",
		Annotations: agentReads(),
		Short:       "Print the folder of the model in use",
		Long:        "Print the folder of the model in use. RLHF_MODEL takes it, under any HOME.",
		Example:     `  export RLHF_MODEL="$(rlhf model path)"`,
		Args:        noArgs(),
		RunE: func(*cobra.Command, []string) error {
			if err := model.Ensure(); err != nil {
				return err
			}
			m, err := model.Open()
			if err != nil {
				return err
			}
			defer m.Close()
			dir, err := model.Dir()
			if err != nil {
				return err
			}
			return a.print(map[string]string{"name": m.Name(), "path": dir}, func(w io.Writer) { fmt.Fprintln(w, dir) })
		},
	}
}

func (a *runner) pullModel(ctx context.Context, from string) (model.Pulled, error) {
	pulled, err := model.Pull(ctx, from, puller{a, newProgress(a.Err)})
	if err != nil {
		return pulled, err
	}
	verb := "already using"
	if pulled.Changed {
		verb = "now using"
	}
	a.say("%s %s, in %s", verb, words.OneLine(pulled.Name), words.OneLine(pulled.Dir))
	return pulled, nil
}

// puller downloads from the hub, and shows a pull on stderr.
type puller struct {
	runner   *runner
	progress *progress
}

func (p puller) Step(what string) { p.runner.say("%s", words.OneLine(what)) }

func (p puller) Fetch(ctx context.Context, repo string, wanted []files.File, dir, previous string) (files.Snapshot, error) {
	client, err := hub.FromEnvironment()
	if err != nil {
		return files.Snapshot{}, err
	}
	client.Progress, client.Waiting = p.downloaded, p.Step
	return client.Fetch(ctx, repo, wanted, dir, previous)
}

func (p puller) downloaded(file string, done, total int64) {
	const width = 30
	label := fmt.Sprintf("%s (%.1f MB)", file, float64(total)/1e6)
	if p.progress.terminal {
		label += fmt.Sprintf(" [%-*s]", width, strings.Repeat("=", int(width*done/total)))
	}
	p.progress.report(label, done, total)
}
