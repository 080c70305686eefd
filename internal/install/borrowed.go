package install

import (
	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
)

// blocker names the agent that would deny a call if the hook for event failed:
// its host, or another in use here that runs the project's hooks too.
func (in Installer) blocker(scope Scope, event string) string {
	if event == "" {
		return ""
	}
	if in.Host.Setup().BlocksOnAnyError == event {
		return in.Host.Setup().Title
	}
	for _, other := range hosts.All() {
		setup := other.Setup()
		borrower, ok := other.(host.Borrower)
		if ok && scope == ProjectScope && borrower.Lender() == in.Host.Name() && setup.BlocksOnAnyError == event &&
			(isInstalled(setup) || len(in.inProjectFor(other).ownHandlers(ProjectScope)) > 0) {
			return setup.Title
		}
	}
	return ""
}

// inProjectFor returns an installer that is good only for another host's project files.
func (in Installer) inProjectFor(other host.Host) Installer {
	in.Host = other
	return in
}

// mendLender keeps the hooks that init wrote for another host from blocking this one.
func (in Installer) mendLender(Scope) ([]Change, error) {
	borrower, ok := in.Host.(host.Borrower)
	if !ok || in.Host.Setup().BlocksOnAnyError == "" {
		return nil, nil
	}
	other, err := hosts.Named(borrower.Lender())
	if err != nil {
		return nil, err
	}
	lender := in.inProjectFor(other)
	s, err := lender.loadHooks(lender.settingsPaths(ProjectScope)[0])
	if err != nil {
		return nil, nil // no agent runs it, and doctor names it
	}
	tally := hookTally{}
	for _, h := range lender.handlers(s) {
		command, wanted := h.node.Get("command"), hookCommand(h.program, other, true)
		if h.plain && h.event == in.Host.Setup().BlocksOnAnyError && command.Text() != wanted {
			command.SetText(wanted)
			tally[updated]++
		}
	}
	if len(tally) > 0 {
		if err := s.save(s.doc.String()); err != nil {
			return skip(other.Setup().Title+"'s hooks", err, s.path), nil
		}
	}
	return tally.changes(s.path), nil
}
