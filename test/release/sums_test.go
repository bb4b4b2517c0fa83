package release_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var ofARelease = regexp.MustCompile(`testdata/([0-9a-f]{7}|v[0-9.]+)/`)

// Each line of SHA256SUMS has a sum and the name of a file, which may be in any
// testdata folder of the repository, so that packages can move.
func TestGoldenFilesNeverChange(t *testing.T) {
	list, err := os.ReadFile("testdata/SHA256SUMS")
	require.NoError(t, err)
	listed := strings.Split(strings.TrimSpace(string(list)), "\n")

	found := map[string]bool{}
	repository := os.DirFS("../..")
	require.NoError(t, fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !strings.Contains(name, "testdata/"):
			return nil
		}
		data, err := fs.ReadFile(repository, name)
		line := fmt.Sprintf("%x  %s", sha256.Sum256(data), path.Base(name))
		found[line] = true
		if ofARelease.MatchString(name) {
			assert.True(t, strings.Contains(string(list), line), "%s is not in SHA256SUMS; if it is new, add the line\n%s", name, line)
		}
		return err
	}))

	for _, line := range listed {
		assert.True(t, found[line], "a golden file has been changed or deleted; restore it, and have the code read it as it is\n%s", line)
	}
}
