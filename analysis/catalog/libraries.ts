import type { Library } from "./types";

export const LIBRARIES: readonly Library[] = [];
