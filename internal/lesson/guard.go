package lesson

import (
	"cmp"
	"strings"
)

// Guard is the part of a lesson that a machine can check: data, never code.
// It goes by its lesson's id, and holds only while the lesson is in use.
type Guard struct {
	State GuardState `json:"state" toml:"state"`
	Mode  GuardMode  `json:"mode" toml:"mode"`
	// Checks are alternatives: any one of them trips the guard.
	Checks []Check `json:"checks" toml:"checks"`
	// Instead is what to do in place of what is forbidden, if that is known.
	Instead string `json:"instead,omitempty" toml:"instead,omitempty"`
	// Within limits it to calls in these folders. One that starts with ! is left out.
	Within []string `json:"within,omitempty" toml:"within,omitempty"`
	// Stops must each trip it, and Passes must not, for it to be on.
	Stops  []Example `json:"stops,omitempty" toml:"stops,omitempty"`
	Passes []Example `json:"passes,omitempty" toml:"passes,omitempty"`
	// ByHand marks a guard that a person or a model wrote, as opposed to one
	// that was compiled from its lesson's words.
	ByHand bool `json:"by_hand,omitempty" toml:"-"`
	// ModeChosen marks a Mode that the user set, which no wording then changes.
	ModeChosen bool `json:"mode_chosen,omitempty" toml:"-"`
}

// GuardState says whether a guard is enforced.
type GuardState string

// The states. A proposed guard waits for the user, and does nothing.
const (
	GuardOn       GuardState = "on"
	GuardProposed GuardState = "proposed"
	GuardOff      GuardState = "off"
)

// GuardMode says what a tripped guard does.
type GuardMode string

// The modes. Remind denies a call once, and lets the retry through.
const (
	Deny   GuardMode = "deny"
	Ask    GuardMode = "ask"
	Remind GuardMode = "remind"
)

// GuardModes lists every mode, strictest first.
var GuardModes = []GuardMode{Deny, Ask, Remind}

// CheckKind says what a check looks at.
type CheckKind string

// The kinds of check.
const (
	// CommandCheck forbids Command.
	CommandCheck CheckKind = "command"
	// PathCheck forbids Access to Paths.
	PathCheck CheckKind = "path"
	// ContentCheck forbids adding Text to Paths.
	ContentCheck CheckKind = "content"
	// OrderCheck forbids Command until Needs is met.
	OrderCheck CheckKind = "order"
	// StopCheck forbids ending the turn until Needs is met.
	StopCheck CheckKind = "stop"
	// MessageCheck forbids Text or Pattern in a commit message or a pull request.
	MessageCheck CheckKind = "message"
	// ChangeCheck forbids ending a turn that changed Paths, unless it also changed Needs.Paths.
	ChangeCheck CheckKind = "change"
)

// CheckKinds lists every kind of check.
var CheckKinds = []CheckKind{CommandCheck, PathCheck, ContentCheck, OrderCheck, StopCheck, MessageCheck, ChangeCheck}

