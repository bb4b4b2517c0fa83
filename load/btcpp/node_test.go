package btcpp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheGamesNodes(t *testing.T) {
	plays(t, map[string]string{
		`<Action ID="Say" text="hi" _description="greets"/>`:                                    "say hi =S",
		`<Condition ID="Is" gives="SF"/>`:                                                       "=S | =F",
		`<Condition ID="often 2" name="odd"/>`:                                                  "=F | =S",
		`<Wait text="the game's"/>`:                                                             "say the game's =S",
		`<Backwards name="b">` + yes + slow + `</Backwards>`:                                    "RS =R | RS, S =S",
		`<Decorator ID="Times" n="2">` + yes + `</Decorator>`:                                   "S =R | S =S",
		`<Move to="1;2.5" via="3; 4;" speed="2" run="true"/>`:                                   "move {{1 2.5} [3 4] 2 true} =S",
		`<Move via="3" speed=""/>`:                                                              "move {{0 0} [3] 0 false} =S",
		`<Say text="a;b"/>`:                                                                     "say a;b =S",
		`<Sequence><Count key="{=}"/><Count key="="/><Count key=" { key } "/></Sequence>`:       "count 1, count 2, count 3 =S",
		`<sequence NAME="x"><alwayssuccess/><ACTION id="Say"/></SEQUENCE>`:                      "say nothing =S",
		v4(`<SubTree ID="Say"/>`, tree("Say", `<Sequence><Say/><Action ID="Say"/></Sequence>`)): "say nothing, say nothing =S",
	})
	refuses(t, map[string]string{
		v4(`<Sequence><Sai/></Sequence>`):                        `2:11: Main/Sai: no action "Sai"; did you mean "Say"?`,
		v4(`<Say txet="a"/>`):                                    `2:6: Main: "Say" has no parameter "txet"; did you mean "text"?`,
		v4(`<Move speed="1,5"/>`):                                `2:14: Main: "1,5" has a comma`,
		v4(`<Action/>`):                                          `2:1: Main: <Action> has no ID`,
		v4(`<Say ID="Say"/>`):                                    `2:6: Main: <Say> has its ID as its tag`,
		v4(`<Action ID="Say">` + yes + `</Action>`):              `2:1: Main: "Say" has the wrong number of children, 1; give it none`,
		v4(`<Decorator ID="Times">` + yes + no + `</Decorator>`): `2:1: Main: "Times" has the wrong number of children, 2; give it 1`,
		v4(`<Control ID="Backwards"/>`):                          `2:1: Main: "Backwards" has the wrong number of children, 0`,
		v4(`<Say text="{a} {b}"/>`):                              `2:12: Main: "a} {b" cannot name a key`,
	})
}

func TestNodesHaveTheirNamesAndPlaces(t *testing.T) {
	o := mustRead(t, v4(`<Sequence>`+"\n\t"+`<Say name="привет &quot;x&quot;"/></Sequence>`)).Outline()
	assert.Equal(t, `Main/привет "x"`, o.Path(1))
	assert.Equal(t, "t.xml:3:2", o.Nodes[1].Source)
}

func TestAllMistakesComeAtOnce(t *testing.T) {
	_, err := read(v4("<Sequence>\n<Script/>\n<Sai/>\n<Sleep/>\n</Sequence>", tree("Unused", "\n<Mvoe/>")))
	require.Error(t, err)
	assert.Regexp(t, `^t.xml:3:1: .*Script.*\nt.xml:4:1: .*Sai.*\nt.xml:5:1: .*Sleep.*\nt.xml:8:1: .*Mvoe.*$`, err.Error())
}
