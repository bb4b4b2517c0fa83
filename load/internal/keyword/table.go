package keyword

import (
	"github.com/wits/wits/brain"
	"github.com/wits/wits/bt"
	"github.com/wits/wits/internal/erased"
)

var do = need("do", Behaviour)

// Behaviours are the built-in behaviours. Each can also have a "name".
var Behaviours = table(skipWords, []Keyword{
	{Help: "Run the children in order, until one fails.", Form: Form{need("sequence", Children)},
		Build: composite(bt.Sequence[erased.Agent]), XML: AsTag, Tag: "Sequence", Also: "all memsequence"},
	{Help: "Run the children in order, until one succeeds.", Form: Form{need("selector", Children)},
		Build: composite(bt.Selector[erased.Agent]), XML: AsTag, Tag: "Fallback", Also: "fallback fallbackstar priority priorityselector mempriority memselector select any"},
	{Help: "A sequence that starts from its first child each frame.", Form: Form{need("reactive sequence", Children)},
		Build: composite(bt.ReactiveSequence[erased.Agent]), XML: AsTag, Tag: "ReactiveSequence", Also: "dynamicsequence"},
	{Help: "A selector that starts from its first child each frame.", Form: Form{need("reactive selector", Children)},
		Build: composite(bt.ReactiveSelector[erased.Agent]), XML: AsTag, Tag: "ReactiveFallback", Also: "reactivefallback dynamicselector"},
	{Help: "A sequence that remembers its place when a child fails or is aborted.", Form: Form{need("memory sequence", Children)},
		Build: composite(bt.MemorySequence[erased.Agent]), XML: AsTag, Tag: "SequenceWithMemory", Also: "sequencestar sequencewithmemory"},
	{Help: "A sequence in a random order.", Form: Form{need("random sequence", Children)},
		Build: composite(bt.RandomSequence[erased.Agent]), XML: Refused},
	{Help: "A selector in a random order.", Form: Form{need("random selector", Children)},
		Build: composite(bt.RandomSelector[erased.Agent]), XML: Refused, Also: "randomfallback"},
	{Help: "A selector that draws its children by weight.", Form: Form{need("weighted selector", "choices")},
		Build: weightedSelector, XML: Refused, Also: "probabilityselector"},
	{Help: "Run all the children each frame.", Form: Form{need("parallel", Children), may("succeed at", Count), may("fail at", Count), may("skips succeed", Flag)},
		Build: parallel, XML: Rewritten, Tag: "Parallel", Also: "simpleparallel parallelall"},
	{Help: "Run the first case that holds, testing them each frame.", Form: Form{need("switch", "cases")},
		Build: cases, XML: Rewritten, Tag: "Switch2"},
	{Help: "Test once, and run one branch.", Form: Form{need("if", Test), need("then", Behaviour), need("else", Behaviour)},
		Build: branching(bt.IfThenElse[erased.Agent], "then"), XML: AsTag, Tag: "IfThenElse", Kinds: []string{"if then else"}, Also: "ifthenelse"},
	{Help: "Test each frame, and run one branch.", Form: Form{need("while", Test), do, need("else", Behaviour)},
		Build: branching(bt.WhileDoElse[erased.Agent], "do"), XML: AsTag, Tag: "WhileDoElse", Kinds: []string{"while do else"}, Also: "whiledoelse"},
	{Help: "Run the child while a condition holds, and fail when it does not.", Form: Form{need("guard", Condition), do},
		Build: over(Parts.Condition, bt.Guard[erased.Agent]), XML: Rewritten},
	{Help: "Succeed if a condition holds, and fail if not.", Form: Form{need("check", Condition), may("with", Anything)},
		Build: check, XML: Rewritten, Kinds: []string{"condition"}},

	{Help: "Swap the child's success and failure.", Form: Form{need("invert", Behaviour)},
		Build: decorator(bt.Invert[erased.Agent]), XML: AsTag, Tag: "Inverter", Also: "inverter not"},
	{Help: "Succeed when the child finishes.", Form: Form{need("succeed", Behaviour)},
		Build: decorator(bt.Succeed[erased.Agent]), XML: AsTag, Tag: "ForceSuccess", Also: "succeeder forcesuccess alwayssucceed"},
	{Help: "Fail when the child finishes.", Form: Form{need("fail", Behaviour)},
		Build: decorator(bt.Fail[erased.Agent]), XML: AsTag, Tag: "ForceFailure", Also: "failer forcefailure alwaysfail"},
	{Help: "Hold whatever would abort the child until it finishes.", Form: Form{need("commit", Behaviour)},
		Build: decorator(brain.Commit[erased.Agent]), XML: Refused, Kinds: []string{}, Wraps: true},
	{Help: "Run the child once, and remember its result.", Form: Form{need("once", Behaviour), may("then skip", Flag)},
		Build: once, Kinds: []string{"once", "once then skip"}, XML: Rewritten, Tag: "RunOnce", Also: "runonce"},
	{Help: "Run the child again and again.", Form: Form{need("forever", Behaviour)},
		Build: decorator(bt.Forever[erased.Agent]), XML: Rewritten, Also: "repeatforever"},
	{Help: "Run the child again until it succeeds.", Form: Form{need("until success", Behaviour)},
		Build: decorator(bt.UntilSuccess[erased.Agent]), XML: Rewritten, Also: "repeatuntilsuccess"},
	{Help: "Run the child again until it fails, and then succeed.", Form: Form{need("until failure", Behaviour)},
		Build: decorator(bt.UntilFailure[erased.Agent]), XML: Rewritten, Also: "untilfail repeatuntilfail repeatuntilfailure"},
	{Help: "Keep running when the child succeeds, and fail when it fails.", Form: Form{need("keep running", Behaviour)},
		Build: decorator(bt.KeepRunning[erased.Agent]), XML: AsTag, Tag: "KeepRunningUntilFailure", Also: "keeprunninguntilfailure"},
	{Help: "Make the cooldowns and limits inside forget when the child ends.", Form: Form{need("reset on leaving", Behaviour)},
		Build: decorator(bt.ResetOnLeaving[erased.Agent]), XML: Refused},
	{Help: "Run the child until it has succeeded so many times.", Form: Form{need("repeat", Turns), do},
		Build: repeat, XML: Rewritten, Tag: "Repeat", Also: "repeater loop"},
	{Help: "Give the child so many attempts.", Form: Form{need("retry", Turns), do},
		Build: retry, XML: Rewritten, Tag: "RetryUntilSuccessful", Also: "retryuntilsuccessful"},
	{Help: "Let the child start so many times in all.", Form: Form{need("limit", Count), do},
		Build: over(Parts.Count, bt.Limit[erased.Agent]), XML: Refused, Also: "limiter"},
	{Help: "Let the child finish so many times in all; a run that is aborted does not count.", Form: Form{need("limit finished", Count), do}, Added: true,
		Build: over(Parts.Count, bt.LimitFinished[erased.Agent]), XML: Refused},
	{Help: "Repeat, without waiting for the next frame between turns.", Form: Form{need("repeat at once", Count), do}, Added: true,
		Build: over(Parts.Count, bt.RepeatAtOnce[erased.Agent]), XML: Refused},
	{Help: "Retry, without waiting for the next frame between attempts.", Form: Form{need("retry at once", Count), do}, Added: true,
		Build: over(Parts.Count, bt.RetryAtOnce[erased.Agent]), XML: Refused},
	{Help: "Run the child so many times without waiting for the next frame, and give its last result.", Form: Form{need("loop at once", Count), do}, Added: true,
		Build: over(Parts.Count, bt.LoopAtOnce[erased.Agent]), XML: Refused},
	{Help: "Run the child with a probability from 0 to 1.", Form: Form{need("chance", Number), do},
		Build: over(Parts.Number, bt.Chance[erased.Agent]), XML: Refused},
	{Help: "Abort the child and fail when time is up.", Form: Form{need("timeout", Time), do},
		Build: timed(bt.Timeout[erased.Agent], bt.TimeoutFrom[erased.Agent]), XML: Rewritten, Tag: "Timeout", Also: "timelimit maxtime"},
	{Help: "Wait, and then run the child.", Form: Form{need("delay", Time), do},
		Build: timed(bt.Delay[erased.Agent], bt.DelayFrom[erased.Agent]), XML: Rewritten, Tag: "Delay"},
	{Help: "Fail for a time after the child succeeds.", Form: Form{need("cooldown", Time), do},
		Build: timed(bt.Cooldown[erased.Agent], bt.CooldownFrom[erased.Agent]), XML: Refused},
	{Help: "Fail for a time after the child fails.", Form: Form{need("cooldown on failure", Time), do},
		Build: timed(bt.CooldownOnFailure[erased.Agent], bt.CooldownOnFailureFrom[erased.Agent]), XML: Refused},
	{Help: "Fail for a time after the child ends in any way.", Form: Form{need("cooldown on end", Time), do},
		Build: timed(bt.CooldownOnEnd[erased.Agent], bt.CooldownOnEndFrom[erased.Agent]), XML: Refused},
	{Help: "Start the child on each beat of a period, and keep time.", Form: Form{need("repeat every", Time), do}, Added: true,
		Build: timed(bt.RepeatEvery[erased.Agent], bt.RepeatEveryFrom[erased.Agent]), XML: Refused},
	{Help: "Have the child's own timer go on through a suspension.", Form: Form{need("unpaused", Behaviour)}, Added: true,
		Build: decorator(bt.Unpaused[erased.Agent]), XML: Refused, Kinds: []string{}, Wraps: true},
	{Help: "Keep events until the child can hear them.", Form: Form{need("keep events", Names), do}, Added: true,
		Build: keepEvents, XML: Refused},
	{Help: "Do some effects when the child ends, however it does.", Form: Form{need("finally", Effects), do}, Added: true,
		Build: finally, XML: Refused},
	{Help: "Run some work at intervals beside the child.", Form: Form{need("service", Behaviour), need("every", Duration), do},
		Build: service, XML: Refused},
	{Help: "Suspend the child for a reaction, on an event or a condition.", Form: Form{need("interrupt", Behaviour), need("with", Behaviour), may("on", Names), may("when", Condition), may("restart", Flag), may("force", Flag)},
		Build: interrupt, XML: Refused},

	{Help: "Succeed after a time.", Form: Form{need("wait", Time)},
		Build: wait, XML: Rewritten},
	{Help: "Succeed after a time between two.", Form: Form{need("random wait", "two durations")},
		Build: randomWait, XML: Refused},
	{Help: "Succeed when a condition holds.", Form: Form{need("wait until", Condition)},
		Build: leaf(Parts.Condition, bt.WaitUntil[erased.Agent]), XML: Rewritten},
	{Help: "Succeed when an event comes.", Form: Form{need("wait for event", Name), may("into", Variable)},
		Build: waitForEvent, XML: Refused, Kinds: []string{"wait for event", "receive"}},
	sendWord, cancelWord, setWord, clearWord, pushWord,
	{Help: "Move the top item of a list to a variable.", Form: Form{need("pop", List), need("into", Variable)},
		Build: pop, XML: Refused},
	{Help: "Run the child for each item of a list, from the last.", Form: Form{need("for each", Variable), need("in", List), do},
		Build: forEach, XML: Refused},

	{Help: "Have a worker do one of the game's jobs, and wait for the result.", Added: true, XML: Refused,
		Form: Form{need("job", JobName), may("with", Anything), may("into", Variable), may("frames", Count), may("deadline", Duration)}},
	{Help: "Hold a token or an item of a pool while the child runs.", Added: true, XML: Refused,
		Form: Form{
			need("claim", PoolName), may("into", Variable), may("item", Variable), may("waits", Flag), may("priority", Turns),
			may("yields", Flag), may("consumes", Flag), may("as", Variable), do, may("meanwhile", Behaviour),
		}},
	{Help: "Run the behaviour of a library that a variable names.", Added: true, XML: Refused,
		Form: Form{need("guest", Variable), need("in", LibraryName)}},

	{Help: "Run the child with variables of its own.", Form: Form{need("subtree", Name), may("variables", "variables"), do},
		XML: Rewritten, Tag: "SubTree"},
	{Help: "Run a subtree, or what the game has registered, whatever its name.", Form: Form{need("run", Name), may("with", Anything), may("variables", "variables"), may("do", Behaviour)},
		XML: Rewritten, Kinds: []string{}},
	{Help: "Be in one state at a time.", Form: Form{need("machine", "machine")},
		XML: Refused, Also: "statemachine"},
	{Help: "Run the option that scores best.", Form: Form{need("reasoner", "reasoner")},
		XML: Refused},
	{Help: "Plan a way to the best goal, and follow it.", Form: Form{need("planner", "planner")},
		XML: Refused},
})

