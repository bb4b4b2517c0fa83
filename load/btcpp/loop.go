package btcpp

import (
	"strconv"
	"strings"

	"github.com/wits/wits/load/internal/syntax"
)

const maxCount = 1<<31 - 1

// amount returns the key of a port that takes a count or a time, or nil if it is given a
// literal. A literal that is passed to the subtree for it arrives as a constant.
func (u use) amount(port string) *key {
	a := u.given[port]
	name, braced := keyIn(a)
	if !braced {
		return nil
	}
	k := u.in.key(name, a.valueAt)
	k.fixed = true
	u.in.project.amounts = append(u.in.project.amounts, k)
	return k
}

func (u use) milliseconds(port string) *syntax.Node {
	at := u.given[port].valueAt
	if k := u.amount(port); k != nil {
		return syntax.NewScalar(at, "$("+u.in.spelling(k)+" * 1ms)")
	}
	return syntax.NewScalar(at, strconv.Itoa(u.whole(port, 1, 0, maxCount))+"ms")
}

// timeout translates a Timeout, for which 0 means no limit.
func (u use) timeout() *syntax.Node {
	const centuries = "9000000000000" // in milliseconds
	limit := u.milliseconds("msec")
	if k := u.amount("msec"); k != nil {
		name := u.in.spelling(k)
		limit.Text = "$((" + name + " == 0 ? " + centuries + " : " + name + ") * 1ms)"
	} else if limit.Text == "0ms" {
		return u.word("sequence", u.list(u.parts...))
	}
	return u.word("timeout", limit).Put("do", u.parts[0])
}

// delay gives Running in its first frame even for 0, as C++ does.
func (u use) delay() *syntax.Node {
	wait := u.milliseconds("delay_msec")
	if k := u.amount("delay_msec"); k != nil {
		name := u.in.spelling(k)
		wait.Text = "$(" + name + " == 0 ? " + leastDelay + " : " + name + " * 1ms)"
	} else if wait.Text == "0ms" {
		wait.Text = leastDelay
	}
	return u.word("delay", wait).Put("do", u.parts[0])
}

// leastDelay ends in the frame after the one that it begins in.
const leastDelay = "1ns"

// counted translates a decorator with a count, or returns nil if that is -1.
func (u use) counted(keyword, port string) *syntax.Node {
	if k := u.amount(port); k != nil {
		count := k.reference(u.given[port].valueAt)
		u.in.project.pending = append(u.in.project.pending, func() { u.in.readCount(count, k) })
		return u.word(keyword, count).Put("do", u.parts[0])
	}
	if n := u.whole(port, 1, -1, maxCount); n >= 0 {
		return u.word(keyword, u.number(n)).Put("do", u.parts[0])
	}
	return nil
}

// readCount has a count that varies take -1 for the most that there can be.
func (t *tree) readCount(count *syntax.Node, k *key) {
	if count.Fixed = !k.entry().varies; count.Fixed {
		return
	}
	name := t.spelling(k)
	count.Text = "max(" + name + ", " + name + " == -1 ? " + strconv.Itoa(maxCount) + " : 0)"
	if k.entry().scripted {
		count.Text = "int(" + count.Text + ")" // a script may have made it any number
	}
	count.Text = "$(" + count.Text + ")"
}

func (u use) repeat() *syntax.Node {
	if counted := u.counted("repeat", "num_cycles"); counted != nil {
		return counted
	}
	return u.word("invert", u.word("until failure", u.parts[0]))
}

func (u use) retry() *syntax.Node {
	if counted := u.counted("retry", "num_attempts"); counted != nil {
		return counted
	}
	return u.word("until success", u.parts[0])
}

// loop returns the translation of the Loop node for a kind of item.
func loop(of kind) func(use) *syntax.Node {
	return func(u use) *syntax.Node {
		// What has no key is a variable of the loop's own, under a name that no key can have.
		own, queue, item := syntax.NewMap(u.Pos), syntax.NewScalar(u.Pos, "loop{queue}"), syntax.NewScalar(u.Pos, "loop{value}")
		if a := u.given["queue"]; bracedKey(a) {
			k := u.key("queue")
			k.entry().queue, k.entry().kind, queue = true, of, k.reference(a.valueAt)
		} else {
			list := items(a.valueAt, a.value, of)
			own.Put(queue.Text, list)
			u.checkItems(list, of)
		}
		if a := u.given["value"]; a.trimmed() != "" {
			k := u.key("value")
			k.assigned, k.entry().written, k.entry().kind, item = true, true, max(k.entry().kind, of), k.reference(a.valueAt)
		} else {
			own.Put(item.Text, syntax.NewNull(u.Pos))
		}
		out := u.word("step through", queue).Put("into", item).Put("do", u.parts[0])
		if status := u.status("if_empty", "SUCCESS"); status != "SUCCESS" {
			out = branch(u.Pos, out, giving(u.Pos, status), always(u.Pos, false))
		}
		if own.Pairs == nil {
			return out
		}
		return u.word("subtree", syntax.NewScalar(u.Pos, u.id)).Put("variables", own).Put("do", out)
	}
}

func (u use) checkItems(list *syntax.Node, want kind) {
	for _, item := range list.Items {
		if of, _ := spelt(item.Text); want != textual && (of == textual || of > want) {
			u.in.errorf(item.Pos, "the queue has %s, which is not of the type %s; put semicolons between the items, or use another Loop",
				item.Describe(), strings.ToLower(strings.TrimPrefix(u.builtIn.id, "Loop")))
		}
	}
}
