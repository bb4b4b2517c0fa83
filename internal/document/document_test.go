package document

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func mustParse(t testing.TB, text string) Document {
	t.Helper()
	d, err := ParseJSON([]byte(text))
	require.NoError(t, err)
	return d
}

func drawItem(t *rapid.T, w *Writer, depth int) {
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"$int", "$$", "$bytes:", "\xff", "name", "again", "\"\\\n\x01"}))
	switch kind := rapid.IntRange(0, 7-2*(depth/4)).Draw(t, "kind"); kind {
	case 0:
		w.Null()
	case 1:
		w.Bool(rapid.Bool().Draw(t, "bool"))
	case 2:
		w.Int(rapid.Int64().Draw(t, "int"))
	case 3:
		w.Uint(rapid.Uint64().Draw(t, "uint"))
	case 4:
		odd := rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 1 << 53, 1 << 60, 0.5})
		w.Float(rapid.OneOf(rapid.Float64(), odd).Draw(t, "float"))
	case 5:
		w.Text(text.Draw(t, "text"))
	default:
		w.open(byte(tagList + kind - 6))
		for range rapid.IntRange(0, 4).Draw(t, "items") {
			if kind == 7 {
				w.Text(text.Draw(t, "key"))
			}
			drawItem(t, w, depth+1)
		}
		w.End()
	}
}

func TestBothFormsGiveBackTheSameBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var w Writer
		drawItem(t, &w, 0)
		d, err := w.Document()
		require.NoError(t, err)

		back, err := ParseBinary(d.Binary())
		require.NoError(t, err)
		assert.Equal(t, d, back)

		text, err := d.JSON()
		require.NoError(t, err)
		var indented bytes.Buffer
		require.NoError(t, json.Indent(&indented, text, "", "\t"))
		back, err = ParseJSON(indented.Bytes())
		require.NoError(t, err)
		assert.Equal(t, d, back)

		r := d.Read()
		r.Skip()
		assert.Equal(t, len(d), r.at)
	})
}

func TestWhatJSONCannotHold(t *testing.T) {
	var w Writer
	w.Object()
	w.Text("$x").Int(math.MinInt64)
	w.Text("\xff").Text("\xfe")
	w.Text("f").List()
	for _, f := range []float64{math.Float64frombits(0xfff8000000000123), math.Inf(-1), math.Copysign(0, -1), 3, 0.1} {
		w.Float(f)
	}
	w.End()
	w.End()
	text, err := Document(w.data).JSON()
	require.NoError(t, err)
	assert.Equal(t, `{"$$x":{"$int":"-9223372036854775808"},"$bytes:/w==":{"$bytes":"/g=="},`+
		`"f":[{"$float":"NaN"},{"$float":"-Inf"},{"$float":"-0"},3,0.1]}`, string(text))
}

func TestEncodingIsFrozen(t *testing.T) {
	d := mustParse(t, `{"name":[null,true,false,1,-1,300,0.5,0.1,"wolf","wolf"]}`)
	assert.Equal(t, "\xa6\x96\xa5\xa0\xa2\xa1\x01\x20\x1f\xac\x02\xa3\x00\x00\x00\x3f"+
		"\xa4\x9a\x99\x99\x99\x99\x99\xb9\x3f\x44wolf\x65\xa7\xa7", string(d))
}

func TestReader(t *testing.T) {
	r := mustParse(t, `[true,-5,7,2.5,"x",null,{},[],1e2]`).Read()
	require.EqualError(t, r.Object(), "found a list, expected an object")
	require.NoError(t, r.List())
	_, err := r.Float()
	require.EqualError(t, err, "found true, expected a number")
	b, _ := r.Bool()
	_, err = r.Uint(9)
	require.EqualError(t, err, "found -5, expected a whole number from 0 to 9")
	_, err = r.Int(-4, 4)
	require.Error(t, err)
	i, _ := r.Int(-5, 5)
	u, _ := r.Uint(7)
	_, err = r.Bytes()
	require.EqualError(t, err, "found 2.5, expected a string")
	f, _ := r.Float()
	_, err = r.Bool()
	require.EqualError(t, err, `found "x", expected true or false`)
	s, _ := r.Bytes()
	assert.True(t, r.Null())
	require.EqualError(t, r.List(), "found an object, expected a list")
	r.Skip()
	r.Skip()
	hundred, _ := r.Uint(100)
	assert.False(t, r.More())
	assert.Equal(t, []any{true, int64(-5), uint64(7), 2.5, "x", uint64(100)}, []any{b, i, u, f, string(s), hundred})
	assert.Len(t, Quote(make([]byte, 1000)), 80*4+5)
}

func TestLongNumbersReadAsTheStandardLibraryHasThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tail := rapid.SliceOfN(rapid.Byte(), 0, 12).Draw(t, "tail")
		inputs := [][]byte{tail}
		for n := rapid.Uint64().Draw(t, "n") | 1<<63; n > 0; n >>= 1 {
			inputs = append(inputs, append(binary.AppendUvarint(nil, n), tail...))
		}
		for _, data := range inputs {
			want, wantSize := binary.Uvarint(data)
			got, size := uvarint(append([]byte{0xff}, data...), 1)
			require.True(t, got == want && size == wantSize, "%x", data)
		}
	})
}

