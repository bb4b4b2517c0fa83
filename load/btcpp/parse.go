package btcpp

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/wits/wits/load/internal/syntax"
)

// The limits on the elements of one file.
const (
	maxDepth    = 200
	maxElements = 100_000
)

// parser reads XML as BehaviorTree.CPP does. That allows a bare & or < in a
// value and -- in a comment, which encoding/xml refuses; nor can that say where
// an attribute is.
type parser struct {
	text   string
	offset int
	lines  *syntax.Lines
	count  int
}

// parse returns a file's one top element.
func parse(file syntax.File) (*element, error) {
	text, err := syntax.DecodeAs(file.Label, file.Data, declared(file.Data))
	if err != nil {
		return nil, err
	}
	p := &parser{text: text, lines: syntax.NewLines(file.Label, text)}
	top := &element{Pos: p.here()}
	switch err := p.content(top, 0); {
	case err != nil:
		return nil, err
	case top.text != nil:
		return nil, top.text.Errorf("there is text outside <root>; remove it, or make it a comment")
	case len(top.children) == 0:
		return nil, top.Errorf(`the file has no elements; begin it with <root BTCPP_format="4">`)
	case len(top.children) > 1:
		return nil, top.children[1].Errorf("there is a second top element; put everything inside one <root>")
	}
	return top.children[0], nil
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)["']`)

// ianaSpelling turns a folded name, from Python's "latin_1" or Java's "Cp1252", into IANA's.
var ianaSpelling = strings.NewReplacer("cp125", "windows-125", "windows", "windows-", "iso8859", "iso-8859-", "koi8", "koi8-")

// declared returns the encoding that a file declares. One that is valid UTF-8
// has been saved again by an editor that left the declaration alone.
func declared(data []byte) encoding.Encoding {
	if found := declaredEncoding.FindSubmatch(data); found != nil && !utf8.Valid(data) {
		for _, name := range []string{string(found[1]), ianaSpelling.Replace(syntax.Fold(string(found[1])))} {
			if known, _ := ianaindex.IANA.Encoding(name); known != nil {
				return known
			}
		}
	}
	return encoding.Nop
}

func (p *parser) here() syntax.Pos { return p.lines.At(p.offset) }
func (p *parser) rest() string     { return p.text[p.offset:] }

func (p *parser) skip(prefix string) bool {
	found := strings.HasPrefix(p.rest(), prefix)
	if found {
		p.offset += len(prefix)
	}
	return found
}

func (p *parser) skipBlanks() {
	p.offset = len(p.text) - len(strings.TrimLeftFunc(p.rest(), unicode.IsSpace))
}

// until moves past the next end, and returns what came before it.
func (p *parser) until(end, what string, from syntax.Pos) (string, error) {
	before, _, found := strings.Cut(p.rest(), end)
	if !found {
		return "", from.Errorf("this %s is never closed; end it with %s", what, end)
	}
	p.offset += len(before) + len(end)
	return before, nil
}

func (p *parser) name() string {
	rest := p.rest()
	length := len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool {
		return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune("_-.:", r)
	}))
	p.offset += length
	return rest[:length]
}

// content reads what is inside an element, and its end tag. At depth 0 that is the whole file.
func (p *parser) content(e *element, depth int) (err error) {
	for err == nil {
		p.skipBlanks()
		switch at := p.here(); {
		case p.rest() == "" && depth == 0:
			return nil
		case p.rest() == "":
			return e.Errorf("<%s> is never closed; end it with </%[1]s>, or its tag with />", brief(e.tag))
		case p.skip("<!--"):
			_, err = p.until("-->", "comment", at)
		case p.skip("<?"):
			_, err = p.until("?>", "declaration", at)
		case p.skip("<![CDATA["):
			e.noteText(at)
			_, err = p.until("]]>", "CDATA section", at)
		case p.skip("<!"):
			var text string
			if text, err = p.until(">", "declaration", at); strings.Contains(text, "[") || !strings.HasPrefix(strings.ToUpper(text), "DOCTYPE") && err == nil {
				return at.Errorf("declarations of entities and of elements are not supported; remove this one, and write out what it stood for")
			}
		case p.skip("</"):
			return p.end(e, at, depth)
		case p.skip("<"):
			err = p.element(e, at, depth+1)
		default:
			e.noteText(at)
			text, _, _ := strings.Cut(p.rest(), "<")
			p.offset += len(text)
		}
	}
	return err
}

