package why

import (
	"fmt"

	"rlhf/internal/words"
)

// Lines is the explanation for a reader. Each is one line, whatever stored text it holds.
func (x Explanation) Lines() []string {
	const mostAlike = 8
	lines := []string{words.OneLine(x.heading())}
	add := func(label, text string) { lines = append(lines, fmt.Sprintf("  %-17s %s", label, words.OneLine(text))) }
	seen, left := map[string]int{}, 0
	for _, f := range x.Findings {
		if seen[string(f.What)]++; seen[string(f.What)] > mostAlike && x.Lesson == "" {
			left++
			continue
		}
		label := words.OneLine(f.Label)
		if f.Lesson != "" || f.Text != "" {
			add(label, f.Lesson+" “"+words.Clip(words.OneLine(f.Text), 100)+"”")
			label = ""
		}
		add(label, f.Reason)
		for _, change := range f.Changes {
			add("", "To "+change.To+": "+change.Command)
		}
	}
	if left > 0 {
		add("", fmt.Sprintf("And %d more, which --json lists.", left))
	}
	return lines
}

func (x Explanation) heading() string {
	heading := map[string]string{"start": "Start of a session", "prompt": "Prompt", "call": "Tool call", "stop": "End of a turn", "lesson": "Lesson " + x.Lesson}[x.About]
	if x.Subject != "" {
		heading += " “" + x.Subject + "”"
	}
	if x.Earlier {
		heading = "Earlier: " + heading
	}
	switch {
	case x.Tried:
		return heading + " (only tried, as in a session that has been told nothing)"
	case x.At.IsZero():
		return heading
	}
	return fmt.Sprintf("%s (%s, %s, session %s)", heading, x.At.Local().Format("2006-01-02 15:04"), x.Host, x.Session)
}
