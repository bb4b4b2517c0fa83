package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// writeFile replaces a file with what write gives, whole or not at all. A link
// is written through, a file keeps its permissions, and a device is written to.
func writeFile(path string, write func(io.Writer) error) error {
	target := realPath(path)
	// A link may lead to a file that is yet to be made.
	if beyond, err := os.Readlink(target); err == nil {
		if !filepath.IsAbs(beyond) {
			beyond = filepath.Join(filepath.Dir(target), beyond)
		}
		target = beyond
	}
	old, err := os.Stat(path)
	switch {
	case err != nil:
		return replace(path, target, nil, write)
	case old.IsDir():
		return mistakeIn(path, "it is a folder; name a file to write")
	}
	// Renaming would replace even a file that is read-only.
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return cannotWrite(path, err)
	}
	if !old.Mode().IsRegular() {
		return fill(path, f, write)
	}
	f.Close()
	return replace(path, target, old, write)
}

func replace(path, target string, old fs.FileInfo, write func(io.Writer) error) error {
	draft := filepath.Join(filepath.Dir(target), fmt.Sprintf(".wits-%x.tmp", rand.Uint64()))
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer os.Remove(draft)
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	err = fill(path, f, func(w io.Writer) error {
		if err := write(w); err != nil {
			return err
		}
		return cannotWrite(path, errors.Join(w.(*bufio.Writer).Flush(), f.Sync()))
	})
	if err != nil {
		return err
	}
	return cannotWrite(path, os.Rename(draft, target))
}

// fill writes to a file through a buffer, and closes it.
func fill(path string, f *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(f)
	err := write(buffer)
	if failure := errors.Join(buffer.Flush(), f.Close()); failure != nil {
		return cannotWrite(path, failure)
	}
	return err
}

func cannotWrite(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return mistakeIn(path, "its folder does not exist; make that first")
	}
	return mistakeIn(path, "it cannot be written: %v; choose another place", cause(err))
}

// refuseInput returns an error if a path leads to a file that has been read.
func refuseInput(d *disk, path, remedy string) error {
	if info, err := os.Stat(path); err == nil && d.holds(info) {
		return mistakeIn(path, "writing here would replace a file that is being read; %s", remedy)
	}
	return nil
}

// hasContent reports whether writing to a path would destroy anything.
func hasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

func toStdout(path string) bool { return path == "" || path == "-" }

// deliver writes a result to a file, or prints it if none is named.
func (c *console) deliver(path string, result []byte) error {
	write := func(w io.Writer) error {
		_, _ = w.Write(result) // both writers keep their errors
		return nil
	}
	if toStdout(path) {
		return write(c)
	}
	return writeFile(path, write)
}
