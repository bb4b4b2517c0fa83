package brain

// Checksum returns a hash of the brain's state, between frames. It is the same
// on every platform, so peers can compare it to find that they have drifted
// apart. Of a reference it covers only whether it is nil.
func (m *Brain[A]) Checksum() (uint64, error) { return m.c.core.Checksum() }

func (c *core) Checksum() (uint64, error) {
	if err := c.ready("Checksum"); err != nil {
		return 0, err
	}
	sum, err := c.def.schema().Checksum(&c.s)
	return sum, failed("Checksum", err)
}

// Checksum returns the checksum that the brain or board had when the snapshot
// was taken, or zero if the snapshot is empty.
func (s *Snapshot) Checksum() uint64 {
	if s.usable() != nil {
		return 0
	}
	sum, _ := s.schema.Checksum(&s.s) // what can be copied can be hashed
	return sum
}

// Difference is a place where two snapshots differ.
type Difference struct {
	// Path is the node, as [Outline.Path] gives it. It is empty for what belongs
	// to no node, such as the clock or a variable.
	Path string
	// Field is "status", or a place such as "task.route[2].X" or "$ammo".
	Field string
	// A and B are what the two have there, in a few words.
	A, B string
}

// String returns the place and the two values.
func (d *Difference) String() string {
	if d == nil {
		return "no difference"
	}
	text := d.Field + ": " + d.A + " against " + d.B
	if d.Path != "" {
		return d.Path + ": " + text
	}
	return text
}

// Compare returns the first place where two snapshots differ, or nil. It looks
// at the clock, the nodes from the root down, the blackboard, the events and
// then the generator. References to different things, which a checksum does not
// see, are reported only if all else is the same.
func Compare(a, b *Snapshot) *Difference {
	if a.usable() != nil || b.usable() != nil || !a.schema.Alike(b.schema) {
		if a.usable() != nil && b.usable() != nil {
			return nil
		}
		return &Difference{Field: "definition", A: a.describe(), B: b.describe()}
	}
	return (*Difference)(a.schema.Compare(&a.s, &b.s))
}

func (s *Snapshot) describe() string {
	if s.usable() != nil {
		return "none"
	}
	return s.schema.String()
}
