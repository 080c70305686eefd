package guard

import (
	"os"
	"path/filepath"
	"testing"

	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

func project(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range map[string]string{"data/raw/a.csv": "", "db/migrations/1.sql": "", "src/old.ts": "debugger;\n", ".env": ""} {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func protect(pattern string, access ...lesson.Access) lesson.Guard {
	return guardOf(lesson.Check{Kind: lesson.PathCheck, Paths: []string{pattern}, Access: access})
}

func TestPaths(t *testing.T) {
	root := project(t)
	expect(t, protect("data/raw"), root,
		[]string{"x > data/raw/a.csv", "cd data && sed -i.bak 1d raw/a.csv", "sed -i '' 1d data/raw/a.csv", "perl -pi -e s/a/b/ data/raw/a.csv", "x | tee -a data/raw/b", "cp b data/raw", "mv data old", "rm -r data", "rm -r d*", "rm data/{x,raw}/a.csv", "git -C data rm raw/a.csv", "git checkout -- data/raw/a.csv", "find data/raw -name '*.csv' -delete", "find data/raw | xargs rm", "truncate -s 0 data/raw/a.csv"},
		[]string{"cat data/raw/a.csv > b", "cp data/raw/a.csv b", "sed 1d data/raw/a.csv", "touch data/raw.md", "(cd data); rm raw/a.csv", "cd $X && rm -r data", "rm /elsewhere/data/raw/a.csv", "git rm --cached data/raw/a.csv", "mkdir -p data/raw", "find . -name '*.pyc' -delete"})
	expect(t, protect("migrations/", lesson.Modify, lesson.Delete), root,
		[]string{"echo x >> db/migrations/1.sql", "rm -r db"}, []string{"echo x > db/migrations/2.sql", "rm -r src"})
	expect(t, protect(".env", lesson.Read), root,
		[]string{"cat .env", "grep -n KEY .env", "x < .env", ". ./.env", "head -n 1 .e*"}, []string{"grep .env .gitignore", "cat .env.example", "cat *", "ls .env", "grep -r x ."})
}

func TestASearchReadsWhatItsGlobNames(t *testing.T) {
	root := project(t)
	broad := []string{"rg K -g '*.ts'", "rg K -g '*'", "rg K -g '**/*'", "rg K -g '.*'", "rg K -g '*.*'", "rg K -g '!.env'", "rg K -g '*.{ts,tsx}'"}
	for _, pattern := range []string{".env", ".env*", "**/.env"} {
		expect(t, protect(pattern, lesson.Read), root,
			[]string{"grep -r K --include=.env .", "grep -rn --include .env K", "rg -g .env K", "rg K --glob='**/.env*'", "rg K --iglob .env", "rg K -g '*.{ts,env}'", "rg K -g '{a,.env}' src", "rg K -g .env -g '!dist'"},
			append(broad, "rg -l K -g .env", "rg --files -g .env", "grep -rc K --include=.env .", "grep -rL K --include=.env .", "grep -rq K --include=.env .", "grep K --include=.env",
				"grep -r K --exclude=.env .", "rg K -g '.env*' -g '!.env*'", "rg K -g .env.example", "rg K -g .env src/old.ts", "rg K -g .env /elsewhere", "rg K -g .env $X", "ssh h rg K -g .env"))
	}
	expect(t, protect(".env"), root, nil, []string{"rg K -g .env"})
	expect(t, protect("/.env", lesson.Read), root, []string{"rg K -g '.en*'"}, []string{"rg K -g .env src", "rg K -g 'src/.env'", "rg K -g '.env.*'"})
	expect(t, protect("*.pem", lesson.Read), root, []string{"rg K -g '*.pem'", "rg K -g 'src/**/key.pem'"}, broad)
	expect(t, protect("data/raw", lesson.Read), root, []string{"rg K -g 'data/raw/**'"}, append(broad, "rg K -g '*.csv'", "rg K -g 'raw*'", "rg K -g 'data/**'"))
	expect(t, protect("data/raw/a.csv", lesson.Read), root, []string{"rg K -g a.csv", "rg K -g '**/a.csv' data"}, []string{"rg K -g '*.csv'", "rg K -g a.csv src"})
	limited := protect(".env", lesson.Read)
	limited.Within = []string{"src/"}
	expect(t, limited, root, []string{"rg K -g .env src"}, []string{"rg K -g .env db"})
	if seen := script(root, "rg K -g .env").Seen(); len(seen) > 0 {
		t.Errorf("a glob cues %v", seen)
	}
}

func TestPathsFromOtherPlaces(t *testing.T) {
	root, other, home := project(t), project(t), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	expect(t, protect("~/.zshrc"), root, []string{"echo x >> ~/.zshrc", `echo x >> "$HOME/.zshrc"`}, []string{"echo x >> .zshrc"})
	if err := os.Symlink(filepath.Join(root, "data", "raw"), filepath.Join(root, "link")); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"../data/raw/a.csv", "../link/a.csv", filepath.Join(other, "data", "raw", "a.csv")} {
		call := tool.Call{Dir: filepath.Join(root, "src"), Files: []tool.File{{Path: name, Access: lesson.Modify}}}
		if why, _ := Trips(protect("/data/raw"), Analyse(call, root, other), nil); why != "it edits data/raw/a.csv" {
			t.Errorf("%s: got %q", name, why)
		}
	}
}

func TestContent(t *testing.T) {
	root := project(t)
	g := guardOf(lesson.Check{Kind: lesson.ContentCheck, Text: "debugger"})
	patch := func(line string) string {
		return "apply_patch <<'E'\n*** Begin Patch\n*** Update File: src/old.ts\n@@\n" + line + "\n*** End Patch\nE"
	}
	expect(t, g, root,
		[]string{"echo 'debugger;' >> src/old.ts", `printf 'a\ndebugger;\n' > a.ts`, "cat > a.ts <<E\ndebugger;\nE", "echo debugger | tee a.ts", "sed -i 's/a/debugger;/' src/old.ts", "sed -i '1a debugger;' src/old.ts", patch("+debugger;")},
		[]string{"echo 'a; debugger;' > src/old.ts", "echo debugger > a.md", "echo my_debugger > a.ts", "sed -i '/debugger/d' src/old.ts", "sed -i 's/debugger;//' src/old.ts", "grep debugger a.ts > b.ts", patch("-debugger;"), patch(" debugger;")})
}

func TestEdits(t *testing.T) {
	root := project(t)
	for text, want := range map[string]bool{"rm src/old.ts": true, "gen > a.go": true, "echo x > a.txt": true, "x > out.txt 2>/dev/null": false, "x | tee a.log": false, "prettier -w .": false, "rm -rf node_modules": false, "cat .env": false} {
		if got := script(root, text).Edits(); got != want {
			t.Errorf("%q: Edits = %v", text, got)
		}
	}
}
