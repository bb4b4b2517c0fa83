package wits_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// files returns the text of the repository's files that have an extension.
func files(t *testing.T, extension string) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules" || entry.Name() == "testdata"):
			return filepath.SkipDir
		case filepath.Ext(path) != extension:
			return nil
		}
		data, err := os.ReadFile(path)
		found[filepath.ToSlash(path)] = strings.ReplaceAll(string(data), "\r\n", "\n")
		return err
	}))
	require.NotEmpty(t, found)
	return found
}

// squeeze leaves the words of each line, so that layout does not count.
func squeeze(code string) string {
	var lines []string
	for _, line := range strings.Split(code, "\n") {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return "\n" + strings.Join(lines, "\n") + "\n"
}

var (
	goBlock  = regexp.MustCompile("(?ms)^ *```go\n(.*?)^ *```")
	anyBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```|`[^`\n]*`")
	link     = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestCodeInTheManualIsCompiled(t *testing.T) {
	var source strings.Builder
	for _, code := range files(t, ".go") {
		source.WriteString(squeeze(code))
	}
	for page, text := range files(t, ".md") {
		for _, block := range goBlock.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(source.String(), squeeze(block[1])) {
				t.Errorf("%s has code that is in no Go file:\n%s", page, block[1])
			}
		}
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages := files(t, ".md")
	for page, text := range pages {
		for _, match := range link.FindAllStringSubmatch(anyBlock.ReplaceAllString(text, ""), -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(page), file))
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, page) && anchor != "" {
				assert.Contains(t, anchors(pages[target]), anchor, "%s links to %s", page, match[1])
			}
		}
	}
}

func anchors(text string) (slugs []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		slugs = append(slugs, strings.ReplaceAll(notSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return slugs
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	pages := files(t, ".md")
	for page := range pages {
		if strings.HasPrefix(page, "docs/") && !strings.Contains(pages["README.md"], "("+page+")") {
			t.Errorf("the README does not link to %s", page)
		}
	}
}
