package watch_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// point makes a link, or replaces one in a single step.
func point(t *testing.T, dir, link, target string) {
	t.Helper()
	link = filepath.Join(dir, link)
	require.NoError(t, os.MkdirAll(filepath.Dir(link), 0o755))
	if err := os.Symlink(filepath.FromSlash(target), link+"~"); err != nil {
		t.Skip("no links here:", err)
	}
	require.NoError(t, os.Rename(link+"~", link))
}

// Each layout's deploy puts a new file at game/brains/b.yaml, or at one that it
// includes, and writes to no file that was there. It returns where the new one is.
var layouts = map[string]func(t *testing.T, root, version string) (file string){
	"the folder is a link": func(t *testing.T, root, version string) string {
		write(t, root, version+"/b.yaml", posing(version))
		point(t, root, "game/brains", "../"+version)
		return version + "/b.yaml"
	},
	"its parent is a link": func(t *testing.T, root, version string) string {
		write(t, root, version+"/brains/b.yaml", posing(version))
		point(t, root, "game", version)
		return version + "/brains/b.yaml"
	},
	"a link leads through another": func(t *testing.T, root, version string) string {
		write(t, root, "releases/"+version+"/b.yaml", posing(version))
		point(t, root, "releases/current", version)
		if version == "v1" {
			point(t, root, "game/brains", "../releases/current")
		}
		return "releases/" + version + "/b.yaml"
	},
	"a ConfigMap": func(t *testing.T, root, version string) string {
		write(t, root, "game/brains/.."+version+"/b.yaml", posing(version))
		point(t, root, "game/brains/..data", ".."+version)
		if version == "v1" {
			point(t, root, "game/brains/b.yaml", "..data/b.yaml")
		}
		return "game/brains/.." + version + "/b.yaml"
	},
	"the folder of an include is a link": func(t *testing.T, root, version string) string {
		write(t, root, version+"/p.yaml", posing(version))
		point(t, root, "shared/current", "../"+version)
		if version == "v1" {
			write(t, root, "game/brains/b.yaml", "include: parts/p.yaml")
			point(t, root, "game/brains/parts", "../../shared/current")
		}
		return version + "/p.yaml"
	},
	"its parent is swapped": func(t *testing.T, root, version string) string {
		write(t, root, "new/brains/b.yaml", posing(version))
		if version != "v1" {
			if err := os.Rename(filepath.Join(root, "game"), filepath.Join(root, "before "+version)); err != nil {
				t.Skip("a folder above a watched one cannot be moved here:", err)
			}
		}
		require.NoError(t, os.Rename(filepath.Join(root, "new"), filepath.Join(root, "game")))
		return "game/brains/b.yaml"
	},
	"its parent is deleted and made again": func(t *testing.T, root, version string) string {
		require.NoError(t, os.RemoveAll(filepath.Join(root, "game")))
		write(t, root, "game/brains/b.yaml", posing(version))
		return "game/brains/b.yaml"
	},
}

func TestAPathIsFollowedWhereverItComesToLead(t *testing.T) {
	for name, deploy := range layouts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			deploy(t, root, "v1")
			w := start(t, filepath.Join(root, "game", "brains"), "")
			for _, version := range []string{"v2", "v3"} {
				time.Sleep(3 * settle)
				file := deploy(t, root, version)
				awaitRoot(t, w, version)
				time.Sleep(3 * settle)
				write(t, root, file, posing("edited"))
				awaitRoot(t, w, "edited")
			}
		})
	}
}

// Only an announcement can tell of such a save, so the watch must have moved too.
func TestASaveThatKeepsTheSizeAndTheTimeIsSeenInANewFolder(t *testing.T) {
	root, deploy := t.TempDir(), layouts["its parent is swapped"]
	deploy(t, root, "v1")
	w := start(t, filepath.Join(root, "game", "brains"), "")
	time.Sleep(3 * settle)
	file := deploy(t, root, "v2")
	awaitRoot(t, w, "v2")

	before, err := os.Stat(filepath.Join(root, file))
	require.NoError(t, err)
	write(t, root, file, posing("v3"))
	require.NoError(t, os.Chtimes(filepath.Join(root, file), time.Time{}, before.ModTime()))
	awaitRoot(t, w, "v3")
}

func TestALinkThatLeadsNowhereIsReportedAndThenFollowed(t *testing.T) {
	root := t.TempDir()
	write(t, root, "v1/b.yaml", posing("v1"))
	point(t, root, "current", "v1")
	w := start(t, filepath.Join(root, "current"), "")
	time.Sleep(3 * settle)
	point(t, root, "current", "v2")
	awaitError(t, w, "does not exist")
	assert.Equal(t, "v1", w.Definition().Outline().Nodes[0].Name)
	write(t, root, "v2/b.yaml", posing("v2"))
	awaitRoot(t, w, "v2")
}
