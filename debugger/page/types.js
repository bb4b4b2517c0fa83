// The shapes of what the server sends. Each matches a struct in the Go package.

/**
 * @typedef {object} Node
 * @property {string} key lasts through a reload, unlike its index
 * @property {string} kind for people to read; the page goes by the role
 * @property {"behaviour" | "state" | "parallel" | "history" | "condition" | "option" | "step" | "goal"} role
 * @property {string} name
 * @property {string} [source]
 * @property {number} parent
 * @property {number[]} children
 * @property {boolean} [state]
 * @property {boolean} [move] it is one thing that the agent does, such as an attack
 * @property {boolean} [window]
 * @property {[string, string][]} params
 * @property {Record<string, {from: number | null, to: number | null, values: (number | null)[]}>} [plots] by the label of the measure
 * @property {string[]} conditions
 */

/** @typedef {{host: number, from: number, to: number, label: string, forced?: boolean, initial?: boolean}} Edge */
/** @typedef {{name: string, type: string, scope: number, shared?: boolean, editable?: boolean}} Variable */
/** @typedef {{nodes: Node[], edges: Edge[], variables: Variable[], warnings: string[]}} Outline */

/** @typedef {{cause: string, text: string, frame: number, because?: Reason[]}} Reason */
/** @typedef {{node: number, path: string, text: string, frame: number, reasons: Reason[]}} Explanation */

/** @typedef {{label: string, text: string, input: number | null, value: number | null}} Quantity */
/** @typedef {{goal: number, towards: string, steps: string[], done: number, statuses: string[]}} Plan */
/** @typedef {{node: number, frame: number, reloaded: boolean, score: Quantity | null, measures: Quantity[], verdict: string, plan: Plan | null}} Reading */

/**
 * @typedef {object} Moment
 * @property {number} first
 * @property {number} last
 * @property {number} frame
 * @property {number} seconds
 * @property {boolean} truncated
 * @property {string} outlineId
 * @property {Outline} [outline] left out if the page has it
 * @property {{node: number, status: string, frame: number}[]} statuses
 * @property {Reading[]} readings
 * @property {(string | null)[]} variables
 * @property {Explanation[]} why
 */

/**
 * @typedef {object} Agent
 * @property {number} id
 * @property {string} name
 * @property {boolean} live it can be changed
 * @property {boolean} gone
 * @property {boolean} [heat] it has a profiler
 * @property {{node: string, on: string}[]} breakpoints
 * @property {Record<string, string>} results those that were forced in the shown frame, by key
 * @property {Record<string, boolean>} conditions
 */

/**
 * @typedef {object} State
 * @property {number} revision
 * @property {number} agents
 * @property {boolean} paused
 * @property {boolean} unserved
 * @property {{node: string, on: string, agent: number, name: string, label: string, frame: number} | null} hit
 * @property {Agent | null} agent
 * @property {Moment | null} moment
 * @property {{name: string, text: string}[]} [loadErrors]
 */

/** @typedef {{key: string, label: string, first: number, last: number, status: string, suspended?: [number, number][]}} Bar */
/** @typedef {{frame: number, kind: string, text: string, until?: number}} News */
/** @typedef {{from: number, to: number, lanes: {name: string, bars: Bar[], omitted?: number}[], news: News[], earlier: number}} Timeline */
/** @typedef {{matches: number, rows: {id: number, name: string, doing: string}[]}} AgentList */

/**
 * What the diagram and the panels draw: one frame of one agent.
 * @typedef {object} View
 * @property {Agent} agent
 * @property {Moment} moment
 * @property {Outline} outline
 * @property {string[]} statuses for each node, "idle" if it has none
 * @property {number} selected a node, or -1
 * @property {News[]} news
 */

export {};
