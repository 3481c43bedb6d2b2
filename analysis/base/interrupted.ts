/** Ends an analysis for more urgent work. What it had finished stays cached, so asking again goes on from there. */
export class Interrupted extends Error {}
