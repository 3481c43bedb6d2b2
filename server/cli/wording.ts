/** "1 file", "2 files". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Source text and file names are not ours: a control character in them must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\s/g, " ").replace(/\p{Cc}/gu, "\ufffd");
}
