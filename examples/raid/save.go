package main

import (
	"fmt"
	"io"
	"os"

	"github.com/wits/wits/examples/raid/encounter"
	"github.com/wits/wits/world"
)

const maxSaveSize = 1 << 20

func saveRaid(e *encounter.Encounter, path string) error {
	save, err := e.Save()
	if err != nil {
		return err
	}
	data, err := save.MarshalBinary()
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

func loadRaid(e *encounter.Encounter, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSaveSize+1))
	if err != nil {
		return err
	}
	if len(data) > maxSaveSize {
		return fmt.Errorf("%s is over %d bytes, so it is not a saved raid; give a file that -save wrote", path, maxSaveSize)
	}
	var save world.Save
	if err = save.UnmarshalBinary(data); err == nil {
		err = e.Load(save)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
