package shell

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "rlhf/internal/testenv/seeded"
)

func TestPowerShellDoesWhatItsCounterpartDoes(t *testing.T) {
	for script, counterpart := range map[string]string{
		"NPM install zod && git push `\r\n --force # npm ci":       "npm install zod && git push --force",
		`$out = & 'npm' ci 2>&1`:                                   "npm ci",
		`git commit -m 'it''s; npm i' -m "a ""b"" C:\"`:            `git commit -m "it's; npm i" -m 'a "b" C:\'`,
		`sl src; Remove-Item -Recurse -Force .\a, 'b\c' -ea Stop`:  "cd src; rm -r -f ./a b/c",
		`Move-Item -Destination new -Path old`:                     "mv old new",
		`Set-Content -Value 'debugger;' -Path a.ts -Encoding utf8`: "echo 'debugger;' | tee a.ts",
		"@'\nnpm install\n'@ | Out-File a.md -Append <# npm ci #>": "echo 'npm install' | tee -a a.md",
		`Remove-Item a -WhatIf`:                                    ":",
		`'npm install' > notes\a.txt`:                              "echo 'npm install' > notes/a.txt",
	} {
		got, err := ParsePowerShell(script, "/p")
		want, _ := Parse(counterpart, "/p")
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %+v, %v\nwant %+v", script, got, err, want)
		}
	}
}

func TestPowerShellBlocksRunButProveNothing(t *testing.T) {
	for _, script := range []string{
		`$env:CI=1; if ($?) { npm test }`, `try{npm test}catch{}`, `1..2 | % { npm test }`, `Write-Host "got $(npm test)"`, `foreach ($d in $all) { cd $d; npm.cmd test }`,
	} {
		got, err := ParsePowerShell(script, "/p")
		at := slices.IndexFunc(got.Runs, func(run Run) bool { return run.Program == "npm" })
		if err != nil || at < 0 || slices.Contains(got.Proven, at) {
			t.Errorf("%s: got %+v, %v", script, got, err)
		}
	}
}

func TestNoPowerShellHidesTheCommandBeforeIt(t *testing.T) {
	pieces := strings.Split("a|rm|Set-Content|-Value| |\n|;|&|&&|.|'|\"|`|$|$x|=|(|)|{|}|@'|<#|#|>|2>&1|\\|,|é", "|")
	rapid.Check(t, func(t *rapid.T) {
		script := "npm ci\n" + strings.Join(rapid.SliceOf(rapid.SampledFrom(append(pieces, "|"))).Draw(t, "rest"), "")
		if got, err := ParsePowerShell(script, "/p"); err != nil || got.Runs[0].Program != "npm" {
			t.Fatalf("%q: got %+v, %v", script, got, err)
		}
	})
}
