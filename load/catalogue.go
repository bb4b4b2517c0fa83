package load

import (
	"encoding/json"

	"github.com/wits/wits/load/internal/catalogue"
)

// Catalogue describes what a registry offers, with none of the game's code. It
// is made to be saved as JSON, so that files can be checked where the game is
// not: see [Registry.Import]. One registry always gives the same JSON.
type Catalogue struct{ contents catalogue.Contents }

// MarshalJSON returns the catalogue as JSON.
func (c Catalogue) MarshalJSON() ([]byte, error) { return json.Marshal(c.contents) }

// UnmarshalJSON replaces the catalogue with a saved one. [Value.Decode] does
// too, and gives each mistake its place.
func (c *Catalogue) UnmarshalJSON(data []byte) error {
	var read catalogue.Contents // a registry may have imported the old lists
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	c.contents = read
	return nil
}

// Import registers a stand-in for everything in a catalogue, and returns r.
// Files are then checked against the game's real names, parameters and types,
// and run as they do under [Registry.Stub]. A registry can import one catalogue.
func (r *Registry[A]) Import(catalogue *Catalogue) *Registry[A] {
	if catalogue == nil {
		catalogue = new(Catalogue) // which is of no version
	}
	r.core.Import(catalogue.contents)
	return r
}

// Schema returns a JSON Schema of brain files, for editors to complete and
// check keywords, the catalogue's names and their parameters. It describes the
// usual spelling of each keyword. It cannot know the names that a file defines
// or check expressions; [Registry.Check] does both.
func (c *Catalogue) Schema() ([]byte, error) { return c.contents.Schema() }

// Catalogue describes the registry, and returns any mistakes in registering.
func (r *Registry[A]) Catalogue() (*Catalogue, error) {
	contents, err := r.core.Catalogue()
	if err != nil {
		return nil, err
	}
	return &Catalogue{*contents}, nil
}