// Check is one thing that a guard forbids. Its Kind says which fields count.
type Check struct {
	Kind    CheckKind `json:"kind" toml:"kind" jsonschema:"command forbids command; path forbids access to paths; content forbids adding text to paths; order forbids command until needs is met; stop forbids ending the turn until needs is met; message forbids text or pattern in commit messages and pull requests; change wants a change to paths to come with one to needs.paths."`
	Command *Command  `json:"command,omitempty" toml:"command,omitempty"`
	// Paths and Except are patterns as in .gitignore, from the worktree's root.
	// A content check with no Paths covers all source files, but not prose.
	Paths  []string `json:"paths,omitempty" toml:"paths,omitempty" jsonschema:"Patterns as in .gitignore. A content check with none covers all source files."`
	Except []string `json:"except,omitempty" toml:"except,omitempty"`
	Access []Access `json:"access,omitempty" toml:"access,omitempty" jsonschema:"Every change, if left out."`
	// Text is literal, except that its ends must be the ends of words, and
	// that any white space stands for any other.
	Text       string `json:"text,omitempty" toml:"text,omitempty" jsonschema:"Literal text, matched as whole words."`
	IgnoreCase bool   `json:"ignore_case,omitempty" toml:"ignore_case,omitempty"`
	// Pattern is an RE2 expression, in place of Text.
	Pattern string `json:"pattern,omitempty" toml:"pattern,omitempty" jsonschema:"An RE2 expression, in place of text."`
	// UnlessPattern excuses a match of Pattern that it matches, and so says what form is required.
	UnlessPattern string `json:"unless_pattern,omitempty" toml:"unless_pattern,omitempty" jsonschema:"An RE2 expression: a match of pattern passes if it holds a match of this."`
	// In limits a message check to one kind of message.
	In MessageKind `json:"in,omitempty" toml:"in,omitempty" jsonschema:"commit or pull_request, to limit a message check to those."`
	// CodeOnly leaves out comments and strings.
	CodeOnly bool  `json:"code_only,omitempty" toml:"code_only,omitempty" jsonschema:"true to leave out comments and strings."`
	Needs    *Need `json:"needs,omitempty" toml:"needs,omitempty"`
	// Mode and Instead, if set, take the place of the guard's for this check.
	Mode    GuardMode `json:"mode,omitempty" toml:"mode,omitempty" jsonschema:"In place of the guard's, for this check."`
	Instead string    `json:"instead,omitempty" toml:"instead,omitempty" jsonschema:"In place of the guard's, for this check."`
	// Foreign holds the JSON of a ForeignCheck.
	Foreign string `json:"-" toml:"-"`
}

// MessageKind says whose message a text is.
type MessageKind string

// The kinds of message.
const (
	InCommit      MessageKind = "commit"
	InPullRequest MessageKind = "pull_request"
)

// Command describes some invocations of a program. All of its parts must match.
type Command struct {
	// Program may be left out if Task, Sets or PipedTo is given, and then stands for any.
	Program string `json:"program,omitempty" toml:"program,omitempty" jsonschema:"One word. Alone, it forbids every use of the program."`
	// Task is a kind of work, whichever program does it.
	Task string `json:"task,omitempty" toml:"task,omitempty" jsonschema:"test, lint, format, typecheck or build, in place of a program."`
	// Leading flags come before the subcommand, as in git -C.
	Leading []string `json:"leading,omitempty" toml:"leading,omitempty" jsonschema:"Flags that must stand before the subcommand, as in git -C."`
	// Sub is the subcommand, which may be several words.
	Sub []string `json:"sub,omitempty" toml:"sub,omitempty" jsonschema:"The words of one subcommand. For alternatives, write several checks."`
	// Flags are in any of their spellings, with "=value" where that matters.
	Flags []string `json:"flags,omitempty" toml:"flags,omitempty" jsonschema:"Flags that must all be present."`
	// Args must each be among the operands. A * stands for any text.
	Args []string `json:"args,omitempty" toml:"args,omitempty" jsonschema:"Operands that must all be present; * stands for any text."`
	// Unless lists flags, any of which makes the invocation acceptable.
	Unless []string `json:"unless,omitempty" toml:"unless,omitempty" jsonschema:"Flags, any of which makes the call acceptable."`
	// UnlessArgs lists operands, any of which makes it acceptable.
	UnlessArgs []string `json:"unless_args,omitempty" toml:"unless_args,omitempty" jsonschema:"Operands, any of which makes the call acceptable; * stands for any text."`
	// UnlessVia lists wrappers, any of which makes it acceptable.
	UnlessVia []string `json:"unless_via,omitempty" toml:"unless_via,omitempty" jsonschema:"Wrappers through which it is acceptable, such as: uv run"`
	// Branches are patterns, of which one must match the branch that it works on:
	// the one pushed to, or else the one checked out.
	Branches []string `json:"branches,omitempty" toml:"branches,omitempty" jsonschema:"It counts only on, or when pushing to, one of these branches."`
	// Sets are variables that must each be set for it, as NAME or NAME=value.
	Sets []string `json:"sets,omitempty" toml:"sets,omitempty" jsonschema:"Variables that are set for it, such as HUSKY=0."`
	// PipedTo lists programs, of which one must read its output.
	PipedTo []string `json:"piped_to,omitempty" toml:"piped_to,omitempty" jsonschema:"Programs, one of which its output is piped into."`
	// Chained is set if another command must follow it in the same call.
	Chained bool `json:"chained,omitempty" toml:"chained,omitempty" jsonschema:"true if it counts only with another command after it, as in: cd x && ls"`
}

