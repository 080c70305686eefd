// Package hosts lists the coding agents that rlhf works with.
package hosts

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/host/claude"
	"rlhf/internal/host/codex"
	"rlhf/internal/host/copilot"
	"rlhf/internal/host/cursor"
	"rlhf/internal/host/gemini"
	"rlhf/internal/host/opencode"
)

// All returns every host.
func All() []host.Host {
	return []host.Host{
		claude.Host{},
		codex.Host{},
		gemini.Host{},
		copilot.Host{},
		cursor.Host{},
		opencode.Host{},
	}
}

// Names returns the name of every host.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name())
	}
	return names
}

// Models returns the names of those that can be asked as a model.
func Models() []string {
	var names []string
	for _, h := range All() {
		if _, ok := h.(host.Model); ok {
			names = append(names, h.Name())
		}
	}
	return names
}

// StartedIn returns the project that an agent started this process for, if it says.
func StartedIn() string {
	for _, h := range All() {
		setup := h.Setup()
		dir := os.Getenv(setup.ProjectEnv)
		if dir == "" && setup.ServerDir != nil {
			dir = setup.ServerDir()
		}
		if dir != "" {
			return dir
		}
	}
	return ""
}

// Named returns the host with this name.
func Named(name string) (host.Host, error) {
	for _, h := range All() {
		if h.Name() == name {
			return h, nil
		}
	}
	return nil, fmt.Errorf("unknown host %q; choose from: %s", name, strings.Join(Names(), ", "))
}

// Sender returns the host that sent a payload to a hook of the named one.
func Sender(named host.Host, payload []byte) host.Host {
	for _, h := range All() {
		if borrower, ok := h.(host.Borrower); ok && borrower.Lender() == named.Name() && borrower.Sent(payload) {
			return h
		}
	}
	return named
}

// Calling returns the host whose shell this process runs in, or nil for a person's.
func Calling() host.Host {
	for _, h := range All() {
		if slices.ContainsFunc(h.Setup().Variables, func(name string) bool { return os.Getenv(name) != "" }) {
			return h
		}
	}
	return nil
}

// OutsideSessions takes out of an environment whatever ties it to an agent's session.
func OutsideSessions(environ []string) []string {
	var names []string
	for _, h := range All() {
		names = slices.Concat(names, h.Setup().Variables, h.Setup().SessionVariables)
	}
	return slices.DeleteFunc(environ, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}
