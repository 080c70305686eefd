package redact

import (
	"strings"
	"testing"
)

func TestASecretNearItsNameInProse(t *testing.T) {
	typed, jumble := "Gr4vel"+"&9x", "q7Rk2Vb"+"9XwT4mZ"
	drawn, hex := jumble+"8Lp3Nd6Hs1", strings.Repeat("9f3c"+"1ab7", 4)
	for before, secret := range map[string]string{
		"not the old pw, its % now":          typed,
		"the staging login admin / %":        typed,
		"never use % as the password":        jumble,
		"openssl pkcs12 -passin pass:% -in":  jumble,
		"echo % | sudo -S apt update":        typed,
		"the key i pasted (%) again":         hex,
		"the auth token, which is %.":        hex,
		"my pw is % these days":              "green" + "heron31",
		"mail:\n  pass: %\n  port: 25":       "badger" + "Cello58",
		"the creds are % there":              "root:" + "m0ndayPie4",
		"jwt.sign(payload, '%')":             drawn,
		"my 2FA seed % is not for the notes": "JBSWY3DP" + "EHPK3PXQ",
	} {
		if got := Text(strings.Replace(before, "%", secret, 1)); got != strings.Replace(before, "%", Mark, 1) {
			t.Errorf("%s: got %s", before, got)
		}
	}
	for _, harmless := range []string{
		"the login page broke in OAuth2ClientProvider", "the cache key is " + hex, "the token fix is commit " + hex,
		"sudo apt install libssl3t64", "password rules are in RFC8018Parser", "login as admin2024@Example.com", "the key is in S3BucketKeyV2Store",
		"pass: all of them", "the creds are in 1Password", "the tokens are base64url", "the keys are sorted", "the passwords are hashed", "pw is short for playwright",
	} {
		if got := Text(harmless); got != harmless {
			t.Errorf("got %s", got)
		}
	}
}
