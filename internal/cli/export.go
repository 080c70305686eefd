package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"
)

func newExportCmd(a *runner) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "export",
		Annotations: agentReads(),
		Short:       "Write what has been learned for other tools",
		Example:     "  rlhf export jsonl -o backup.jsonl\n  rlhf export rules",
		Args:        noArgs(),
		RunE:        func(cmd *cobra.Command, _ []string) error { return misuse(cmd, "name what to export") },
	}
	cmd.AddCommand(newExportDataCmds(a)...)
	cmd.AddCommand(newExportRulesCmd(a), newExportKTOCmd(a), newExportDPOCmd(a))
	return cmd
}

// addOutputFlag also declares the export, whose file could take the place of any other.
func addOutputFlag(cmd *cobra.Command, path *string) {
	cmd.Annotations = agentReads("--output")
	cmd.Flags().StringVarP(path, "output", "o", "", "write to `FILE` instead of standard output")
}

func isStdout(path string) bool { return path == "" || path == "-" }

// inDir finds a path of the command line from where -C says.
func (a *runner) inDir(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.dir, path)
}

// writeOutput hands write the standard output, or a private file that takes
// the place of path only once it is whole.
func writeOutput[T any](a *runner, path string, write func(io.Writer) (T, error)) (result T, err error) {
	fill := func(to io.Writer) (err error) {
		out := bufio.NewWriterSize(to, 64<<10)
		if result, err = write(out); err != nil {
			return err
		}
		return out.Flush()
	}
	if isStdout(path) {
		err = fill(a.Out)
	} else {
		err = writeFile(a.inDir(path), fill)
	}
	return result, err
}

func writeFile(path string, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A pipe or a device is written to, never replaced.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(file), file.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := errors.Join(fill(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(file.Name(), path)
}
