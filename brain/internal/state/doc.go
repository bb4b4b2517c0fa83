// Package state copies, hashes, compares, saves and restores what a brain or a board
// holds. Package brain gives it a [Definition], and gets a [Schema] to do all that with.
//
// Within one definition, state is copied as it lies in memory. To cross to a file or to
// another definition it first becomes an image, in which nodes and slots go by their
// identities and names:
//
//	memory → image → save (write.go)
//	save → image (read.go) → matching (match.go) → memory (restore.go)
//	memory → image → matching → memory, for a reload
//
// A crowd does that for each member. So what depends only on a definition is in its Schema,
// each group of twins remembers how it was last paired, and the working memory is pooled.
package state