func (e *element) noteText(at syntax.Pos) {
	if e.text == nil {
		e.text = &at
	}
}

func (p *parser) end(e *element, at syntax.Pos, depth int) error {
	tag := p.name()
	switch p.skipBlanks(); {
	case depth == 0:
		return at.Errorf("</%s> closes nothing; remove it", brief(tag))
	case !e.is(tag):
		return at.Errorf("</%s> does not match <%s>, on line %d; close that first, or end its tag with />", brief(tag), brief(e.tag), e.Line)
	case !p.skip(">"):
		return at.Errorf("the end tag is never closed; write </%s>", brief(tag))
	}
	return nil
}

func (p *parser) element(parent *element, at syntax.Pos, depth int) error {
	e := &element{Pos: at, tag: p.name()}
	switch p.count++; {
	case e.tag == "":
		return at.Errorf("no name follows this <; put the node's name straight after it, or write &lt;")
	case depth > maxDepth:
		return at.Errorf("the elements nest more than %d deep; flatten the tree", maxDepth)
	case p.count > maxElements:
		return at.Errorf("the file has more than %d elements; split the brain", maxElements)
	}
	parent.children = append(parent.children, e)
	for seen := map[string]bool{}; ; {
		if p.skipBlanks(); p.skip("/>") {
			return nil
		} else if p.skip(">") {
			return p.content(e, depth)
		}
		a, err := p.attribute(e)
		if err != nil {
			return err
		}
		if seen[a.name] {
			return a.Errorf("the attribute %s is given twice; remove one", syntax.Quote(a.name))
		}
		seen[a.name], e.attributes = true, append(e.attributes, a)
	}
}

func (p *parser) attribute(e *element) (a attribute, err error) {
	a.Pos = p.here()
	if a.name = p.name(); a.name == "" {
		return a, a.Errorf("the tag <%s>, on line %d, needs an attribute, > or /> here; check its quotation marks, and its end", brief(e.tag), e.Line)
	}
	if p.skipBlanks(); !p.skip("=") {
		return a, a.Errorf(`the attribute %s has no value; follow it with ="..."`, syntax.Quote(a.name))
	}
	p.skipBlanks()
	opening, quote := p.here(), `"`
	if p.skip("'") {
		quote = "'"
	} else if !p.skip(quote) {
		return a, opening.Errorf(`the value of %s is not in straight quotation marks; put it between " and "`, syntax.Quote(a.name))
	}
	a.valueAt = p.here()
	start := p.offset
	raw, err := p.until(quote, "value", opening)
	if err == nil {
		a.value, err = p.unescape(raw, start)
	}
	return a, err
}

var (
	entity   = regexp.MustCompile(`&(#?\w+);`)
	entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}
)

// unescape replaces the entities of a value that is at an offset in the file.
func (p *parser) unescape(raw string, offset int) (string, error) {
	var out strings.Builder
	done := 0
	for _, span := range entity.FindAllStringIndex(raw, -1) {
		name := raw[span[0]+1 : span[1]-1]
		r := entities[name]
		if digits, ok := strings.CutPrefix(strings.ToLower(name), "#"); ok {
			base := 10
			if digits, ok = strings.CutPrefix(digits, "x"); ok {
				base = 16
			}
			code, _ := strconv.ParseInt(digits, base, 32) // zero or too large if it is wrong
			r = rune(code)
		}
		if !isCharacter(r) {
			return "", p.lines.At(offset+span[0]).Errorf("XML has no entity &%s;; write the character itself, or &amp; for &", brief(name))
		}
		out.WriteString(raw[done:span[0]])
		out.WriteRune(r)
		done = span[1]
	}
	return syntax.Compose(out.String() + raw[done:]), nil
}

// isCharacter reports whether XML can hold r.
func isCharacter(r rune) bool {
	return r == '\t' || r == '\n' || r == '\r' || r >= ' ' && utf8.ValidRune(r) && r != 0xFFFE && r != 0xFFFF
}

// brief returns a name as it is, but safe and short enough for a message.
func brief(name string) string {
	quoted := syntax.Quote(name)
	return quoted[1 : len(quoted)-1]
}
