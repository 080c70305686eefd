package reponame

import (
	"slices"
	"strings"
)

const azure = "dev.azure.com"

// origin is a remote's address without credentials, port, case and ".git". A
// local path names nothing on another machine, and has no host.
type origin struct {
	host, path string
	ssh        bool
}

func (o origin) String() string {
	if o.host == "" {
		return ""
	}
	return o.host + "/" + o.path
}

func parseOrigin(address string) origin {
	scheme, rest, isURL := strings.Cut(strings.ToLower(address), "://")
	separator := "/"
	if !isURL {
		scheme, rest, separator = "ssh", scheme, ":"
	}
	rest, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
	host, path, found := strings.Cut(rest, separator)
	if !found || scheme == "file" || len(host) < 2 || strings.ContainsAny(host, `/\`) {
		return origin{}
	}
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host = host[:colon]
	}
	return origin{host, strings.TrimSuffix(strings.Trim(path, "/"), ".git"), strings.Contains(scheme, "ssh")}
}

// fromOrigin takes an address as written, and as insteadOf rewrites it.
func fromOrigin(written, rewritten string) string {
	o := parseOrigin(written)
	if to := parseOrigin(rewritten); to.host != "" && isAlias(o.host, to.host) {
		o = to
	}
	if o.ssh {
		if host := sshHostName(o.host); host != "" && isAlias(o.host, host) {
			o.host = host
		}
	}
	return canonical(o.String())
}

// isAlias tells a private name for a host from a public one that this machine
// sends to a mirror or a tunnel, of which other clones know nothing.
func isAlias(name, target string) bool {
	dot := strings.LastIndexByte(name, '.')
	isDomain := dot > 0 && strings.Trim(name[dot+1:], "abcdefghijklmnopqrstuvwxyz") == ""
	return !isDomain || publicHost(target) != "" || strings.HasSuffix(name, "."+target)
}

// publicHost returns the main name of a well-known service, or "".
func publicHost(host string) string {
	for _, prefix := range []string{"ssh.", "altssh.", "www."} {
		host = strings.TrimPrefix(host, prefix)
	}
	switch host {
	case "github.com", "gitlab.com", "bitbucket.org", azure:
		return host
	case "vs-ssh.visualstudio.com":
		return azure
	}
	return ""
}

// canonical brings the forms that a service gives one repository to one.
func canonical(name string) string {
	host, path, found := strings.Cut(name, "/")
	if !found {
		return name
	}
	parts := strings.Split(strings.ReplaceAll(path, " ", "%20"), "/")
	if public := publicHost(host); public != "" {
		host = public
	} else if organisation, ok := strings.CutSuffix(host, ".visualstudio.com"); ok {
		host, parts = azure, slices.Insert(parts, 0, organisation)
	} else if n := len(parts); n >= 3 && n <= 4 && parts[n-3] == "scm" {
		parts = parts[n-2:] // Bitbucket's https form, perhaps below a context path
	}
	if host == azure {
		parts = azurePath(parts)
	}
	return host + "/" + strings.Join(parts, "/")
}

// azurePath returns ORGANISATION/PROJECT/_git/REPOSITORY. A project with the
// repository's name may have been left out.
func azurePath(parts []string) []string {
	names := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return strings.HasPrefix(part, "_") || part == "defaultcollection" })
	if len(names) == 4 && names[0] == "v3" {
		names = names[1:]
	}
	if n := len(names); n == 2 || n == 3 {
		return []string{names[0], names[1], "_git", names[n-1]}
	}
	return parts
}
