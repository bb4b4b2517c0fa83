package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/wits/wits/brain"
)

const (
	saveFormat  = "megaera fight"
	saveVersion = 1
	maxSaveSize = 1 << 20
)

// saveFile is a fight on disk. The game saves its own state, and the brain's
// goes in beside it.
type saveFile struct {
	Format  string
	Version int
	Setup   setup
	State   State
	Brain   brain.Save
	Sum     string // so that a damaged fight is not played on
}

func sumOf(how setup, f *Fight) (string, error) {
	mind, err := f.mind.Checksum()
	if err != nil {
		return "", err
	}
	data, err := json.Marshal(struct {
		setup
		State
		Mind uint64
	}{how, f.State, mind})
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8]), err
}

func saveFight(path string, how setup, f *Fight) (err error) {
	s := saveFile{Format: saveFormat, Version: saveVersion, Setup: how, State: f.State}
	if s.Brain, err = f.mind.Save(); err != nil {
		return err
	}
	if s.Sum, err = sumOf(how, f); err != nil {
		return err
	}
	data, err := json.MarshalIndent(s, "", " ")
	if err != nil {
		return err
	}
	if err := writeAtomically(path, append(data, '\n')); err != nil {
		return fmt.Errorf("cannot save to %s: %w", path, err)
	}
	return nil
}

// writeAtomically leaves either the old file or the whole new one.
func writeAtomically(path string, data []byte) error {
	// Renaming would replace a link or a device, and not write to it.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), ".megaera-*")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	_, err = tmp.Write(data)
	if err := errors.Join(err, tmp.Sync(), tmp.Close(), os.Chmod(tmp.Name(), 0o644)); err != nil {
		return err
	}
	return os.Rename(tmp.Name(), path)
}

// readSave reads a saved fight.
func readSave(path string) (s saveFile, err error) {
	file, err := os.Open(path)
	if err != nil {
		return s, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSaveSize+1))
	if err != nil {
		return s, err
	}
	if len(data) > maxSaveSize {
		return s, fmt.Errorf("%s is over %d bytes, so it is not a saved fight; give a file that -save wrote", path, maxSaveSize)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))

	var head struct {
		Format  string
		Version int
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return s, fmt.Errorf("%s is damaged, or is not a saved fight: %w", path, err)
	case head.Format != saveFormat:
		return s, fmt.Errorf("%s is not a saved fight; give a file that -save wrote", path)
	case head.Version != saveVersion:
		return s, fmt.Errorf("%s is of version %d, and this program reads version %d; use the one that wrote it", path, head.Version, saveVersion)
	}
	if err := json.Unmarshal(data, &s); err != nil {
		return s, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return s, nil
}

// resume puts a fight back as it was saved.
func (s saveFile) resume(f *Fight) error {
	if err := f.mind.Load(s.Brain); err != nil {
		return err
	}
	f.State = s.State
	if sum, err := sumOf(s.Setup, f); err != nil || sum != s.Sum || f.Moves == nil || f.World.Frame < 0 {
		return errors.New("it is damaged: its contents do not match their sum; use another save")
	}
	return nil
}
