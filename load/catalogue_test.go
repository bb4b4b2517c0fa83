package load_test

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

// goodFiles returns every whole file of these tests and of the manual.
func goodFiles(t testing.TB) (texts []string) {
	for text := range twins() {
		texts = append(texts, "wits: 1\n"+twinVariables+"brain: "+text)
	}
	for _, c := range runs {
		texts = append(texts, "wits: 1\n"+c.file)
	}
	for _, text := range sharedFiles {
		texts = append(texts, "wits: 1\n"+text)
	}
	manual, err := os.ReadFile("../docs/file-format.md")
	require.NoError(t, err)
	for _, block := range regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllSubmatch(manual, -1) {
		texts = append(texts, string(block[1]))
	}
	slices.Sort(texts)
	return append(texts, wardenText(t))
}

func wardenText(t testing.TB) string {
	text, err := os.ReadFile("testdata/warden.yaml")
	require.NoError(t, err)
	return string(text)
}

func read(t testing.TB, text string) *load.Document {
	doc, _ := load.Reader{FS: files("b.yaml", text, "warden.yaml", wardenText(t))}.Read("b.yaml")
	return doc
}

// exported returns the catalogue as it would come from a file.
func exported(t testing.TB) *load.Catalogue {
	r := registry()
	load.Variable(r, score)
	c, err := r.Catalogue()
	require.NoError(t, err)
	text, err := json.Marshal(c)
	require.NoError(t, err)
	var again load.Catalogue
	require.NoError(t, json.Unmarshal(text, &again))
	return &again
}

func TestGoodFilesPassWithOrWithoutTheGame(t *testing.T) {
	game, imported, stubs := registry(), load.NewRegistry[struct{}]().Import(exported(t)), load.NewRegistry[struct{}]().Stub()
	for _, text := range goodFiles(t) {
		doc := read(t, text)
		assert.NoError(t, game.Check(doc), "with the game: %s", text)
		assert.NoError(t, imported.Check(doc), "with its catalogue: %s", text)
		assert.NoError(t, stubs.Check(doc), "with stubs: %s", text)
	}
}

func TestCatalogueFindsWhatTheGameWould(t *testing.T) {
	c := exported(t)
	imported := load.NewRegistry[struct{}]().Import(c)
	// Only the game's code can read a mood.
	for text := range wrongFiles {
		if !strings.Contains(text, "mood") {
			assert.Error(t, imported.Check(read(t, "wits: 1\n"+text)), text)
		}
	}
	assert.ErrorContains(t, imported.Check(read(t, "wits: 1\nbrain: {check: target.nmae == 'x'}")), `did you mean "name"?`)
	assert.ErrorContains(t, imported.Check(read(t, "wits: 1\nbrain: {set: score, to: high}")), `is not a whole number`)
	again, err := imported.Catalogue()
	require.NoError(t, err)
	assert.Equal(t, c, again)
	saved, err := json.Marshal(c)
	require.NoError(t, err)
	assert.Contains(t, string(saved), `{"name":"swing","role":"action","help":"Strike once.","parameters":[`+
		`{"name":"damage","type":"int","default":"1","bindable":true},{"name":"for","type":"duration","bindable":true}]}`)

	assert.Error(t, json.Unmarshal([]byte(`{"entries": 3}`), c))
	require.NoError(t, json.Unmarshal([]byte(`{"entries": [{"name": "other"}]}`), c))
	kept, err := imported.Catalogue()
	require.NoError(t, err)
	assert.Equal(t, exported(t), kept, "reading into a catalogue leaves alone what imported it")
}

func TestStubsCanBeDriven(t *testing.T) {
	def, err := load.NewRegistry[struct{}]().Stub().Compile(read(t, `
wits: 1
variables: {prey: {type: Enemy, value: {id: 3}}, pack: {type: list of Enemy, value: [a]}}
brain:
  - wait until: sees player
  - wait until: hp < 0.5 && !stunned && target != nil && target.name == "orc" && idle_for > 2s && prey.near
  - pipeline:
      - {rate: {hz: 1}, do: {move to: {goal: $goal}}}
      - bite`))
	require.NoError(t, err)
	mind := def.New(1)
	frame := func() brain.Status {
		status, err := mind.Update(struct{}{}, time.Second)
		require.NoError(t, err)
		return status
	}
	assert.Equal(t, brain.Running, frame())
	for name, value := range map[string]any{
		"sees player": true, "hp": 0.2, "stunned": false, "target": true, "target.name": "orc", "idle_for": time.Minute, "prey.near": true, "goal": "home",
	} {
		i := slices.IndexFunc(def.Outline().Variables, func(v brain.VariableInfo) bool { return v.Name == name })
		require.NoError(t, mind.SetVariable(i, value), name)
	}
	assert.Equal(t, brain.Running, frame())
	assert.True(t, mind.Running("move to") && mind.Running("rate") && mind.Running("pipeline"))
	assert.Equal(t, brain.Running, frame())
	assert.True(t, mind.Running("bite"))
	assert.Equal(t, brain.Success, frame())
	assert.Empty(t, def.Outline().Warnings)
}

