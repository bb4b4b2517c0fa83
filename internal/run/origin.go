package run

// Origin is where a part of a description was written, as in "boss.yaml:14:11".
// A type that embeds it can be given one by a loader, and exports nothing for that.
type Origin struct{ source string }

func (o *Origin) place(source string) { o.source = source }

// Place records where a description was written, and returns it.
func Place[T interface{ place(source string) }](description T, source string) T {
	description.place(source)
	return description
}

// SourceOf returns what [Place] recorded, or "".
func SourceOf(o Origin) string { return o.source }
