package gemini

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/host"
)

// ownFolder names the folder in which rlhf asks Gemini CLI as a model. Gemini
// CLI saves every chat, under the name of its folder; nobody typed these.
const ownFolder = "rlhf-model-calls"

// ownSuffix ends the id of each such session, and so marks a copy of its chat too.
const ownSuffix = "-4000-8000-0000726c6866"

// newOwnSession returns a UUID for one such session.
func newOwnSession() string {
	return fmt.Sprintf("%08x-%04x%s", rand.Uint32(), rand.N(1<<16), ownSuffix)
}

func isOwnSession(id string) bool { return strings.HasSuffix(id, ownSuffix) }

func isOwnChat(path string) bool {
	return strings.HasPrefix(filepath.Base(filepath.Dir(filepath.Dir(path))), ownFolder)
}

// removeOwnChat deletes the saved chat of one such session. One that stays is never read.
func (h Host) removeOwnChat(session string) {
	setup := h.Setup()
	setup.Transcripts = []string{"tmp/" + ownFolder + "*/chats/session-*-" + session[:8] + ".json*"}
	paths, _ := host.FindTranscripts(setup) // what cannot be listed cannot be removed
	for _, path := range paths {
		_ = os.Remove(path)
	}
}
