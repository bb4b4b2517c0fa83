package main

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *served) ask(name string) string {
	response, err := http.Post(s.url+"_wits/editor/"+name, "application/json", strings.NewReader("{}"))
	require.NoError(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return string(body)
}

func TestEditRunsTheBrainWithStubsOrTheCatalogue(t *testing.T) {
	inFolder(t, files{"imps/imp.yaml": "wits: 1\ninclude: ../moves.yaml\nbrain: nap\n", "moves.yaml": "wits: 1\nsubtrees: {nap: [{wait: 1h}, no such action]}\n"})
	assert.Contains(t, serveCommand(t, "edit --port 0 imps/imp.yaml").ask("check"), "the path leaves the folder")
	assert.Contains(t, serveCommand(t, "edit --port 0 imps/imp.yaml --folder . --catalogue game.json").ask("check"), `no action \"no such action\"`)

	s := serveCommand(t, "edit --port 0 imps/imp.yaml --folder .")
	assert.JSONEq(t, `{"files": ["imps/imp.yaml", "moves.yaml"]}`, s.ask("check"))
	s.await(s.state, `"status":"running"`)
}

func TestEditWritesNothingUntilASave(t *testing.T) {
	inFolder(t, nil)
	assert.Contains(t, serveCommand(t, "edit --port 0 new.yaml").ask("session"), `"file":"new.yaml"`)
	assert.NoFileExists(t, "new.yaml")
}

func TestEditRefusesWhatIsNoBrainFile(t *testing.T) {
	inFolder(t, files{"imps/imp.yaml": "wits: 1\n"})
	refuses(t, "edit guard.test.yaml", `open it with "wits debug"`)
	refuses(t, "edit imps", "is a folder or a device")
	refuses(t, "edit missing/boss.yaml", "give a folder that exists")
	refuses(t, "edit guard.yaml --folder imps", "is not inside imps")
	refuses(t, "edit guard.yaml --catalogue missing.json", "missing.json")
}
