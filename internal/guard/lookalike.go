package guard

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// onlyLooksLike reports whether a file that a pattern matches is not what its
// writer meant. A pattern that spells the look-alike out does mean it.
func (f file) onlyLooksLike(pattern string) bool {
	if f.relative == "" {
		return false
	}
	name := path.Base(strings.TrimSuffix(pattern, "/"))
	isWildcard := strings.Trim(name, "*") == ""
	if folder := toolFolder(f.relative); folder != "" && !strings.Contains(pattern, folder) {
		// A protected folder is protected with all that it holds, but caches may go.
		above := file{relative: path.Clean(f.relative[:strings.Index("/"+f.relative+"/", "/"+folder+"/")])}
		above.Path = above.relative
		if f.Access == lesson.Delete && folder != ".git" || !above.matches(pattern) || strings.Trim(pattern, "*/") == "" {
			return true
		}
	}
	if isWildcard {
		return f.Access == lesson.Delete && strings.Trim(pattern, "*/") == "" && (f.Moved || isDisposable(f.relative))
	}
	return strings.Contains(name, ".env") && !strings.HasSuffix(pattern, "/") && (isTemplate(f.relative, name) || f.inVirtualEnv())
}

// toolFolder returns the outermost folder of a path that only a tool writes to.
func toolFolder(name string) string {
	for folder := range strings.SplitSeq(name, "/") {
		switch folder {
		case ".git", "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".venv", "venv", ".cache", ".next", ".turbo", ".gradle":
			return folder
		}
	}
	return ""
}

// isDisposable recognises what a build or a test run makes again.
func isDisposable(name string) bool {
	folders := strings.Split(name, "/")
	return words.Among(path.Ext(name), ".pyc .o .class .log .tmp .bak .orig .rej .swp .tsbuildinfo .egg-info .coverage .DS_Store") ||
		words.Among(folders[0], "build out tmp coverage htmlcov") || slices.ContainsFunc(folders, isGenerated)
}

// isTemplate recognises .env.example and its like, which hold no secrets.
func isTemplate(name, pattern string) bool {
	return slices.ContainsFunc(strings.Split(path.Base(name), "."), func(part string) bool {
		return words.Among(part, "example sample template dist") && !strings.Contains(pattern, part)
	})
}

// inVirtualEnv recognises a Python environment that is called .env.
func (f file) inVirtualEnv() bool {
	if _, below, found := strings.Cut("/"+f.relative, "/.env/"); found {
		first, _, _ := strings.Cut(below, "/")
		return words.Among(first, "bin Scripts lib lib64 Lib include pyvenv.cfg")
	}
	if f.plain {
		return false
	}
	_, err := os.Stat(filepath.Join(f.Path, "pyvenv.cfg"))
	return err == nil
}
