package jsontree_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/load"
	"github.com/wits/wits/load/jsontree"
)

func game() *load.Registry[*Guard] {
	reg := load.NewRegistry[*Guard]()
	load.Task(reg, "Wait", &MoveTo{})
	load.IfWith(reg, "Near", struct{ Range int }{}, func(*brain.Context[*Guard], struct{ Range int }) bool { return true })
	reg.Decorator("Twice", func(child brain.Behaviour[*Guard]) brain.Behaviour[*Guard] { return bt.Repeat(2, child) })
	return reg
}

func read(reg *load.Registry[*Guard], text string) (*brain.Definition[*Guard], error) {
	return reg.Load(fstest.MapFS{"t.json": {Data: []byte(text)}}, "t.json", jsontree.Format())
}

// file has its root at the start of line 2.
func file(root string) string { return `{"Tree": {"Root":` + "\n" + root + "}}" }

const wait = `{"NodeType": "Task", "NodeName": "Wait"}`

func over(kind, rest string) string {
	return `{"NodeType": "` + kind + `", "ChildNodes": [` + wait + `]` + rest + `}`
}

func TestNodes(t *testing.T) {
	for text, want := range map[string]string{
		file(over("Sequence", `, "NodeName": "$all"`)):          "sequence:$all task:Wait",
		file(over("random selector", `, "TaskData": {}`)):       "random selector: task:Wait",
		file(over("Inverter", `, "TaskType": null`)):            "invert: task:Wait",
		file(over("Succeeder", "")):                             "succeed: task:Wait",
		file(over("RepeatUntilFail", "")):                       "until failure: task:Wait",
		file(over("Repeater", "")):                              "forever: task:Wait",
		file(over("Repeater", `, "TaskData": {"Count": null}`)): "forever: task:Wait",
		file(over("Repeater", `, "TaskData": {"Count": 3}`)):    "repeat: succeed: task:Wait",
		file(over("Twice", "")):                                 "repeat:Twice task:Wait",

		file(`{"NodeType": "Condition", "NodeName": "Near"}`):                                                  "condition:Near",
		file(`{"NodeType": "Condition", "TaskType": "Near", "TaskData": {"Range": 2}}`):                        "condition:Near(range: 2)",
		"\ufeff{\"tree\": {\"ROOT\":\r\n" + `{"node_type": "task", "taskType": "Wait", "NodeName": "ждать"}}}`: "task:ждать",
		`{"wits": 1, "brain": {"name": "tree", "wait": "1s"}}`:                                                 "wait:tree",
		`{"wits": 1, "brain": "Wait"}`:                                                                         "task:Wait",
	} {
		def, err := read(game(), text)
		require.NoError(t, err, text)
		var got []string
		for _, n := range def.Outline().Nodes {
			got = append(got, n.Kind+":"+n.Name)
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		`{"Tree": {}}`:                                   `1:1: the file has no tree`,
		file(`3`):                                        `2:1: a node is "3"; give an object`,
		file(`{"NodeName": "x"}`):                        `2:1: the node has no NodeType`,
		file(`{"NodeType": []}`):                         `2:14: NodeType is a list`,
		file(`{"NodeType": "Task"}`):                     `2:1: nothing says which task it is`,
		file(`{"NodeType": "Selector"}`):                 `2:1: "Selector" has no ChildNodes`,
		file(`{"NodeType": "Task",}`):                    `2:21: JSON allows no comma`,
		file(over("Task", "")):                           `2:1: a task has no ChildNodes`,
		file(over("Selectr", "")):                        `2:14: Selectr: no action "Selectr"; did you mean "selector"?`,
		file(over("Sequence", `, "NodeNmae": "x"`)):      `2:84: a node has no key "NodeNmae"; did you mean "NodeName"?`,
		file(over("Sequence", `, "nodetype": "x"`)):      `2:84: the key "nodetype" is given twice`,
		file(over("Sequence", `, "TaskType": "x"`)):      `2:96: only a Task or a Condition has a TaskType`,
		file(over("Sequence", `, "TaskData": 1`)):        `2:96: TaskData is "1"`,
		file(over("Sequence", `, "TaskData": {"a": 1}`)): `2:96: "Sequence" has no parameters`,

		file(`{"NodeType": "Inverter", "ChildNodes": {}}`):                                                       `2:40: ChildNodes is a mapping`,
		file(`{"NodeType": "Inverter", "ChildNodes": [` + wait + `,` + wait + `]}`):                              `2:1: "Inverter" has 2 ChildNodes`,
		file(`{"NodeType": "Task", "NodeName": "Wait", "TaskData": {"Sped": 1}}`):                                `2:55: Wait: "Wait" has no parameter "Sped"; did you mean "speed"?`,
		file(strings.Repeat(`{"NodeType": "Inverter", "ChildNodes": [`, 300) + wait + strings.Repeat("]}", 300)): `nests more than 200 deep`,
	} {
		_, err := read(game(), text)
		if assert.ErrorContains(t, err, want, text) {
			assert.Regexp(t, `^t\.json:\d+:\d+: [^\n]+$`, err.Error())
		}
	}
}

// FuzzRead checks that each mistake has a place, and that whatever loads runs.
func FuzzRead(f *testing.F) {
	f.Add(file(over("Repeater", `, "TaskData": {"Count": 3}, "NodeName": "n"`)))
	f.Add(file(`{"NodeType": "Condition", "TaskType": "Near", "TaskData": {"Range": [2, "$x"]}}`))
	f.Fuzz(func(t *testing.T, text string) {
		def, err := read(load.NewRegistry[*Guard]().Stub(), text)
		if placed := new(brain.Error); errors.As(err, &placed) {
			require.Regexp(t, `^t\.json:\d+:\d+$`, placed.Source)
			return
		}
		require.NoError(t, err)
		_, err = def.New(1).Update(&Guard{}, 0)
		require.NoError(t, err)
	})
}

func TestStubsSuggestTheNodeTypeThatWasMeant(t *testing.T) {
	for kind, want := range map[string]string{"Fallback": "Selector", "Selecter": "Selector", "Invert": "Inverter"} {
		def, err := read(game().Stub(), file(over(kind, "")))
		require.NoError(t, err)
		require.Len(t, def.Outline().Warnings, 1, kind)
		assert.ErrorContains(t, def.Outline().Warnings[0], `did you mean "`+want+`"?`)
	}
}
