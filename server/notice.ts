/** Something that was not done to a file or folder, and why. Nothing is left out in silence. */
export interface Notice {
  readonly path: string;
  readonly reason: string;
}
