package explore

// table has an entry for each state. A key is a hash already, and a look-up here
// misses the processor's cache once where one in a map does several times.
type table struct {
	cells []cell // a power of two of them, at most half in use
	used  int
}

// cell is empty if its key is zero, which no state's is.
type cell struct {
	key key
	entry
}

func newTable() table { return table{cells: make([]cell, 1<<10)} }

// cellFor returns the cell that has a key, or else the empty one where it belongs.
func (t *table) cellFor(k key) *cell {
	for i := k; ; i++ {
		if c := &t.cells[i&key(len(t.cells)-1)]; c.key == k || c.key == 0 {
			return c
		}
	}
}

func (t *table) put(k key, e entry) {
	c := t.cellFor(k)
	if c.key == 0 {
		t.used++
	}
	if *c = (cell{k, e}); 2*t.used > len(t.cells) {
		old := t.cells
		t.cells = make([]cell, 2*len(old))
		for _, c := range old {
			if c.key != 0 {
				*t.cellFor(c.key) = c
			}
		}
	}
}
