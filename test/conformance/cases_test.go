package conformance_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// cases runs each JSON file of a folder as a subtest named after it.
func cases(t *testing.T, folder string, run func(t *testing.T, data []byte)) {
	t.Helper()
	root := os.Getenv("WITS_CASES")
	if root == "" {
		t.Skip("WITS_CASES is not set")
	}
	entries, err := os.ReadDir(filepath.Join(root, folder))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("WITS_CASES has no folder %s", folder)
	}
	require.NoError(t, err)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		t.Run(entry.Name(), func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join(root, folder, entry.Name()))
			require.NoError(t, err)
			run(t, data)
		})
	}
}
