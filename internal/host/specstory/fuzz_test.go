package specstory

import (
	"strings"
	"testing"

	"rlhf/internal/host"
)

func FuzzReplay(f *testing.F) {
	f.Add("## Title (3/11/2025, 8:11:06 PM)\n\n_**User**_\n\none\n\n---\n\n_**Agent**_\n```sh\nls\n```\n---\n_**User (2026-01-02 10:00Z)**_\none")
	f.Add("_**Agent**_\r<tool-use data-tool-name=\"Bash\"><details>\r`ls`\r</details></tool-use>\r_**User**_\rtwo")
	f.Fuzz(func(t *testing.T, history string) {
		seen := map[string]bool{}
		_, err := Replay(strings.NewReader(history), func(said host.Utterance) {
			if strings.TrimSpace(said.Text) == "" || said.ID == "" || seen[said.ID] {
				t.Errorf("no text, or no id of its own: %+v", said)
			}
			seen[said.ID] = true
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
