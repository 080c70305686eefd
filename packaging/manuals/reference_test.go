package main

import (
	"os"
	"strings"
	"testing"

	"rlhf/internal/cli"
)

func TestTheReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/commands.md")
	if err != nil || strings.ReplaceAll(string(page), "\r\n", "\n") != reference(cli.Commands()) {
		t.Fatalf("run `go run ./packaging/manuals --reference docs/reference/commands.md` (%v)", err)
	}
}