func TestStubsWarnOfNearMisses(t *testing.T) {
	def, err := load.NewRegistry[struct{}]().Stub().Compile(read(t,
		"wits: 1\nsubtrees: {pattern a: rod}\nbrain: [{sequnce: [rest]}, {repaet: 2, do: patern a}, pattern b, retreat, Pattern A]"))
	require.NoError(t, err)
	var meant []string
	for _, w := range def.Outline().Warnings {
		_, name, _ := strings.Cut(w.Error(), "did you mean ")
		meant = append(meant, name)
	}
	assert.Equal(t, []string{`"sequence"?`, `"repeat"?`, `"pattern a"?`, `"pattern a"?`}, meant)
}

func TestStubListIsNotItsOwnItem(t *testing.T) {
	_, err := compile(load.NewRegistry[*boss]().Stub(), option("for each: foes, in: foes"))
	assert.ErrorContains(t, err, "both the list and its item")
}

func TestSchema(t *testing.T) {
	text, err := exported(t).Schema()
	require.NoError(t, err)
	parse := func(text []byte) any {
		v, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		require.NoError(t, err)
		return v
	}
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("urn:wits", parse(text)))
	schema, err := compiler.Compile("urn:wits")
	require.NoError(t, err)
	validate := func(file string) error {
		text, err := read(t, file).JSON()
		require.NoError(t, err)
		return schema.Validate(parse(text))
	}
	usual := strings.NewReplacer("DAMAGE", "damage", "0x10", "16")
	for _, file := range goodFiles(t) {
		assert.NoError(t, validate(usual.Replace(file)), file)
	}
	for _, file := range []string{
		"brain: {repeat: 2}", "brain: {repeat: 1.5, do: roar}", "brain: {wait: 2}", "brain: {wait: 1s, forever: roar}",
		"brain: [{forever: {swing: {damge: 1}}}]", "brain: {swing: {for: soon}}", "brain: {say: {}}", "brain: {show: {to: {z: 1}}}",
		"brain: {again: {tmes: 1}, do: roar}", state("final: sucess"), state("transitions: [{on: e, got: a}]"),
		option("consider: {input: hp, curve: {bel: 1}}"), action("cots: 1"),
	} {
		assert.Error(t, validate("wits: 1\n"+file), file)
	}
}

func TestACatalogueCannotSpoilTheBuiltInTypes(t *testing.T) {
	for _, types := range []string{`{"name": "odd", "kind": "list of int", "variable": true}`, `{"name": "text", "same": "list of int"}`} {
		var c load.Catalogue
		require.NoError(t, json.Unmarshal([]byte(`{"wits": 1, "types": [`+types+`]}`), &c))
		_, err := compile(load.NewRegistry[*boss]().Import(&c).Stub(), "variables: {v: {type: odd}, w: {type: text, value: x}}\nbrain: idle")
		assert.NoError(t, err, types)
	}
}

func TestStubsSuggestTheKeywordForAnotherLibrarysName(t *testing.T) {
	for text, want := range map[string]string{
		"{fallback: [a, b]}": "selector", "{Falback: [a, b]}": "selector", "{reactive_fallback: [a, b]}": "reactive selector", "{any: [a, b]}": "selector",
		"{inverter: a}": "invert", "{ForceSuccess: {a: 1}}": "succeed", "{repeater: 2, do: a}": "repeat", "{gaurd: a, do: b}": "guard",
		"{selecto: [a, b]}": "selector", "{sequences: [a, b]}": "sequence",
		"fallback": "", "{select: {weapon: bow}}": "", "{run: fallback, do: [a, b]}": "", "{run: timeout, do: a}": "", "{round robin: [a, b]}": "",
	} {
		def, err := compile(load.NewRegistry[*boss]().Stub(), "brain: "+text)
		require.NoError(t, err, text)
		if warnings := def.Outline().Warnings; want == "" {
			assert.Empty(t, warnings, text)
		} else if assert.Len(t, warnings, 1, text) {
			assert.ErrorContains(t, warnings[0], `did you mean "`+want+`"?`)
		}
	}
}
