package cli

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/install"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

// overview is how things stand in a project, and what waits.
type overview struct {
	Project string `json:"project"`
	SetUp   bool   `json:"set_up"`
	Lessons int    `json:"lessons"`
	Guards  int    `json:"guards"`
	Reviews int    `json:"reviews"`
	Offers  int    `json:"offers"`
	Next    string `json:"next"`
}

func (a *runner) runOverview(cmd *cobra.Command, _ []string, mem *app.App) error {
	if mem.Project.GitDir == "" && !mem.Own.Exists() && !a.json {
		return cmd.Help()
	}
	agents, agentsErr := a.installers()
	guards, guardsErr := mem.Guards()
	queue, queueErr := mem.Reporter.ReviewQueue()
	offers, offersErr := mem.Sharer.Waiting()
	if err := errors.Join(agentsErr, guardsErr, queueErr, offersErr); err != nil {
		return err
	}
	agents = slices.DeleteFunc(agents, func(in install.Installer) bool { return !in.Active() })
	guards = slices.DeleteFunc(guards, func(e memory.Entry) bool { return !e.Enforced() })
	o := overview{mem.Project.Root, len(agents) > 0, mem.ActiveLessons(), len(guards), len(queue), len(offers), "rlhf report"}
	why := "shows whether the lessons work"
	switch {
	case !o.SetUp:
		o.Next, why = "rlhf init", "sets this project up"
	case o.Offers > 0:
		o.Next, why = "rlhf team accept", "goes through what others have shared"
	case o.Reviews > 0:
		o.Next, why = "rlhf review", "goes through the new lessons"
	case o.Lessons == 0:
		o.Next, why = "rlhf reflect", "finds the rules in past sessions; or just correct your agent as usual"
	}
	return a.print(o, func(w io.Writer) {
		row(w, "project", o.Project)
		row(w, "set up for", cmp.Or(titles(agents), "no agent yet"))
		row(w, "in use", words.Counted(o.Lessons, "lesson")+", "+words.Counted(o.Guards, "guard"))
		row(w, "waiting", words.Counted(o.Reviews, "lesson")+" to review, "+words.Counted(o.Offers, "offer")+" from others")
		row(w, "next", o.Next+" "+why)
		a.say("`rlhf help` lists the commands")
	})
}
