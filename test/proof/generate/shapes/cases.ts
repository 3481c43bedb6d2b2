import type { Case, Program } from "../../program";
import { Body } from "../body";
import { C_HANDLINGS, CONSTRUCTOR_HANDLINGS, CPP_HANDLINGS, writeClass, writeFunction } from "../cases";
import { CHECKS_HEADER } from "../checks";
import { Random } from "../random";
import { writeSteps } from "../steps";
import { chooseStyle, layOut, type Handling } from "../style";
import { checkInArm, declarationInArm, functionInArm, handleInArm, hipArm, OPTIONS, releaseSharedByArms } from "./arms";
import { failedAllocation, keptByCallee, nodiscardRelease, overload } from "./calls";
import { fragmentInNamespace } from "./fragment";
import { longRange, projectDeleter, projectScopeGuard, returningConstructor, twoFunctions } from "./guards";
import { LIBRARY_HEADER } from "./library";
import { callInMacro, castInMacro, lambdaInMacro, retryInMacro } from "./macros";
import { owningMember } from "./members";
import { referenceCount } from "./reference-count";
import type { Draft, Shape, Source } from "./shape";
import { pointerIntoLocal, tryPastRelease } from "./try-blocks";

export const SHAPES: readonly Shape[] = [
  ...[callInMacro, castInMacro, lambdaInMacro, retryInMacro],
  ...[handleInArm, checkInArm, declarationInArm, functionInArm, releaseSharedByArms, hipArm],
  ...[tryPastRelease, pointerIntoLocal],
  ...[failedAllocation, overload, nodiscardRelease, keptByCallee],
  ...[fragmentInNamespace, referenceCount],
  ...[longRange, returningConstructor, projectScopeGuard, projectDeleter, twoFunctions, owningMember],
];

export const SHARED_HEADERS = { "checks.h": CHECKS_HEADER, "library.h": LIBRARY_HEADER };

export interface ShapedCase extends Case {
  readonly shapes: readonly Shape[];
  /** Its own file, and any fragment. It also needs `SHARED_HEADERS`. */
  readonly files: Program["files"];
  /** The macros that its directives test. */
  readonly options: readonly string[];
}

/** The cases of consecutive seeds, which take the shapes in turn. A case depends on its seed alone. */
export function generateShapedCases(firstSeed: number, count: number): ShapedCase[] {
  return Array.from({ length: count }, (_, index) => generateCase(firstSeed + index));
}

export function generateCase(seed: number, main = SHAPES[seed % SHAPES.length] as Shape): ShapedCase {
  const random = new Random(seed);
  const partners = SHAPES.filter((other) => canCombine(main, other));
  const shapes = partners.length > 0 && random.chance(0.3) ? [main, random.pick(partners)] : [main];
  const body = chooseBody(random, shapes);
  const { lines, driver, fragment } = writeSource(
    { body, seed, option: random.pick(["USE_ROCM", ...OPTIONS]) },
    shapes,
  );
  const includes = [...body.includes, '"checks.h"', '"library.h"'].map((header) => `#include ${header}`);
  const path = `${shapes.map(({ name }) => name).join("_and_")}_${seed}.${body.style.isC ? "c" : "cpp"}`;
  const files = {
    [path]: layOut([...includes, "", ...body.preamble, ...lines], body.style),
    ...(fragment && { [fragment.name]: layOut(fragment.lines, body.style) }),
  };
  const options = OPTIONS.filter((option) => Object.values(files).some((text) => text.includes(option)));
  return { path, driver: `fake_spare_pointers(); ${driver}`, shapes, files, options };
}

function canCombine(one: Shape, other: Shape): boolean {
  const pair = [one, other];
  return (
    one !== other &&
    pair.every(({ write }) => !write) &&
    pair.some(({ step }) => step) &&
    !(pair.includes(lambdaInMacro) && pair.some(({ hasDirectives }) => hasDirectives))
  );
}

function chooseBody(random: Random, shapes: readonly Shape[]): Body {
  // A check that evaluates twice has a fix that changes the calls on purpose.
  const allowed = (handlings: readonly Handling[]): Handling[] =>
    handlings.filter((each) => each !== "twice" && shapes.every((shape) => shape.handlings?.includes(each) ?? true));
  const decide = (property: "inC" | "inConstructor", usual: number): boolean =>
    shapes.some((shape) => shape[property] === "always") ||
    (shapes.every((shape) => shape[property] !== "never") &&
      random.chance(shapes.some((shape) => shape[property] === "mostly") ? 0.7 : usual));
  const isC = decide("inC", 0.2);
  const isConstructor = !isC && decide("inConstructor", 0.2);
  const handlings = allowed(isC ? C_HANDLINGS : isConstructor ? CONSTRUCTOR_HANDLINGS : CPP_HANDLINGS);
  // The other handlings leak only by a slip, and a case with nothing to fix proves little.
  const leaking = handlings.filter((each) => each === "throw" || each === "return");
  return new Body(random, chooseStyle(random, isC, random.chance(0.7) ? leaking : handlings), isConstructor);
}

function writeSource(draft: Draft, shapes: readonly Shape[]): Source {
  const { body, seed } = draft;
  const steps = (): void => {
    const own = shapes.flatMap(({ step }) => (step ? [() => step(draft)] : []));
    // Alone, a shape's fix is not masked by a neighbour's; among ordinary steps, the two meet.
    if (own.length === 0 || body.random.chance(0.5)) {
      own.splice(body.random.between(0, own.length), 0, () => writeSteps(body));
    }
    for (const write of own) write();
  };
  const written = shapes[0]?.write?.(draft) ?? (body.isConstructor ? writeClass : writeFunction)(body, seed, steps);
  return shapes.find(({ surround }) => surround)?.surround?.(draft, written) ?? written;
}
