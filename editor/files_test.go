package editor

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (d desk) file(name string) file {
	return ask[map[string]file](d, "files", map[string]*seen{name: nil})[name]
}

// refusal tries to save a file from its present version, and returns why that failed.
func (d desk) refusal(name, text string) string {
	w := post(d, "save", map[string]file{name: {Text: text, Version: d.file(name).Version}})
	assert.Equal(d.t, http.StatusUnprocessableEntity, w.Code)
	return w.Body.String()
}

func TestOnlyFilesThatHaveChangedAreSent(t *testing.T) {
	d := open(t, map[string]string{"boss.yaml": guard})
	known := map[string]*seen{"boss.yaml": {Version: d.file("boss.yaml").Version}}
	assert.Empty(t, ask[map[string]file](d, "files", known))
	d.put("boss.yaml", guard+"# more\r\n")
	assert.Equal(t, guard+"# more\n", ask[map[string]file](d, "files", known)["boss.yaml"].Text)
	require.NoError(t, os.Remove(filepath.Join(d.dir, "boss.yaml")))
	assert.Equal(t, map[string]file{"boss.yaml": {}}, ask[map[string]file](d, "files", known))
}

func TestASaveNeverOverwritesAnotherVersion(t *testing.T) {
	d := open(t, map[string]string{"boss.yaml": guard + "include: moves.yaml\n", "moves.yaml": "wits: 1\n"})
	edited := map[string]file{"boss.yaml": {Text: guard, Version: d.file("boss.yaml").Version}, "moves.yaml": {Text: "wits: 1 # mine\n", Version: d.file("moves.yaml").Version}}
	d.put("moves.yaml", "wits: 1 # theirs\n")
	w := post(d, "save", edited)
	assert.Equal(t, http.StatusConflict, w.Code)
	assert.Contains(t, w.Body.String(), "moves.yaml was not saved: it has changed on disk")
	assert.Equal(t, guard+"include: moves.yaml\n", d.get("boss.yaml"), "none is saved unless all are")
	entries, err := os.ReadDir(d.dir)
	require.NoError(t, err)
	assert.Len(t, entries, 2, "nothing is left behind")
}

func TestOfSavesFromOneVersionOneWinsAndNoReaderSeesAPart(t *testing.T) {
	d := open(t, map[string]string{"boss.yaml": guard})
	version, padding := d.file("boss.yaml").Version, strings.Repeat("# padding\n", 2000)
	var wg sync.WaitGroup
	codes := make([]int, 8)
	for i := range codes {
		wg.Add(1)
		go func() {
			defer wg.Done()
			codes[i] = post(d, "save", map[string]file{"boss.yaml": {Text: padding + guard, Version: version}}).Code
			assert.Contains(t, []string{guard, padding + guard}, d.get("boss.yaml"))
		}()
	}
	wg.Wait()
	assert.ElementsMatch(t, []int{200, 409, 409, 409, 409, 409, 409, 409}, codes)
}

func TestAFileWithMistakesIsSaved(t *testing.T) {
	d := open(t, map[string]string{"boss.yaml": "brain: [\n"})
	f := d.file("boss.yaml")
	assert.Equal(t, "brain: [\n", f.Text)
	versions := ask[map[string]string](d, "save", map[string]file{"boss.yaml": {Text: "brain: [[\n", Version: f.Version}})
	assert.Equal(t, file{Text: "brain: [[\n", Version: versions["boss.yaml"]}, d.file("boss.yaml"))
}

