package btcpp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wits/wits/load/btcpp"
	"github.com/wits/wits/load/internal/syntax"
)

var models = model(`
<Action ID="Move" editable="true">
  <input_port name="speed" type="double" default="1.5">How fast</input_port>
  <input_port name="run" type="bool"/>
  <input_port name="via" type="unsigned int"/>
  <MetadataFields><Metadata author="x"/></MetadataFields>
</Action>
<Action ID="Say"><input_port name="text" type="std::string"/></Action>
<Action ID="Count"><output_port name="key" type="int" default="{total}"/></Action>
<Action ID="Sleep"><input_port name="msec"/></Action>
<SubTree ID="A"><input_port name="p" default="hello"/><inout_port name="_autoremap" default="false"/></SubTree>
<SubTree ID="B"><input_port name="p"/></SubTree>`)

func TestModels(t *testing.T) {
	echo := `<Say text="{p}"/>`
	plays(t, map[string]string{
		v4(`<Move run="1"/>`, models):                                     "move {{0 0} [] 1.5 true} =S",
		v4(`<Move speed="" via="2"/>`, models, models):                    "move {{0 0} [2] 1.5 false} =S",
		v4(`<Say text=""/>`, models):                                      "say  =S",
		v4(`<Sequence><Count/><Count key="{total}"/></Sequence>`, models): "count 1, count 2 =S",
		v3(`<Sequence><Count/><Count key="total"/></Sequence>`, models):   "count 1, count 2 =S",
		v4(`<SubTree ID="A"/>`, tree("A", echo), models):                  "say hello =S",
		v4(`<SubTree ID="A" p="bye"/>`, tree("A", echo), models):          "say bye =S",
		v4(`<Sleep msec="0"/>`, models):                                   "=S",
	})
	refuses(t, map[string]string{
		v4(`<SubTree ID="B"/>`, tree("B", echo), models): `2:1: Main: the model of "B" has a port "p" with no default`,
	})
}

func TestInFormat3AModelClaimsALaterName(t *testing.T) {
	def, err := game().Stub().Load(folder("t.xml", v3(`<Sleep msec="5"/>`, models)), "t.xml", btcpp.Format())
	require.NoError(t, err)
	assert.Equal(t, "Sleep", syntax.CallOf(&def.Outline().Nodes[0]).Name)
}

func TestWhatCPlusPlusIgnoresIsAtMostAWarning(t *testing.T) {
	warns(t, map[string]string{
		v4(`<Move to="1;2"/>`, models):                                     `2:7: the model of "Move" has no port "to"`,
		v4(`<Move via="-1"/>`, models):                                     `2:12: the model says that the port "via" is a whole number that is not negative`,
		v4(`<Sequence><Count/><Move speed="{total}"/></Sequence>`, models): `2:32: the key "total" is a whole number for an earlier port, and a number`,

		v4(`<Say text="{k}"/>`, model(`<Action ID="Say"><output_port name="text"/></Action>`)):           `2:12: the model says that the port "text" is an output, and the game has it as a plain field`,
		v4(`<Say text="hi"/>`, model(`<Action ID="Say"><output_port name="text"/></Action>`)):            `2:12: the model says that the port "text" is an output, which takes a key`,
		v4(`<Say text="hi"/>`, model(`<Action ID="Say"><input_port name="text" type="bool"/></Action>`)): `2:12: the model says that the port "text" is true or false`,
		v4(`<Say/>`, model(`<Action ID="Say"><input_port name="pitch" default="3"/></Action>`)):          `3:49: the model gives "Say" a default for "pitch"`,
		v4(`<Say/>`, model(`<Decorator ID="Say"/>`)):                                                     `2:1: the model has "Say" as <Decorator>, which does not fit its 0 children`,

		v4(yes, model(`<Act/>`)):                          `3:32: <Act> is not a model`,
		v4(yes, model(`<Action ID="X"><port/></Action>`)): `3:47: <port> is not a port`,
		v4(yes, "\n<TreeNodeModel/>"):                     `4:1: <TreeNodeModel> does nothing under <root>; did you mean "TreeNodesModel"?`,
		v4(`<Say>hello</Say>`):                            `2:6: there is text inside <Say>`,
		v4(`<Say><![CDATA[<]]></Say>`):                    `2:6: there is text inside <Say>`,
		v4(`<Say _odd="a" _uid="3"/>`):                    `2:6: the attribute "_odd" does nothing on <Say>`,

		v4(`<SubTree ID="A" __shared_blackboard="true"/>`, tree("A", yes)): `2:17: __shared_blackboard belongs to format 3`,
		v4(`<SubTree ID="A" _autoremp="true"/>`, tree("A", yes)):           `2:17: the attribute "_autoremp" does nothing on <SubTree>; did you mean "_autoremap"?`,
		`<root main_tree_to_exectue="A">` + tree("A", yes) + `</root>`:     `1:7: <root> has no attribute "main_tree_to_exectue"; did you mean`,
	})
	assert.Empty(t, mustRead(t, `<root><BehaviorTree ID="A" _favorite="true">`+yes+`</BehaviorTree></root>`).Outline().Warnings)
}
