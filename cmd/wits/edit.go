package main

import (
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/wits/wits/debugger"
	"github.com/wits/wits/editor"
)

const defaultEditPort = 6062

type editCommand struct {
	File string `arg:"" help:"A brain file, which need not exist yet."`
	gameFlags
	Folder string  `placeholder:"FOLDER" help:"The folder that holds the brain and all that it includes. The default is the file's own."`
	Port   *uint16 `short:"p" placeholder:"N" help:"The port on 127.0.0.1, or 0 for any. The default is 6062, or any if that is taken."`
}

func (*editCommand) Help() string {
	return `It prints an address to open in a browser, and serves it until Ctrl-C. The brain runs as you edit it, with stubs unless there is a catalogue. Nothing is written until you save.

Examples:

  wits edit boss.yaml
  wits edit brains/imps/imp.yaml --folder brains --catalogue game.json`
}

func (cmd *editCommand) Run(c *console) error {
	ctx, stop := c.interruptible()
	defer stop()
	if isRecording(cmd.File) || isTest(cmd.File) {
		return mistakeIn(cmd.File, `this is a recording or a test, and not a brain; open it with "wits debug"`)
	}
	d := newDisk()
	g, err := gameFlags{cmd.Stub || cmd.Catalogue == "", cmd.Catalogue}.game(d)
	if err != nil {
		return err
	}
	folder := cmp.Or(cmd.Folder, filepath.Dir(cmd.File))
	name, _ := filepath.Rel(realPath(folder), filepath.Join(realPath(filepath.Dir(cmd.File)), filepath.Base(cmd.File))) // New refuses an empty one
	e, err := editor.New(g.Registry, folder, name, editor.Options{Formats: d.reader().Formats})
	if err != nil {
		return mistakeIn(cmd.File, "%s", strings.TrimPrefix(err.Error(), "editor: "))
	}
	defer e.Close()
	server, err := listen(cmd.Port, defaultEditPort, e)
	if err != nil {
		return err
	}
	defer server.Close()
	c.printf("Open %s to edit %s. Ctrl-C stops.", server.URL, cmd.File)
	<-ctx.Done()
	return nil
}

// listen serves on the port that was asked for, or else on the usual one, or else on any.
func listen(port *uint16, usual int, handler http.Handler) (*debugger.Server, error) {
	if port != nil {
		server, err := debugger.Listen(fmt.Sprint(":", *port), handler)
		if err != nil {
			return nil, mistakeIn("--port", "%s", strings.TrimPrefix(err.Error(), "debugger: "))
		}
		return server, nil
	}
	if server, err := debugger.Listen(fmt.Sprint(":", usual), handler); err == nil {
		return server, nil
	}
	return debugger.Listen("", handler)
}
