package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"rlhf/internal/app"
	"rlhf/internal/learn/proposal"
	"rlhf/internal/learn/typed"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall"
)

func learnTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "learn", Annotations: appends("Learn a lesson"),
		Description: "Remember one lasting rule, preference or project fact, or take one back. Call it whenever the user states or implies one, " +
			"with their exact words in quotes: it then has their authority, and its guard is enforced at once. Word it in the user's language, " +
			"and add no command or URL that they did not type. Without quotes it is your own note, which never overrules the user. " +
			"Not for the state of a task, nor for secrets. The reply names related lessons and failed examples; call again with same_as to mend it.",
	}
}

type learnArguments struct {
	lesson.Proposal
	FeedbackID string `json:"feedback_id,omitempty" jsonschema:"The id that record_feedback gave, if this words that feedback."`
}

func learn(ctx context.Context, mem *app.App, in learnArguments) (answer, error) {
	p, err := proposal.Clean(in.Proposal, mem.Scenes())
	if err != nil {
		return answer{}, err
	}
	from := proposal.Proposer{Author: lesson.ByAgent, Messages: typed.Current(mem.Project, mem.Now())}
	if id := strings.TrimSpace(in.FeedbackID); id != "" {
		from.Feedback = []string{id}
	}
	results, err := proposal.Submit(ctx, mem.Memory, from, p)
	if err != nil {
		return answer{}, err
	}
	result := results[0]
	if result.Refused != "" {
		return answer{}, errors.New("nothing was stored: " + recall.Inert(result.Refused))
	}
	reply, err := answerFor(mem, []memory.Outcome{result.Outcome})
	err = errors.Join(err, proposal.Announce(mem.Project, results))
	if result.Unverified != "" {
		reply.Summary += " It is stored as your own note, and enforces and replaces nothing of the user's: " + recall.Inert(result.Unverified) +
			". If the user did say it, call again with three or more of their exact words in quotes."
	}
	for _, failure := range result.Failures {
		reply.Failures = append(reply.Failures, recall.Inert(string(failure)))
	}
	if len(reply.Failures) > 0 {
		reply.Summary += " The guard that you wrote is not on: " + strings.Join(reply.Failures, "; ") + ". Mend it, and call again with same_as " + result.Lesson.ID + "."
	} else if result.Lesson.Enforced() {
		reply.Summary += " Its guard is on."
	}
	return reply, errors.Join(err, addRelated(mem, &reply, result.Lesson))
}

// addRelated lets the agent see a repeat or a contradiction that words alone do not show.
func addRelated(mem *app.App, reply *answer, l lesson.Lesson) error {
	if !l.InForce() {
		return nil
	}
	related, err := mem.Recaller.Related(l)
	if err != nil || len(related) == 0 {
		return err
	}
	for _, other := range related {
		reply.Related = append(reply.Related, other.ID)
	}
	reply.Notes, _ = notes(append([]lesson.Lesson{l}, related...))
	reply.Summary += " Related: " + strings.Join(reply.Related, ", ") + ". If one says the same, call again with same_as; if the user has changed their mind about one, with replaces."
	return nil
}

func recordTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "record_feedback", Annotations: appends("Record a mistake or a success"),
		Description: "Record a mistake of your own that you noticed, or an approach that worked unusually well. " +
			"It becomes a lesson, marked as yours, if it is specific. Not for what the user said, which the hooks record.",
	}
}

type recordArguments struct {
	Signal lesson.Signal `json:"signal" jsonschema:"negative for a mistake, positive for a success."`
	Text   string        `json:"text" jsonschema:"What you did and what came of it, in a sentence or two that make sense without this conversation."`
	Tags   []string      `json:"tags,omitempty" jsonschema:"Short labels. Worked out from the text if left out."`
}

func recordFeedback(ctx context.Context, mem *app.App, in recordArguments) (answer, error) {
	if err := memory.CheckText(in.Text); err != nil {
		return answer{}, err
	}
	given := lesson.Feedback{Signal: in.Signal, Text: strings.TrimSpace(in.Text), Source: lesson.FromAgent}
	given.Tags = in.Tags
	all, err := mem.Capturer.Record(ctx, given)
	if err != nil {
		return answer{}, err
	}
	result, err := answerFor(mem, all[0].Outcomes)
	if len(result.Lessons) == 0 {
		result.Summary = "It states no lesson; if there is one, call learn with this feedback_id."
	}
	result.FeedbackID = all[0].Feedback.ID
	result.Summary = fmt.Sprintf("Recorded %s feedback %s. %s", in.Signal, result.FeedbackID, result.Summary)
	return result, err
}

// answerFor tells what was learned. Its notes hold the lessons now in force,
// which for one that was overruled is the other.
func answerFor(mem *app.App, outcomes []memory.Outcome) (answer, error) {
	result := answer{Lessons: []card{}}
	var sentences, inForce []string
	for _, outcome := range outcomes {
		if outcome.Lesson.ID == "" {
			sentences = append(sentences, describe(outcome))
			continue
		}
		c := newCard(mem, outcome.Lesson)
		c.Action = outcome.Action
		result.Lessons, sentences = append(result.Lessons, c), append(sentences, describe(outcome))
		inForce = append(inForce, c.ID)
		if successor := outcome.Lesson.Successor; successor != "" {
			inForce = append(inForce, successor)
		}
	}
	lessons, err := mem.Active(inForce)
	result.Summary = strings.Join(sentences, " ")
	result.Notes, _ = notes(lessons)
	return result, err
}

func describe(outcome memory.Outcome) string {
	switch l := outcome.Lesson; {
	case l.Status == lesson.Pending:
		return fmt.Sprintf("Proposal %s does nothing until the user runs `rlhf review keep %[1]s`, since (as they are told) %s.", l.ID, recall.Inert(l.Request.Why))
	case outcome.Action == memory.Retracted && len(outcome.Replaced) == 0:
		return "That lesson was out of use already."
	case outcome.Action == memory.Retracted:
		return fmt.Sprintf("Retracted %s.", idsOf(outcome.Replaced))
	case outcome.Action == memory.Updated:
		return fmt.Sprintf("Lesson %s says this, and is up to date.", l.ID)
	case l.Status == lesson.Superseded:
		return fmt.Sprintf("Lesson %s is not in use: it contradicts %s, which stands until the user changes it.", l.ID, l.Successor)
	case outcome.Action == memory.Merged:
		return fmt.Sprintf("Lesson %s already says this, and was reinforced.", l.ID)
	case outcome.Action == memory.Superseded:
		return fmt.Sprintf("Learned %s, in place of %s.", l.ID, idsOf(outcome.Replaced))
	default:
		return fmt.Sprintf("Learned %s.", l.ID)
	}
}

func idsOf(lessons []lesson.Lesson) string {
	var ids []string
	for _, l := range lessons {
		ids = append(ids, l.ID)
	}
	return strings.Join(ids, " and ")
}