var (
	sendWord = Keyword{Help: "Send an event to this brain, now or after a time.", Form: Form{need("send", Name), may("value", Anything), may("after", Time)},
		XML: Refused, Kinds: []string{"send", "send value"}}
	cancelWord = Keyword{Help: "Drop the events of a name that are delayed, held or kept.", Form: Form{need("cancel send", Name)}, Added: true,
		XML: Refused}
	setWord = Keyword{Help: "Give a variable a value.", Form: Form{need("set", Variable), need("to", Anything)},
		XML: Rewritten, Kinds: []string{"set", "copy"}}
	clearWord = Keyword{Help: "Make a variable not set.", Form: Form{need("clear", Variable)},
		Build: clearVariable, XML: Rewritten}
	pushWord = Keyword{Help: "Add an item to the end of a list.", Form: Form{need("push", Anything), need("onto", List)},
		XML: Refused}
)

// EffectWords are what a hook or a transition can do.
var EffectWords = table([]Keyword{
	sendWord, cancelWord, setWord, clearWord, pushWord,
	{Help: "Do what the game has registered, whatever its name.", Form: Form{need("run", Name), may("with", Anything)}},
})

// ConditionWords are the built-in conditions.
var ConditionWords = table([]Keyword{
	{Help: "Holds when all of them do.", Form: Form{need("all", "conditions")}},
	{Help: "Holds when any of them does.", Form: Form{need("any", "conditions")}},
	{Help: "Holds when it does not.", Form: Form{need("not", Condition)}},
	{Help: "Holds when it has held on every frame for a time.", Form: Form{need("held", Condition), need("for", Duration)}, Added: true},
	{Help: "Holds while a state of an enclosing machine is active.", Form: Form{need("in state", StateName)}},
	{Help: "Holds when a variable is set.", Form: Form{need("is set", Variable)}},
	{Help: "Holds when a variable is set, and to a value or to that of another.", Form: Form{need("equal", Variable), need("to", Anything), may("loosely", Flag)}},
	{Help: "Holds when a list has no items.", Form: Form{need("is empty", List)}},
	{Help: "Holds when what the game has registered does, whatever its name.", Form: Form{need("check", Condition), may("with", Anything)}},
})

var between = may("between", TwoNumbers)

// The keys that can go beside a name that is no keyword, and beside any behaviour.
var (
	BesideName  = Form{may("do", Behaviour), may("variables", "variables")}
	BesideCurve = Form{between}
	BesideAny   = Form{may("name", Name)}
)
