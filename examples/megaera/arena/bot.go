package arena

import (
	"time"

	"github.com/wits/wits/brain"
)

// Bot plays the hero. Its seed decides how good it is, and each of its lapses.
type Bot struct {
	Rand  brain.Rand `json:",string"`
	Skill float64    // the chance that it sees an attack coming
	Side  float64    // 1 or -1: the way that it dodges
	Seen  int        // the last attack that it has made up its mind about
	Alert bool       // whether it saw that one coming
}

// NewBot returns a bot for a seed.
func NewBot(seed uint64) Bot {
	r := brain.NewRand(^seed)
	skill := 0.35 + float64(0.55*r.Float64())
	return Bot{Rand: *r, Skill: skill, Side: 1}
}

// Play returns the bot's input for a frame.
func (bot *Bot) Play(w *World) Input {
	boss, me := &w.Boss, &w.Player
	if bot.Seen != boss.Swings {
		bot.Seen, bot.Alert = boss.Swings, bot.Rand.Float64() < bot.Skill
		bot.Side = float64(2*bot.Rand.IntN(2) - 1)
	}
	toward := boss.Position.Minus(me.Position)
	a := &boss.Attack
	if bot.Alert && (a.Stage == WindUp || a.Stage == Hit && !a.Landed) && boss.threatens(me.Position) {
		soon := a.Stage == Hit || a.Left < 80*time.Millisecond
		if a.Travels {
			soon = a.Stage == Hit && toward.Length()-float64(a.Range*a.Progress) < 2 || soon && toward.Length() < 2
		}
		if soon {
			return Input{Dodge: true, Move: toward.Unit().Left().Times(bot.Side).Minus(toward.Unit())}
		}
		if toward.Length() > PlayerReach || a.Stage != WindUp {
			return Input{}
		}
		return Input{Light: a.Left > 300*time.Millisecond, Heavy: a.Left > 520*time.Millisecond}
	}

	switch {
	case boss.Shielded && toward.Length() < 7:
		return Input{Move: toward.Times(-1)}
	case boss.Shielded:
		return Input{}
	case toward.Length() > PlayerReach-0.3:
		return Input{Move: steer(me.Position, boss.Position)}
	}
	return Input{Light: true, Heavy: boss.Enraged && me.Act == "" && bot.Rand.Float64() < 0.3}
}