// Need is met by a command that has succeeded since the session's last edit:
// Command itself, or any that does the Task.
type Need struct {
	// Task is test, lint, format, typecheck or build.
	Task    string   `json:"task,omitempty" toml:"task,omitempty" jsonschema:"test, lint, format, typecheck or build; or give a command."`
	Command *Command `json:"command,omitempty" toml:"command,omitempty"`
	// Paths is for a change check: one of them must change too or, with New, be created.
	Paths []string `json:"paths,omitempty" toml:"paths,omitempty" jsonschema:"For a change check: one of these must change too."`
	New   bool     `json:"new,omitempty" toml:"new,omitempty" jsonschema:"true if it must be a new file."`
}

// Access is something done to a file.
type Access string

// The kinds of access.
const (
	Read   Access = "read"
	Create Access = "create"
	Modify Access = "edit"
	Delete Access = "delete"
)

// Writes lists the kinds of access that change a file.
var Writes = []Access{Create, Modify, Delete}

// Enforced reports whether the lesson has a guard that acts.
func (l Lesson) Enforced() bool {
	return l.InForce() && l.Guard != nil && l.Guard.State == GuardOn
}

// The triggers that are not a program's name.
const (
	OnCommand = ":command"
	OnFile    = ":file"
	OnStop    = ":stop"
	OnSuccess = ":success"
)

// Triggers name what must happen for the guard to be worth loading: a program
// runs, or one of the On constants.
func (g Guard) Triggers() []string {
	var triggers []string
	for _, check := range g.Checks {
		if check.Command != nil {
			triggers = append(triggers, cmp.Or(check.Command.Program, OnCommand))
		}
		switch check.Kind {
		case PathCheck, ContentCheck:
			triggers = append(triggers, OnFile)
		case MessageCheck:
			triggers = append(triggers, "git", "gh", "glab")
		case ForeignCheck:
			triggers = append(triggers, ":"+string(ForeignCheck)) // It never happens, but lists the guard.
		case OrderCheck:
			triggers = append(triggers, OnSuccess)
		case ChangeCheck:
			triggers = append(triggers, OnStop)
		case StopCheck:
			triggers = append(triggers, OnSuccess, OnStop)
		}
	}
	return triggers
}

// Alternatives returns the commands that each Instead may spell out: those in
// backticks, or else the whole of it.
func (g Guard) Alternatives() (commands []string) {
	for _, part := range g.Parts() {
		spans := strings.Split(part.Instead, "`")
		for i, span := range spans {
			if span = strings.TrimSpace(span); span != "" && (i%2 == 1 || len(spans) == 1) {
				commands = append(commands, span)
			}
		}
	}
	return commands
}

// ForOneSession is the key of every guard that holds in one session only.
const ForOneSession = ":session"

// GuardKeys lists all by which the guard of a lesson in force is found.
func (l Lesson) GuardKeys() []string {
	if l.Guard == nil || !l.InForce() {
		return nil
	}
	keys := append(l.Guard.Triggers(), l.Guard.recommended(">")...)
	if l.Status == ForSession {
		keys = append(keys, ForOneSession)
	}
	return keys
}

// RivalKeys finds the guards on a program that this one recommends, and those
// that recommend a command which this one may stop.
func (g Guard) RivalKeys() []string {
	keys := g.recommended("")
	for _, check := range g.Checks {
		if check.Command != nil {
			keys = append(keys, ">"+cmp.Or(check.Command.Program, OnCommand))
		}
	}
	return keys
}

func (g Guard) recommended(prefix string) (programs []string) {
	for _, command := range g.Alternatives() {
		programs = append(programs, prefix+strings.Fields(command)[0])
	}
	if len(programs) > 0 {
		programs = append(programs, prefix+OnCommand)
	}
	return programs
}
