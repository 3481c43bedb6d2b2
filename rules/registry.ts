import { constructorLeak } from "./constructor-leak/rule";
import { leakOnError } from "./leak-on-error/rule";
import { leak } from "./leak/rule";
import { memberLeak } from "./member-leak/rule";
import { nullErrorString } from "./null-error-string/rule";
import type { Rule } from "./rule";
import { stateNotRestored } from "./state-not-restored/rule";

export const RULES: readonly Rule[] = [
  leak,
  leakOnError,
  constructorLeak,
  memberLeak,
  stateNotRestored,
  nullErrorString,
];
