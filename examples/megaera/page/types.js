// What the server sends. The names are those of the Go types.

/**
 * @typedef {{X: number, Y: number}} Vec
 * @typedef {{Width: number, Height: number, PillarRadius: number, BodyRadius: number, PlayerReach: number, Pillars: Vec[]}} Ground
 * @typedef {{Name: string, Stage: "" | "wind-up" | "hit" | "recovery", Progress: number, Range: number, Arc: number, Travels: boolean}} Attack
 * @typedef {{Position: Vec, Facing: Vec, HP: number, Stamina: number, Enraged: boolean, Shielded: boolean, Doing: string, Attack: Attack}} Boss
 * @typedef {{Position: Vec, Facing: Vec, HP: number, Act: "" | "light" | "heavy" | "dodge", ActFrames: number, HeavyIn: number}} Player
 * @typedef {{Frame: number, Boss: Boss, Player: Player, Phase: string, Winner: string}} Scene
 * @typedef {{name: string, paradigm: string}} Phase
 * @typedef {Scene & {Seed: string, Phases: Phase[] | null, Human: boolean, FromFile: boolean, Notice: string}} View
 */

export {};
