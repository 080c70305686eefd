package english

import "testing"

func TestClaimsDone(t *testing.T) {
	for message, want := range map[string]bool{
		"Done.": true, "All tests pass.": true, "I’ve added the flag": true, "The bug is fixed, and nothing else changed": true, "It works now!": true,
		"": false, "It isn't fixed yet.": false, "Is it done?": false, "I'm working on it.": false, "I'll say when it is done": false, "Use a fixed seed": false, "```\ndone\n```": false,
	} {
		if got := ClaimsDone(message); got != want {
			t.Errorf("%q: ClaimsDone = %v", message, got)
		}
	}
}
