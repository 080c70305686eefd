package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/embed"
	"rlhf/internal/install"
	"rlhf/internal/store"
)

type statusReport struct {
	Project    string `json:"project"`
	Store      string `json:"store"`
	Exists     bool   `json:"exists"`
	UserStore  string `json:"user_store"`
	Feedback   int    `json:"feedback_count"`
	Lessons    int    `json:"lessons_count"`
	IndexBytes int64  `json:"index_bytes"`
	Search     string `json:"search"`
	Model      string `json:"model"`
	// ModelProblem says why there is no Model.
	ModelProblem string `json:"model_problem,omitempty"`
	// Plugins are those that are on in this project.
	Plugins []string `json:"plugins,omitempty"`
}

func newStatusCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:         "status",
		Annotations: agentReads(),
		Short:       "Say where the memory is, and what it holds",
		Example: `  rlhf status
  rlhf -C ../shop status --json`,
		Args: noArgs(),
		RunE: a.withMemory(func(_ *cobra.Command, _ []string, mem *app.App) error {
			report, err := newStatusReport(mem)
			if err != nil {
				return err
			}
			return a.print(report, report.print)
		}),
	}
}

func newStatusReport(mem *app.App) (statusReport, error) {
	feedback, err := mem.Own.FeedbackStats()
	report := statusReport{
		Project: mem.Project.Root, Store: mem.Own.Dir(), Exists: mem.Own.Exists(),
		Feedback: feedback.Total, Lessons: mem.ActiveLessons(), Search: "keyword", Plugins: install.PluginsOn(mem.Project),
	}
	if problem := mem.Encoder.Verify(); problem != nil {
		report.ModelProblem = problem.Error()
	} else {
		report.Search, report.Model = "hybrid", mem.Encoder.Name()
	}
	if user, err := mem.Everywhere(); err == nil && user.Own.Exists() {
		report.UserStore = user.Own.Dir()
	}
	files, _ := os.ReadDir(filepath.Join(mem.Own.Dir(), store.IndexDir)) // no index has no size
	for _, file := range files {
		if info, err := file.Info(); err == nil && !file.IsDir() {
			report.IndexBytes += info.Size()
		}
	}
	return report, err
}

func (r statusReport) print(w io.Writer) {
	row(w, "project", r.Project)
	if len(r.Plugins) > 0 {
		row(w, "set up by", strings.Join(r.Plugins, ", "))
	}
	switch {
	case r.Exists:
		row(w, "store", r.Store)
		row(w, "index", fmt.Sprintf("up to date, %d KiB", r.IndexBytes>>10))
	case len(r.Plugins) > 0:
		row(w, "store", "none yet; the first correction makes it")
	default:
		row(w, "store", "none yet; `rlhf init` sets the project up")
	}
	if r.UserStore != "" {
		row(w, "user store", r.UserStore)
	}
	row(w, "feedback", r.Feedback)
	row(w, "lessons", r.Lessons)
	if r.Model == "" {
		row(w, "search", "keyword (BM25) only: "+r.ModelProblem)
	} else {
		row(w, "search", fmt.Sprintf("hybrid: keyword and %s (%s kernels)", r.Model, embed.Kernel()))
	}
}