func TestSkipPassesExactlyOneItem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var w Writer
		drawItem(t, &w, 3)
		r := Reader{data: w.data}
		r.Skip()
		require.Equal(t, len(w.data), r.at)
	})
}

func sealed(version byte, body string) []byte {
	data := append([]byte(magic), version)
	data = append(data, body...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func TestBadBinary(t *testing.T) {
	for want, inputs := range map[string][][]byte{
		"it is empty":     {nil},
		"looks like JSON": {[]byte("\ufeff {}")},
		"another kind":    {[]byte("PK\x03\x04 and so on")},
		"cut short":       {[]byte("\x89W"), sealed(1, "\x01\x01")[:10]},
		"newer build":     {sealed(2, "\x01")},
		"does not exist":  {sealed(0, "\x01")},
		"over the limit":  {make([]byte, MaxSize+10)},
		"nests more":      {sealed(1, strings.Repeat("\xa5", MaxDepth+1))},
		"malformed": {
			sealed(1, "\x01\x01"), sealed(1, "\xa5"), sealed(1, "\xa7"), sealed(1, "\xa6\x01\x01\xa7"), sealed(1, "\xa6\x40"),
			sealed(1, "\x45abc"), sealed(1, "\x60"), sealed(1, "\x65"), sealed(1, "\xa5\x01\x61\xa7"), sealed(1, "\x9e"),
			sealed(1, "\x1f\x01"), sealed(1, "\x1f\xff"), sealed(1, "\xa3\x00"), sealed(1, "\xa4\x00"), sealed(1, "\xff\x20"),
			sealed(1, "\x3f\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"),
		},
	} {
		for i, data := range inputs {
			_, err := ParseBinary(data)
			assert.ErrorContains(t, err, want, "input %d", i)
		}
	}
}

func TestEveryCutAndFlippedBitIsRefused(t *testing.T) {
	data := mustParse(t, `{"name":["wolf",3.25,"wolf"]}`).Binary()
	for i := range data {
		_, err := ParseBinary(data[:i])
		require.Error(t, err)
		for bit := range 8 {
			flipped := bytes.Clone(data)
			flipped[i] ^= 1 << bit
			_, err := ParseBinary(flipped)
			require.Error(t, err)
		}
	}
}

func TestBadJSON(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                  "it is empty",
		magic + "\x01":         "UnmarshalBinary",
		"{\n \"é\": 1,}":       "line 2, column 9: it is not valid JSON",
		"[1":                   "unexpected end",
		"[\n\"caf\xe9\"]":      "line 2, column 5: the text is not UTF-8",
		"\"\x00\x00\xd8\"\x00": "not UTF-8",
		`[1e999]`:              `the number "1e999" is out of range`,
		`{"$int":1}`:           "takes a string",
		`{"a":{"$int":"x"}}`:   `"x" is not a value for "$int"`,
		`{"$bytes":"?"}`:       "is not a value",
		`{"$int":"1","b":2}`:   "only key",
		`{"$other":1}`:         "double a $",
		strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1): "nests more",
	} {
		_, err := ParseJSON([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestJSONAsEditorsSaveIt(t *testing.T) {
	const clean = `{"волк🐺":[1,2]}`
	want := mustParse(t, clean)
	assert.Equal(t, want, mustParse(t, "\ufeff{\r\n\t\"\\u0432олк\\ud83d\\udc3a\" : [ 1.0, 2e0 ]\r\n}\r\n"))
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		for _, mark := range []string{"", "\ufeff"} {
			var wide []byte
			for _, unit := range utf16.Encode([]rune(mark + clean)) {
				wide = order.AppendUint16(wide, unit)
			}
			assert.Equal(t, want, mustParse(t, string(wide)))
		}
	}
}

func TestWhatCouldNotBeReadIsNotWritten(t *testing.T) {
	w := Writer{data: make([]byte, MaxSize+1)}
	_, err := w.Document()
	require.ErrorIs(t, err, errTooBig)

	w.Reset()
	w.List()
	w.Text(strings.Repeat("\x00", MaxSize/6+1)).Null()
	w.End()
	_, err = Document(w.data).JSON()
	require.ErrorIs(t, err, errTooBig)
}

func FuzzParse(f *testing.F) {
	const seed = `{"name":[null,true,-1,300,0.5,0.1,"wolf","wolf",{"$float":"NaN"},{"$bytes":"/w=="}]}`
	f.Add([]byte(seed))
	f.Add([]byte(mustParse(f, seed)))
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := ParseJSON(data)
		if err != nil {
			if d, err = ParseBinary(sealed(Version, string(data))); err != nil {
				return
			}
		}
		_, err = ParseBinary(d.Binary())
		require.NoError(t, err)
		text, err := d.JSON()
		require.NoError(t, err)
		_, err = ParseJSON(text)
		require.NoError(t, err)
	})
}
