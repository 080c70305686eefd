package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/disk"
	"rlhf/internal/enforce/result"
	"rlhf/internal/lesson"
	"rlhf/internal/project"
	"rlhf/internal/words"
)

type checkFlags struct {
	staged             bool
	message, rulesFrom string
	span               string
}

// files reports whether changed files are to be checked, and not a message alone.
func (f checkFlags) files() bool { return f.message == "" || f.staged }

func (f checkFlags) applies(l lesson.Lesson) bool {
	return f.files() && result.ConcernsFiles(l) || (f.message != "" || f.span != "") && result.ConcernsMessages(l)
}

// checked is the answer of `check`.
type checked struct {
	Rules      int                `json:"rules"`
	Skipped    int                `json:"skipped"`
	Files      int                `json:"files"`
	Messages   int                `json:"messages"`
	Unread     []string           `json:"unread,omitempty"`
	Violations []result.Violation `json:"violations"`
}

func newCheckCmd(a *runner) *cobra.Command {
	var flags checkFlags
	var isMessage bool
	cmd := &cobra.Command{
		Use:         "check [FROM..TO | --message FILE]",
		Annotations: agentReads(),
		Short:       "Hold the guards against changed files and commit messages",
		Long: `Hold the guards on paths, content and changes against all that is not committed,
what is staged, or a range of commits with their messages. Each violation is
printed as file:line, and the exit status is then 1.

A fresh clone has accepted no rules. There, use --rules-from.`,
		Example: `  rlhf check
  rlhf check --staged
  rlhf check --message .git/COMMIT_EDITMSG
  rlhf check origin/main..HEAD --rules-from origin/main`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case isMessage && len(args) != 1:
				return misuse(cmd, "--message needs the one file that holds the message")
			case len(args) > 1 || len(args) == 1 && flags.staged && !isMessage:
				return misuse(cmd, "check takes one range of commits, or else --staged or --message")
			case slices.Contains(args, ""), cmd.Flags().Changed("rules-from") && flags.rulesFrom == "":
				return misuse(cmd, "a value is empty; is a variable unset?")
			case isMessage:
				flags.message = args[0]
			case len(args) == 1:
				flags.span = args[0]
			}
			outcome, err := a.check(cmd.Context(), flags)
			if err != nil {
				return err
			}
			return a.printChecked(outcome)
		},
	}
	cmd.Flags().BoolVar(&flags.staged, "staged", false, "check what the next commit would hold")
	// A switch, since pre-commit puts a user's own flags before the file.
	cmd.Flags().BoolVar(&isMessage, "message", false, "check the commit message in the file that is named")
	cmd.Flags().StringVar(&flags.rulesFrom, "rules-from", "", "use the team files committed at `REF`, accepted or not, in place of your own rules")
	return cmd
}

func (a *runner) check(ctx context.Context, flags checkFlags) (checked, error) {
	p, err := a.project()
	if err != nil {
		return checked{}, err
	}
	if p.GitDir == "" {
		return checked{}, errors.New("check compares with git, and this is no repository; run it in one, or name one with -C")
	}
	all, err := a.rulesToCheck(ctx, p, flags.rulesFrom)
	if err != nil {
		return checked{}, err
	}
	rules := slices.DeleteFunc(slices.Clone(all), func(l lesson.Lesson) bool { return !flags.applies(l) })
	var found result.Findings
	switch {
	case flags.span != "":
		found, err = result.InRange(ctx, p, rules, flags.span)
	case flags.staged:
		found, err = result.InStaged(ctx, p, rules)
	case flags.files():
		found, err = result.InWorktree(ctx, p, rules)
	}
	if err == nil && flags.message != "" {
		message, err := disk.ReadText(flags.message, lesson.MaxLineBytes)
		if err != nil {
			return checked{}, fmt.Errorf("read the commit message: %w; give --message the file that holds it", err)
		}
		found.Messages++
		found.Violations = append(found.Violations, result.InMessage(rules, flags.message, string(message))...)
	}
	return checked{len(rules), len(all) - len(rules), found.Files, found.Messages, found.Unread, append([]result.Violation{}, found.Violations...)}, err
}

func (a *runner) rulesToCheck(ctx context.Context, p project.Project, ref string) (rules []lesson.Lesson, err error) {
	if ref != "" {
		return result.RulesAt(ctx, p, ref)
	}
	err = a.use(ctx, func(mem *app.App) error {
		exceptions := mem.Exceptions()
		entries, err := mem.Guards()
		for _, entry := range entries {
			if entry.Enforced() && entry.OverriddenBy == "" {
				rules = append(rules, exceptions.OnFiles(entry.Lesson))
			}
		}
		return err
	})
	return rules, err
}

func (a *runner) printChecked(c checked) error {
	err := a.print(c, func(w io.Writer) {
		for _, v := range c.Violations {
			line := fmt.Sprintf("%s: %s, against “%s” (%s)", v.Place(), v.Why, words.Clip(v.Rule, 160), v.ID)
			if v.Instead != "" {
				line += "; instead: " + v.Instead
			}
			row(w, line)
		}
	})
	for _, name := range c.Unread {
		a.say("the content of %s is not checked: it is over 4 MiB, or cannot be read", words.OneLine(name))
	}
	a.say("%s", c.summary())
	if err == nil && len(c.Violations) > 0 {
		return errReported
	}
	return err
}

func (c checked) summary() string {
	var what []string
	if c.Files > 0 || c.Messages == 0 {
		what = append(what, words.Counted(c.Files, "changed file"))
	}
	if c.Messages > 0 {
		what = append(what, words.Counted(c.Messages, "message"))
	}
	text := fmt.Sprintf("checked %s against %s: %s", words.Counted(c.Rules, "rule"), strings.Join(what, " and "), words.Counted(len(c.Violations), "violation"))
	switch {
	case c.Skipped > 0:
		text += fmt.Sprintf(" (%s cannot be checked this way)", words.Counted(c.Skipped, "other rule"))
	case c.Rules == 0:
		text += "\nno guard is on here; add one with `rlhf guard add`, or use the team's with --rules-from BRANCH"
	}
	return text
}
