// What the server sends. The names are those of the Go types.

/**
 * @typedef {{X: number, Y: number}} Vec
 * @typedef {{Width: number, Height: number, PillarRadius: number, BodyRadius: number, PlayerReach: number, Pillars: Vec[], StunCooldown: number}} Ground
 * @typedef {{Name: string, Stage: "" | "wind-up" | "hit" | "recovery", Progress: number, Range: number, Arc: number, Travels: boolean}} Attack
 * @typedef {{Position: Vec, Facing: Vec, HP: number, Stamina: number, Enraged: boolean, Shielded: boolean, Doing: string, Attack: Attack}} Boss
 * @typedef {{Position: Vec, Facing: Vec, HP: number, Act: "" | "light" | "heavy" | "dodge", ActFrames: number, HeavyIn: number}} Player
 * @typedef {{name: string, paradigm: string}} Phase
 * @typedef {{Frame: number, Seed: string, Boss: Boss, Player: Player, Human: boolean, Phases: Phase[] | null, Phase: string, Winner: string}} Scene
 * @typedef {Scene & {Fight: number, Playing: boolean, Paused: boolean, FromFile: boolean, Notice: string, Failed: boolean}} View
 */

export {};