func TestOnlyTheBrainsOwnFilesAreReadOrWritten(t *testing.T) {
	d := open(t, map[string]string{"boss.yaml": guard + "include: [notes.txt, ../outside.yaml]\n", "other.yaml": guard, "settings.json": `{"a": 1}`, "notes.txt": guard, "big.yaml": strings.Repeat("#", maxFile+1)})
	assert.Contains(t, d.refusal("other.yaml", "x"), "it is not one of the brain's files")
	assert.Contains(t, d.refusal("../outside.yaml", "x"), "it is not one of the brain's files")
	assert.Contains(t, d.refusal("notes.txt", "x"), "its name does not end in")
	assert.Contains(t, d.refusal("boss.yaml", strings.Repeat("#", maxFile+1)), "larger than 4 MiB")
	assert.Contains(t, d.file("big.yaml").Locked, "larger than 4 MiB")
	assert.Empty(t, d.file("settings.json").Text)

	include := func(name string) map[string]file {
		return map[string]file{"boss.yaml": {Text: guard + "include: " + name, Version: d.file("boss.yaml").Version}, name: {Text: "wits: 1", Version: d.file(name).Version}}
	}
	assert.Contains(t, post(d, "save", include("settings.json")).Body.String(), "it is not a brain file")
	assert.Contains(t, post(d, "save", include("missing/new.yaml")).Body.String(), "its folder is missing")
	ask[map[string]string](d, "save", include("new.yaml"))
	assert.Equal(t, "wits: 1", d.get("new.yaml"))
}

func TestLinksAreKeptAndMustStayInTheFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links and permissions need privileges")
	}
	d := open(t, map[string]string{"real/boss.yaml": guard + "include: [out.yaml, away/moves.yaml, away/new.yaml, nowhere.yaml]\n", "../moves.yaml": "wits: 1\n"})
	for link, to := range map[string]string{"boss.yaml": "real/boss.yaml", "out.yaml": "../moves.yaml", "away": "..", "nowhere.yaml": "../gone.yaml"} {
		require.NoError(t, os.Symlink(to, filepath.Join(d.dir, link)))
	}
	d.put("boss.yaml", guard+"include: [out.yaml]\n")
	assert.Contains(t, d.refusal("out.yaml", "x"), "a link puts it outside the folder")
	for _, name := range []string{"away/moves.yaml", "away/new.yaml", "nowhere.yaml"} {
		d.put("boss.yaml", guard+"include: "+name)
		assert.Regexp(t, "outside the folder|leads nowhere", d.refusal(name, "x"))
	}
	assert.Equal(t, "wits: 1\n", d.get("../moves.yaml"))

	d.put("boss.yaml", guard+"include: real/boss.yaml")
	version := d.file("boss.yaml").Version
	assert.Contains(t, post(d, "save", map[string]file{"boss.yaml": {Text: "a", Version: version}, "real/boss.yaml": {Text: "b", Version: version}}).Body.String(), "under another name")

	target := filepath.Join(d.dir, "real/boss.yaml")
	require.NoError(t, os.Chmod(target, 0o444))
	assert.Contains(t, d.refusal("boss.yaml", guard), "it is read-only")
	require.NoError(t, os.Chmod(target, 0o640))
	ask[map[string]string](d, "save", map[string]file{"boss.yaml": {Text: guard, Version: d.file("boss.yaml").Version}})
	assert.Equal(t, guard, d.get("real/boss.yaml"))
	info, err := os.Stat(target)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode().Perm())
}

func TestAForeignFileIsConvertedBesideItself(t *testing.T) {
	const xml = `<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence><Roar/></Sequence></BehaviorTree></root>`
	d := openWith(t, stubs(), "boss.xml", Options{}, map[string]string{"boss.xml": xml, "boss.yaml": guard})
	assert.True(t, d.file("boss.xml").Foreign)
	assert.Contains(t, d.refusal("boss.xml", "x"), "another tool's format")
	assert.Contains(t, post(d, "convert", struct{}{}).Body.String(), "boss.yaml exists already")

	require.NoError(t, os.Remove(filepath.Join(d.dir, "boss.yaml")))
	d.put("boss.xml", xml[:60])
	assert.Contains(t, post(d, "convert", struct{}{}).Body.String(), "boss.xml:1:")
	d.put("boss.xml", xml)
	assert.Equal(t, "boss.yaml", ask[string](d, "convert", struct{}{}))
	assert.Contains(t, d.get("boss.yaml"), "Roar")
	assert.Equal(t, xml, d.get("boss.xml"))
	assert.Equal(t, "boss.yaml", ask[session](d, "session", struct{}{}).File)
	assert.Contains(t, post(d, "convert", struct{}{}).Body.String(), "needs no converting")
}
