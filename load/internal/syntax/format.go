package syntax

// Format reads files of a foreign format. A subpackage of load converts one to
// a load.Format for its users.
type Format struct {
	// Claims reports whether a file is of this format.
	Claims func(File) bool
	// Translate returns the file as the tree of a wits file, with positions in
	// the original. Each error is made by [Pos.Errorf], and several are joined.
	// With a tree as well as errors, loading goes on to find more of them.
	Translate func(File) (*Node, error)
}

// File is a file that has been read.
type File struct {
	// Name is its path in the file system, and Label what positions call it.
	Name, Label string
	Data        []byte
	// Open reads the file that this one would include by that path. The file
	// counts as read by the load, but is not included by being opened.
	Open func(path string) (File, error)
	// Siblings returns the other files with an extension that are in its folder, or that the
	// reader was told of. None counts as read by the load until it is opened.
	Siblings func(extension string) []File
}
