package run

// Missed labels the note on a node that waits for an event, when one is dropped.
const Missed = "missed"

// Mentions are the names of events in a definition, for warning of misspelt ones.
type Mentions struct {
	// Sent are the events that nodes are known to send, and Heard the prefixes
	// that they listen for.
	Sent, Heard []Mention
	// Game lists all the other events that are sent, if that is known.
	Game []string
}

// Mention is a name, and the node that uses it.
type Mention struct {
	Node int32
	Name string
	// Source is where a file has it, if that is more exact than the node's.
	Source string
	// Forced says that the node hears it even while suspended.
	Forced bool
	// Waits says that the node does nothing but wait for it, and so hangs if it misses it.
	Waits bool
}

// Sends notes that the node being built sends an event.
func (d *Draft) Sends(event string) {
	d.Events.Sent = append(d.Events.Sent, Mention{Node: d.Node, Name: event})
}

// Hears notes that the node being built listens for a [Prefix].
func (d *Draft) Hears(prefix string) {
	d.Events.Heard = append(d.Events.Heard, Mention{Node: d.Node, Name: prefix})
}
