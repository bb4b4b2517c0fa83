package btcpp_test

import (
	"strings"
	"testing"
)

func TestRemapping(t *testing.T) {
	// The main tree sets g, p and _p, and then uses a tree that says p or _p.
	main := func(use string) string {
		return `<Sequence><SetBlackboard output_key="g" value="G"/><SetBlackboard output_key="p" value="P"/><SetBlackboard output_key="_p" value="_P"/>` + use + `</Sequence>`
	}
	trees := tree("A", `<Say text="{p}"/>`) + tree("Private", `<Say text="{_p}"/>`) + tree("Global", `<Say text="{@g}"/>`) +
		tree("Hiding", `<Sequence><SetBlackboard output_key="g" value="mine"/><SubTree ID="Global"/><Say text="{@g}"/></Sequence>`)
	plays(t, map[string]string{
		v4(main(`<SubTree ID="A" p="g"/>`), trees):                                    "say g =S",
		v4(main(`<SubTree ID="A" p="{g}"/>`), trees):                                  "say G =S",
		v3(main(`<SubTree ID="A" p="g"/>`), trees):                                    "say G =S",
		v3(main(`<SubTree ID="A" p="{g}" __shared_blackboard="false"/>`), trees):      "say G =S",
		v3(main(`<SubTreePlus ID="A" p="g"/>`), trees):                                "say g =S",
		v3(main(`<SubTreePlus ID="A" __autoremap="1"/>`), trees):                      "say P =S",
		v3(main(`<SubTree ID="A" p="g" _autoremap="false"/>`), trees):                 "say g =S",
		v3(main(`<SubTree ID="Private" __shared_blackboard="true"/>`), trees):         "say _P =S",
		v4(main(`<SubTree ID="A"/>`), trees):                                          "say  =S",
		v4(main(`<SubTree ID="A" p=""/>`), trees):                                     "say  =S",
		v4(main(`<A p="{=}" unused="{g}"/>`), trees):                                  "say P =S",
		v4(main(`<SubTree ID="A" _autoremap="true"/>`), trees):                        "say P =S",
		v4(main(`<SubTree ID="A" _autoremap="true" p="x"/><Say text="{p}"/>`), trees): "say x, say P =S",
		v4(main(`<SubTree ID="Private" _autoremap="true"/>`), trees):                  "say  =S",
		v4(main(`<SubTree ID="Hiding"/><Say text="{@p}"/>`), trees):                   "say G, say G, say P =S",
	})
	refuses(t, map[string]string{
		v3(`<SubTree ID="A" __shared_blackboard="true" p="g"/>`, trees): `2:44: Main: the subtree shares the whole blackboard`,
		v4(`<SubTree ID="A"><remap/></SubTree>`, trees):                 `2:17: Main: a subtree has no children here`,
		v4(`<SubTree ID="Privat"/>`, trees):                             `2:14: no tree "Privat"; did you mean "Private"?`,
	})
}

func TestAValuePassesDownThreeSubtrees(t *testing.T) {
	last := tree("C", `<Count key="{k}"/>`)
	plays(t, map[string]string{
		v4(`<SubTree ID="A" k="7"/>`, tree("A", `<SubTree ID="B" _autoremap="true"/>`), tree("B", `<SubTree ID="C" _autoremap="true"/>`), last): "count 8 =S",
		v4(`<SubTree ID="A" a="7"/>`, tree("A", `<SubTree ID="B" b="{a}"/>`), tree("B", `<SubTree ID="C" k="{b}"/>`), last):                     "count 8 =S",
	})
}

func TestEachUseOfASubtreeKeepsItsOwnKeys(t *testing.T) {
	counter, twice := tree("C", `<Count key="{k}"/>`), `<Sequence><SubTree ID="X"/><SubTree ID="X"/></Sequence>`
	plays(t, map[string]string{
		v4(`<Sequence><C/><C k="10"/></Sequence>`, counter):                                  "count 1, count 11 =S | count 2, count 12 =S",
		v4(twice, tree("X", `<SubTree ID="C" k="5"/>`), counter):                             "count 6, count 6 =S | count 7, count 7 =S",
		v4(strings.ReplaceAll(twice, `/>`, ` _autoremap="1"/>`), tree("X", `<C/>`), counter): "count 1, count 1 =S | count 2, count 2 =S",
	})
}

func TestALiteralCanSetWhatIsFixedAtLoad(t *testing.T) {
	plays(t, map[string]string{
		v4(`<A t="100"/>`, tree("A", `<B u="{t}"/>`), tree("B", `<Sleep msec="{u}"/>`)):                           "=R | =S",
		v4(`<A n="2"/>`, tree("A", `<Repeat num_cycles="{n}"><Times n="{n}"><Say text="{n}"/></Times></Repeat>`)): "say 2 =R | say 2, say 2 =R | say 2 =S",
		v4(`<A t="100"/>`, tree("A", `<Timeout msec="{t}">`+busy+`</Timeout>`)):                                   "R =R | abort R =F",
	})
	refuses(t, map[string]string{
		v4(`<A n="{m}"/>`, tree("A", "\n"+`<Times n="{n}">`+yes+`</Times>`)): `4:11: Main/Times: "$n" can change as the brain runs`,
	})
}
