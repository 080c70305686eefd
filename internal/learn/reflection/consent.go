package reflection

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"

	"rlhf/internal/jsonl"
	"rlhf/internal/project"
)

const consentFile = "reflect-agreed"

// consentKey has the billing in it, so that an API key which turns up later is asked about.
func consentKey(recipient, billing string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(recipient+"\x00"+billing)))
}

func agreedRecipients() map[string]bool {
	agreed := map[string]bool{}
	if path, err := project.UserPath(consentFile); err == nil {
		lines, _ := os.ReadFile(path) // with no file, nothing was agreed
		for _, key := range strings.Fields(string(lines)) {
			agreed[key] = true
		}
	}
	return agreed
}

// Agreed reports whether the user has said yes to every recipient.
func (p Plan) Agreed() bool {
	for _, to := range p.To {
		if !to.Agreed {
			return false
		}
	}
	return true
}

// Agree remembers the user's yes, so that they are asked once for each recipient.
func (p Plan) Agree() error {
	path, err := project.UserPath(consentFile)
	for _, to := range p.To {
		if err == nil && !to.Agreed {
			err = errors.Join(err, jsonl.Append(path, []byte(consentKey(to.Key, to.Billing)+"\n")))
		}
	}
	return err
}
