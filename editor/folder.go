package editor

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/wits/wits/load"
)

// maxFile is twice what load takes, so that a file which is too large can be opened and cut down.
const maxFile = 4 << 20

// folder holds the brain's files.
type folder struct {
	root    string // absolute, with no links
	formats []load.Format
}

// drafts are the texts that a page has changed and not saved, by the names of their files.
type drafts map[string]string

// overlay is a folder as it would be if some drafts were saved.
type overlay struct {
	disk   fs.FS
	drafts drafts
}

func (o overlay) holder(name string) fs.FS {
	if text, ok := o.drafts[name]; ok {
		return fstest.MapFS{name: {Data: []byte(text)}}
	}
	return o.disk
}

func (o overlay) Open(name string) (fs.File, error)     { return o.holder(name).Open(name) }
func (o overlay) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.holder(name), name) }

func (f folder) reader(d drafts) load.Reader {
	return load.Reader{FS: overlay{os.DirFS(f.root), d}, Formats: f.formats}
}

// document reads a brain. Whatever is done with it repeats its mistakes.
func (f folder) document(name string, d drafts) *load.Document {
	doc, _ := f.reader(d).Read(name)
	return doc
}

// read returns a file's bytes and their version, which is empty if there is no file.
func (f folder) read(name string) (data []byte, version string, err error) {
	disk := os.DirFS(f.root)
	switch info, err := fs.Stat(disk, name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, "", nil
	case err != nil:
		return nil, "", err
	case !info.Mode().IsRegular() || info.Size() > maxFile:
		return nil, "", errors.New("it is a folder, a device or larger than 4 MiB")
	}
	if data, err = fs.ReadFile(disk, name); err != nil {
		return nil, "", err
	}
	return data, versionOf(data), nil
}

func versionOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// target returns the path at which a file would really be written, if it may be.
func (f folder) target(name string) (string, error) {
	seeming := filepath.Join(f.root, name)
	path, err := filepath.EvalSymlinks(seeming)
	if _, missing := os.Lstat(seeming); missing != nil {
		path, err = filepath.EvalSymlinks(filepath.Dir(seeming))
		path = filepath.Join(path, filepath.Base(seeming))
	}
	if err != nil {
		return "", errors.New("its folder is missing, or it is a link that leads nowhere")
	}
	if within, err := filepath.Rel(f.root, path); err != nil || !filepath.IsLocal(within) {
		return "", errors.New("a link puts it outside the folder that the editor was given")
	}
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o200 == 0 {
		return "", errors.New("it is read-only; check it out, or make it writable")
	}
	return path, nil
}

// stage writes what is to replace a file beside it, with its permissions, and returns the path of that.
func stage(target string, data []byte) (string, error) {
	path := filepath.Join(filepath.Dir(target), ".wits-"+rand.Text())
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	if old, err := os.Stat(target); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // not every file system has permissions
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	return path, nil
}
