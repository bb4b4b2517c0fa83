package btcpp_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/internal/race"
	"github.com/wits/wits/load/btcpp"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := v4(`<Say text="café"/>`)
	wide := func(order binary.AppendByteOrder, text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	declared := func(encoding string) string { return `<?xml version="1.0" encoding="` + encoding + `"?>` + clean }
	for name, text := range map[string]string{
		"mark":          "\ufeff" + clean,
		"UTF-16LE":      wide(binary.LittleEndian, "\ufeff"+declared("UTF-16")),
		"UTF-16BE":      wide(binary.BigEndian, "\ufeff"+clean),
		"CRLF":          strings.ReplaceAll(clean, "\n", " \t\r\n"),
		"Latin-1":       strings.Replace(declared("ISO-8859-1"), "é", "\xe9", 1),
		"Windows-1252":  strings.Replace(declared("windows-1252"), "é", "\xe9", 1),
		"cp1252":        strings.Replace(declared("cp1252"), "é", "\xe9", 1),
		"Java's name":   strings.Replace(declared("ISO8859_1"), "é", "\xe9", 1),
		"Python's name": strings.Replace(declared("latin_1"), "é", "\xe9", 1),
		"no hyphens":    strings.Replace(declared("iso88591"), "é", "\xe9", 1),
		"odd hyphens":   strings.Replace(declared("CP-1252"), "é", "\xe9", 1),
		"GBK":           strings.Replace(declared("GBK"), "é", "\xa8\xa6", 1),
		"saved again":   declared("ISO-8859-1"),
		"decomposed":    strings.Replace(clean, "é", "e\u0301", 1),
		"decimal":       strings.Replace(clean, "é", "&#233;", 1),
		"hexadecimal":   strings.Replace(clean, "é", "&#xE9;", 1),
		"apostrophes":   strings.ReplaceAll(strings.ReplaceAll(clean, `="`, ` = "`), `"`, "'"),
		"comments":      "<!DOCTYPE root>\n<!-- ---- <a> -->" + clean + "<!-- end -->\n",
	} {
		def, err := game().Load(folder("tree", text), "tree", btcpp.Format())
		require.NoError(t, err, name)
		assert.Equal(t, "say café =S", play(t, def, 1), name)
	}
	plays(t, map[string]string{`<Say text="&lt;&amp;amp;&gt;&apos;&#10; a & b < c"/>`: "say <&amp;>'\n a & b < c =S"})
}

func TestBrokenXML(t *testing.T) {
	refuses(t, map[string]string{
		"":                                `1:1: the file has no elements`,
		"<root/><root/>":                  `1:8: there is a second top element`,
		"<root/> x":                       `1:9: there is text outside <root>`,
		"<root/></root>":                  `1:8: </root> closes nothing`,
		"<root></root":                    `1:7: the end tag is never closed`,
		"<root>\n<a>":                     `2:1: <a> is never closed`,
		"<root><!-- x":                    `1:7: this comment is never closed`,
		"<root>< a/>":                     `1:7: no name follows this <`,
		`<root a="b/>`:                    `1:9: this value is never closed`,
		`<root a>`:                        `1:7: the attribute "a" has no value`,
		`<root a=“b”>`:                    `1:9: the value of "a" is not in straight quotation marks`,
		`<root a="b" a="c">`:              `1:13: the attribute "a" is given twice`,
		`<root a="b" <c>`:                 `1:13: the tag <root>, on line 1, needs an attribute`,
		v4(`<Say text="é&nbsp;"/>`):       `2:13: XML has no entity &nbsp;`,
		v4(`<Say text="&#0;"/>`):          `2:12: XML has no entity &#0;`,
		v4("<Say text=\"\xe9\"/>"):        `2:12: the byte 0xE9 is not UTF-8`,
		v4(`<Sequence><Say></Sequence>`):  `2:16: </Sequence> does not match <Say>, on line 2`,
		`<!DOCTYPE r [<!ENTITY a "aa">]>`: `1:1: declarations of entities and of elements are not supported`,
	})
}

func TestLimits(t *testing.T) {
	if race.Enabled {
		t.Skip("it is timed")
	}
	lines := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	doubling := lines(60, tree("T%[1]d", `<Sequence><T%[2]d/><T%[2]d/></Sequence>`))
	for want, text := range map[string]string{
		"past 2 MiB":                 v4(strings.Repeat(" ", 3<<20)),
		"elements nest more than":    v4(strings.Repeat("<a>", 100_000)),
		"more than 100000 elements":  v4(strings.Repeat("<a/>", 200_000)),
		"subtrees nest more than":    v4("<T0/>", lines(5000, tree("T%d", "<T%d/>"))),
		"more than 100000 keys":      v4("<T0/>", doubling, tree("T60", `<Say text="{k}"/>`)),
		"counting each use of a sub": v4("<T0/>", doubling, tree("T60", yes)),
		"more than these 200":        v4("<Sleep " + lines(50_000, `a%d="%d" `) + "/>"),
	} {
		start := time.Now()
		_, err := read(text)
		require.Error(t, err, want)
		assert.Contains(t, err.Error(), want)
		assert.Less(t, time.Since(start), 10*time.Second, "%s: it should take under two seconds on a quiet machine", want)
		t.Log(want, time.Since(start))
	}
}

// FuzzRead checks that each mistake has a place, and that whatever loads and exports loads again.
func FuzzRead(f *testing.F) {
	f.Add(v4(`<Sequence><A p="1"/><Move to="1;2" speed="{s}"/><Repeat num_cycles="2">`+yes+`</Repeat></Sequence>`, tree("A", `<Sleep msec="{p}"/>`), models))
	f.Add(v3(`<Switch2 variable="{v}" case_1="a" case_2="{@b}"><SubTree ID="A" k="v"/><AlwaysSuccess/><Say text="&lt;"/></Switch2>`, tree("A", `<Say text="{k}"/>`)))
	f.Add(v4(`<Fallback name="n"><RunOnce><SetBlackboard output_key="k" value="v"/></RunOnce><Parallel success_count="-1"><Condition ID="Is" gives="S"/></Parallel></Fallback>`))
	f.Add(v4(`<Sequence><Tell words="a, b; ;c"/><Say text="e&#x301;"/><Count key="n"/></Sequence>`))
	f.Add(v4(`<LoopInt queue="1;2" value="{n}" _skipIf="b" _post="b := n > 1"><Precondition if="n" else="SKIPPED"><Sleep msec="{n}"/></Precondition></LoopInt>`))
	f.Fuzz(func(t *testing.T, text string) {
		def, err := game().Stub().Load(folder("t.xml", text), "t.xml", btcpp.Format())
		if placed := new(brain.Error); errors.As(err, &placed) {
			require.Regexp(t, `^t\.xml:\d+:\d+$`, placed.Source)
			return
		}
		require.NoError(t, err)
		if exported, err := btcpp.Export(def.Outline()); err == nil {
			_, err = game().Stub().Load(folder("t.xml", string(exported)), "t.xml", btcpp.Format())
			require.NoError(t, err, string(exported))
		}
	})
}
