/** A function cannot be analysed. The message finishes the sentence "It was skipped because …". */
export class Unreadable extends Error {}
