package project

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"rlhf/internal/process"
	"rlhf/internal/words"
)

// GitError is a call to git that gave no answer.
type GitError struct {
	// Reason is git's own message, or why it could not run.
	Reason string
	// Status is git's exit status; -1 if it did not run to its end.
	Status int
}

func (e *GitError) Error() string { return "git: " + e.Reason }

// Git runs git in dir and returns its output, less the final line break. The
// error is a *GitError.
func Git(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := outputOf(ctx, gitCommand(ctx, dir, args...))
	return strings.TrimRight(out, "\r\n"), err
}

// GitBatch runs git in the worktree with some input, and returns its output whole.
func (p Project) GitBatch(ctx context.Context, input string, args ...string) (string, error) {
	cmd := gitCommand(ctx, p.Worktree, args...)
	cmd.Stdin = strings.NewReader(input)
	return outputOf(ctx, cmd)
}

// GitOnStaged runs git on the index that is about to be committed. For
// `git commit -a` that is a temporary one, which git names to its hooks.
func (p Project) GitOnStaged(ctx context.Context, args ...string) (string, error) {
	cmd := gitCommand(ctx, p.Worktree, args...)
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		if index = follow(p.Worktree, index); isBelow(index, p.GitDir) {
			cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
		}
	}
	return outputOf(ctx, cmd)
}

func outputOf(ctx context.Context, cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if err == nil {
		return string(out), nil
	}
	if ctx.Err() != nil {
		return "", &GitError{"no answer in time", -1}
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		said := strings.Join(strings.Fields(string(exit.Stderr)), " ")
		return "", &GitError{cmp.Or(words.OneLine(said), err.Error()), exit.ExitCode()}
	}
	return "", &GitError{err.Error(), -1}
}

// gitCommand is the only way to start git. It keeps git from taking a lock,
// starting the repository's monitor, fetching or asking a question.
func gitCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), swaysGit), "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
	process.KillWithChildren(cmd)
	return cmd
}

// swaysGit reports whether a variable could point git at another repository or
// change what a question means. The user's configuration stays, since it may
// hold safe.directory.
func swaysGit(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
	return strings.HasPrefix(name, "GIT_") && !strings.HasPrefix(name, "GIT_CONFIG_") && !strings.HasPrefix(name, "GIT_TEST_") && name != "GIT_EXEC_PATH"
}
