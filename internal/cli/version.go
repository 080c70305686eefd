package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set for a release, with -ldflags "-X rlhf/internal/cli.version=v1.2.3".
var version string

type buildReport struct {
	Version  string `json:"version"`
	Commit   string `json:"commit"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func thisBuild() buildReport {
	build := buildReport{Version: version, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		build.Version = cmp.Or(build.Version, info.Main.Version)
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				build.Commit = setting.Value
			}
		}
	}
	build.Version = cmp.Or(build.Version, "(devel)")
	return build
}

func newVersionCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:         "version",
		Annotations: agentReads(),
		Short:       "Print the version",
		Example:     "  rlhf version --json",
		Args:        noArgs(),
		RunE: func(*cobra.Command, []string) error {
			build := thisBuild()
			return a.print(build, func(w io.Writer) { fmt.Fprintf(w, "rlhf %s (%s, %s)\n", build.Version, build.Go, build.Platform) })
		},
	}
}
