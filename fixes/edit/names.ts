/** `d_input` says where the memory is, not how its author joins words. */
function withoutPrefix(name: string): string {
  return name.replace(/^[a-z]_(?=\w)/, "");
}

/** Gives out names in the author's spelling that hide nothing and collide with nothing. */
export class Names {
  private readonly taken: Set<string>;
  private readonly isCamelCase: boolean;

  /** `samples` are names that the author chose; `isMacro` tells of the macros in reach. */
  constructor(
    inUse: Iterable<string>,
    samples: readonly string[],
    private readonly isMacro: (name: string) => boolean,
  ) {
    this.taken = new Set(inUse);
    const score = samples
      .map(withoutPrefix)
      .map((name) => Number(/[a-z][A-Z]/.test(name)) - Number(/[a-z\d]_[a-z]/.test(name)));
    this.isCamelCase = score.reduce((sum, one) => sum + one, 0) > 0;
  }

  /** A name that is free, and stays so: for a variable whose scope holds only added code. */
  unused(...choices: string[]): string {
    for (let number = 1; ; number++) {
      const numbered = choices.map((choice) => (number > 1 ? `${choice}${number}` : choice));
      const name = numbered.find((one) => !this.taken.has(one) && !this.isMacro(one));
      if (name !== undefined) return name;
    }
  }

  take(...choices: string[]): string {
    const name = this.unused(...choices);
    this.taken.add(name);
    return name;
  }

  /** `d_input` and `guard` give `d_input_guard`; `deviceInput` gives `deviceInputGuard`. */
  extend(stem: string, word: string): string {
    const isCamelCase = !withoutPrefix(stem).includes("_") && (this.isCamelCase || /[a-z][A-Z]/.test(stem));
    return isCamelCase ? stem + word.charAt(0).toUpperCase() + word.slice(1) : `${stem.replace(/_+$/, "")}_${word}`;
  }

  join(words: readonly string[]): string {
    return words.reduce((name, word) => this.extend(name, word));
  }
}
