package docs_test

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/russross/blackfriday/v2"
)

func TestLinksResolve(t *testing.T) {
	repo := os.DirFS("..")
	checked := 0
	for _, pattern := range []string{"*.md", "evals/*.md", "docs/*.md", "docs/*/*.md"} {
		pages, _ := fs.Glob(repo, pattern) // the patterns are valid
		for _, page := range pages {
			links, _ := readPage(t, repo, page)
			for _, link := range links {
				checkLink(t, repo, page, link)
			}
			checked += len(links)
		}
	}
	if checked == 0 {
		t.Error("found no link to check")
	}
}

func checkLink(t *testing.T, repo fs.FS, page, link string) {
	t.Helper()
	to, err := url.Parse(link)
	if err != nil {
		t.Errorf("%s: %v", page, err)
		return
	}
	if to.IsAbs() {
		return
	}
	target := page
	if to.Path != "" {
		target = path.Join(path.Dir(page), to.Path)
	}
	if _, err := fs.Stat(repo, target); err != nil {
		t.Errorf("%s: %s leads to no file", page, link)
	} else if to.Fragment != "" {
		if _, anchors := readPage(t, repo, target); !slices.Contains(anchors, to.Fragment) {
			t.Errorf("%s: %s leads to no heading", page, link)
		}
	}
}

func readPage(t *testing.T, repo fs.FS, page string) (links, anchors []string) {
	t.Helper()
	text, err := fs.ReadFile(repo, page)
	if err != nil {
		t.Fatal(err)
	}
	tree := blackfriday.New(blackfriday.WithExtensions(blackfriday.FencedCode)).Parse(text)
	tree.Walk(func(node *blackfriday.Node, entering bool) blackfriday.WalkStatus {
		if entering && (node.Type == blackfriday.Link || node.Type == blackfriday.Image) {
			links = append(links, string(node.Destination))
		}
		if entering && node.Type == blackfriday.Heading {
			anchors = append(anchors, anchorOf(node))
		}
		return blackfriday.GoToNext
	})
	return links, anchors
}

// anchorOf names a heading as GitHub does. blackfriday's own ids keep a dash for each punctuation mark.
func anchorOf(heading *blackfriday.Node) string {
	var title strings.Builder
	heading.Walk(func(node *blackfriday.Node, _ bool) blackfriday.WalkStatus {
		title.Write(node.Literal)
		return blackfriday.GoToNext
	})
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, title.String())
}
