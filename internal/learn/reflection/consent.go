package reflection

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"rlhf/internal/jsonl"
	"rlhf/internal/project"
)

const consentFile = "reflect-agreed"

// consentKey has the billing in it, so that an API key which turns up later is asked about.
func consentKey(recipient, billing string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(recipient+"\x00"+billing)))
}

// agreedRecipients returns their consentKeys.
func agreedRecipients() []string {
	path, err := project.UserPath(consentFile)
	if err != nil {
		return nil
	}
	lines, _ := os.ReadFile(path) // with no file, nothing was agreed
	return strings.Fields(string(lines))
}

// Agreed reports whether the user has said yes to every recipient.
func (p Plan) Agreed() bool {
	return !slices.ContainsFunc(p.To, func(to Recipient) bool { return !to.Agreed })
}

// Agree remembers the user's yes, so that they are asked once for each recipient.
func (p Plan) Agree() error {
	path, err := project.UserPath(consentFile)
	for _, to := range p.To {
		if err == nil && !to.Agreed {
			err = jsonl.Append(path, []byte(consentKey(to.Key, to.Billing)+"\n"))
		}
	}
	return err
}
