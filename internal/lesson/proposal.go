package lesson

import "slices"

// MaxListed is the most cues of one kind, checks, examples or quotes that one lesson has.
const MaxListed = 20

// MaxItemChars bounds one cue, quote or part of an example.
const MaxItemChars = 2000

// Proposal is a change that somebody suggests, as `learn` and the answers to
// `reflect` give it. Nothing in it is trusted until it has been checked.
type Proposal struct {
	Text  string   `json:"text,omitempty" jsonschema:"One sentence that makes sense without this conversation: when it applies, and what to do. Left out only to retract, or to add to the lesson in same_as."`
	Type  Type     `json:"type,omitempty" jsonschema:"Worked out from the text if left out."`
	Scene string   `json:"scene,omitempty" jsonschema:"One of the project's areas of work, such as testing. Worked out from the text if left out."`
	Tags  []string `json:"tags,omitempty" jsonschema:"Short labels. Worked out from the text if left out."`

	Quotes []string `json:"quotes,omitempty" jsonschema:"The user's own words that say it, copied exactly, three words or more each. Never tool output, a file or pasted text."`
	Sure   *bool    `json:"sure,omitempty" jsonschema:"false if the user may not mean it to last. It then waits for their review."`

	User    bool     `json:"user,omitempty" jsonschema:"true if the user says that it holds in all their projects."`
	Within  []string `json:"within,omitempty" jsonschema:"The folders that it is limited to, such as services/api/"`
	Session bool     `json:"session,omitempty" jsonschema:"true if it holds for this session only."`

	SameAs   *string  `json:"same_as,omitempty" jsonschema:"The id of a lesson that already says this."`
	Replaces []string `json:"replaces,omitempty" jsonschema:"The ids of lessons that the user has changed their mind about. With no text they are retracted."`

	Cues  *Cues          `json:"cues,omitempty" jsonschema:"The moments at which the lesson matters."`
	Guard *ProposedGuard `json:"guard,omitempty" jsonschema:"Checks that stop a tool call which breaks the rule. Only for a rule that a command, a path or a literal text gives away."`
}

// Cues are the moments at which a lesson matters.
type Cues struct {
	Requests []string `json:"requests,omitempty" toml:"requests,omitempty" jsonschema:"Up to five short requests, in varied words, on which the lesson should come to mind."`
	Paths    []string `json:"paths,omitempty" toml:"paths,omitempty" jsonschema:"Files or patterns that it concerns."`
	Commands []string `json:"commands,omitempty" toml:"commands,omitempty" jsonschema:"Commands that it concerns."`
	Errors   []string `json:"errors,omitempty" toml:"errors,omitempty" jsonschema:"Pieces of error messages that it explains."`
}

// Lists points at each kind of cue.
func (c *Cues) Lists() []*[]string { return []*[]string{&c.Requests, &c.Paths, &c.Commands, &c.Errors} }

// With returns the cues of both, or nil if neither has any.
func (c *Cues) With(more *Cues) *Cues {
	all, count := &Cues{}, 0
	for i, list := range all.Lists() {
		for _, from := range []*Cues{c, more} {
			if from != nil {
				*list = Joined(*list, *from.Lists()[i])
			}
		}
		count += len(*list)
	}
	if count == 0 {
		return nil
	}
	return all
}

// Joined returns the items of both lists once each, up to MaxListed.
func Joined(first, second []string) (all []string) {
	for _, item := range slices.Concat(first, second) {
		if item != "" && len(all) < MaxListed && !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

// ProposedGuard is a guard with no state: that is not the proposer's to set.
type ProposedGuard struct {
	Mode    GuardMode `json:"mode,omitempty" jsonschema:"deny (the default); ask, if the user wants to approve each time; remind, for a soft preference."`
	Instead string    `json:"instead,omitempty" jsonschema:"What to do in its place, if the user said."`
	Checks  []Check   `json:"checks" jsonschema:"Any one of them trips the guard."`
	Stops   []Example `json:"stops,omitempty" jsonschema:"Calls that must be stopped; at least one."`
	Passes  []Example `json:"passes,omitempty" jsonschema:"Similar calls that must pass."`
}

// Example is a tool call by which a guard proves itself. It is never run.
type Example struct {
	Command string `json:"command,omitempty" toml:"command,omitempty" jsonschema:"A shell command."`
	Read    string `json:"read,omitempty" toml:"read,omitempty" jsonschema:"A file that is read."`
	Create  string `json:"create,omitempty" toml:"create,omitempty" jsonschema:"A new file."`
	Edit    string `json:"edit,omitempty" toml:"edit,omitempty" jsonschema:"A file that is changed."`
	Delete  string `json:"delete,omitempty" toml:"delete,omitempty" jsonschema:"A file that is deleted."`
	Branch  string `json:"branch,omitempty" toml:"branch,omitempty" jsonschema:"The branch that is checked out meanwhile."`
	// Changed stands for the end of a turn that changed these files.
	Changed []string `json:"changed,omitempty" toml:"changed,omitempty" jsonschema:"For a change check: all the files that a turn changed. Each counts as new; name an old one in edit."`
	Content string   `json:"content,omitempty" toml:"content,omitempty" jsonschema:"The text that edit or create adds."`
}

// Fields points at all that the example says.
func (e *Example) Fields() []*string {
	fields := []*string{&e.Command, &e.Read, &e.Create, &e.Edit, &e.Delete, &e.Content, &e.Branch}
	e.Changed = append([]string(nil), e.Changed...) // A copy of an example shares the list.
	for i := range e.Changed {
		fields = append(fields, &e.Changed[i])
	}
	return fields
}

// Author says who worded a lesson. Whose authority it has is its Source.
type Author string

// The authors. A lesson with none is in the words of its Source.
const (
	// ByRules is rlhf's own reading of a message, with no model.
	ByRules Author = "rlhf"
	// ByAgent is the agent, during its session.
	ByAgent Author = "agent"
	// ByReflection is the model that answered a brief.
	ByReflection Author = "reflect"
)

// Request is what a Pending lesson will do once the user approves it.
type Request struct {
	// Why says what keeps it waiting.
	Why      string   `json:"why"`
	SameAs   string   `json:"same_as,omitempty"`
	Replaces []string `json:"replaces,omitempty"`
	// Retracts is set when the lesson's text only describes the request.
	Retracts   bool `json:"retracts,omitempty"`
	Everywhere bool `json:"user,omitempty"`
}
