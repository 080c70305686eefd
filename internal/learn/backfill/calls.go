package backfill

import (
	"io"
	"slices"

	"rlhf/internal/guard/tool"
	"rlhf/internal/project"
)

// PastCalls returns the latest calls that ran a command or touched a file, newest
// first, from the sessions that began in a project.
func PastCalls(p project.Project, limit int) (calls []tool.Call) {
	all, _ := transcripts() // what cannot be listed has no calls
	slices.SortFunc(all, func(a, b source) int { return b.modified.Compare(a.modified) })
	known, seen := places{}, map[string]bool{}
	for _, s := range all {
		if len(calls) >= limit {
			break
		}
		if dir := s.firstDir(s.agent); dir == "" || known.of(dir, place{Project: p}).Root != p.Root {
			continue
		}
		var session []tool.Call
		_ = s.read(func(int) {}, func(text io.Reader) error { // the calls before a fault still count
			return s.agent.Calls(text, func(id string, call tool.Call) {
				// A resumed session repeats the calls of the first.
				if (id == "" || !seen[id]) && (call.Command != "" || len(call.Files) > 0) {
					seen[id], session = true, append(session[max(0, len(session)-limit):], call)
				}
			})
		})
		slices.Reverse(session)
		calls = append(calls, session...)
	}
	return calls[:min(len(calls), limit)]
}
