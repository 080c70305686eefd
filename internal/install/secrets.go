package install

import "rlhf/internal/app"

// CheckSecrets names the files and lines that hold a secret, and never its value.
func CheckSecrets(mem *app.App) []Check {
	const name = "secrets"
	leaks, err := mem.FindSecrets()
	var checks []Check
	for _, leak := range leaks {
		checks = append(checks, Check{Name: name, Status: Warning, Detail: "what looks like a secret is in " + leak.String()})
	}
	if len(checks) > 0 {
		checks[len(checks)-1].Fix = "run `rlhf doctor --remove-secrets`, and replace any that is real"
	}
	if err != nil {
		checks = append(checks, Check{name, Warning, "not everything could be searched: " + err.Error(), "make it readable"})
	}
	if len(checks) == 0 {
		return []Check{passed(name, "none found in what is stored")}
	}
	return checks
}
