package compile

import (
	"strings"

	"rlhf/internal/english/phrase"
	"rlhf/internal/lesson"
)

const (
	commitWords      phrase.List = "commit|commits|git commits|git commit"
	pullRequestWords phrase.List = "pr|prs|pull request|pull requests"
	messages                     = commitWords + "|" + pullRequestWords
	messageParts     phrase.List = "message|messages|description|descriptions|body|bodies|text"
	// The pattern is for pictographs and dingbats.
	emojiPattern = `[\x{1F300}-\x{1FAFF}\x{2600}-\x{27BF}]`
)

// messageRule reads text that commit messages and pull requests must not hold.
func (p *parser) messageRule(s phrase.Span) rule {
	object, where, placed := s.Skip(addVerbs + "|" + runVerbs + "|mention|mentioning|append|appending").Cut("in|to|into|on|out of")
	if where = where.Skip(determiners); placed && !where.Opens(messages) && !isIdle(s[len(s)-len(where)-1:]) {
		return rule{}
	}
	inMessages := placed && where.Opens(messages)
	// Code "in commits" is in the files, not in the message.
	ofText := inMessages && where.Has(messageParts)
	var r rule
	for _, item := range object.Split(joiners) {
		if item = item.Skip(determiners); len(item) == 0 {
			return rule{}
		}
		check, word := lesson.Check{Kind: lesson.MessageCheck, In: kindOfMessage(where), IgnoreCase: true}, strings.TrimRight(item[0].Raw, ":.… ")
		lower := strings.ToLower(word)
		switch {
		case strings.HasPrefix(strings.ReplaceAll(lower, "-", ""), "coauthor") && !strings.Contains(word, " "):
			check.Text = "Co-Authored-By"
		case strings.HasSuffix(lower, "-by") || strings.Contains(lower, "-by: "):
			check.Text = word
		case inMessages && item.Opens("emoji|emojis"):
			check.Pattern, check.IgnoreCase = emojiPattern, false
		case item[0].IsCode() && (ofText || inMessages && item[0].Mark != "`"):
			check.Text = word
		case inMessages && s.Opens("mention|mentioning") && word != lower:
			check.Text, check.IgnoreCase = word, false
		default:
			return rule{}
		}
		r.checks = append(r.checks, check)
		r = r.withTail(item[1:].Skip("trailer|trailers|line|lines|footer|footers|attribution"))
		r.unsure = r.unsure || strings.ContainsAny(word, "<…")
	}
	if !inMessages {
		return r
	}
	return r.withTail(where.Skip(messages + "|" + messageParts + "|" + joiners + "|" + determiners))
}

// kindOfMessage is empty unless the words name only one of the two kinds.
func kindOfMessage(where phrase.Span) lesson.MessageKind {
	named := where[:len(where)-len(where.Skip(messages+"|"+messageParts+"|"+joiners+"|"+determiners))]
	switch commits, pullRequests := named.Has(commitWords), named.Has(pullRequestWords); {
	case commits == pullRequests:
		return ""
	case commits:
		return lesson.InCommit
	}
	return lesson.InPullRequest
}
