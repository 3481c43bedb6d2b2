import type { Body, Debt } from "../body";
import type { Written } from "../cases";
import type { Resource } from "../resources";
import { acquire, release, use, work } from "../steps";
import type { Handling } from "../style";

/** A case as it grows. */
export interface Draft {
  readonly body: Body;
  /** Ends the name of whatever is declared outside the function, as cases share a translation unit. */
  readonly seed: number;
  /** The macro that the case's `#if` directives test. */
  readonly option: string;
}

export interface Source extends Written {
  /** A file that `lines` include. */
  readonly fragment?: { readonly name: string; readonly lines: readonly string[] };
}

/** A way of writing code that a careless fix breaks. It has one of `step`, `surround` and `write`. */
export interface Shape {
  /** Lower-case letters and underscores. */
  readonly name: string;
  /** Absent, one case in five are C. */
  readonly inC?: "never" | "mostly";
  /** The only ones that it can be written in. */
  readonly handlings?: readonly Handling[];
  readonly inConstructor?: "never" | "mostly" | "always";
  /** It writes directives among the statements, where no macro's argument may have them. */
  readonly hasDirectives?: boolean;
  /** The code hides what a fix would have to know, so an unsafe one may change its behaviour. */
  readonly needsReview?: boolean;
  /** Writes statements among the ordinary steps. */
  readonly step?: (draft: Draft) => void;
  /** Puts the finished function or class inside something. */
  readonly surround?: (draft: Draft, written: Written) => Source;
  /** Writes the whole case. */
  readonly write?: (draft: Draft) => Written;
}

/** A constructor's member stays for the destructor; anything else may stay for the function's end. */
export function acquireAndUse(body: Body, resource?: Resource): Debt {
  const debt = acquire(body, { isMember: body.isConstructor, resource });
  if (debt.variable) use(body, debt.variable);
  if (!body.isConstructor && body.random.chance(0.5)) release(body, debt, true);
  return debt;
}

/** The statements of a local handle's whole life. */
export function wholeLife(body: Body): string[] {
  return body.collect(() => {
    const debt = acquire(body);
    work(body);
    release(body, debt, true);
  });
}

/** Declares a pointer whose acquisition and release the caller writes. */
export function declarePointer(body: Body, stem: string): string {
  const name = body.freshName(stem, body.isConstructor);
  const isInitialised = body.cleansUpCentrally || body.random.chance(0.5);
  body.declare(`void* ${name}${isInitialised ? ` = ${body.style.null}` : ""};`, body.isConstructor);
  return name;
}

/** Pays the debt here by `write`, unless central clean-up or a destructor has to. */
export function payHere(body: Body, debt: Debt, write: () => void): void {
  if (body.cleansUpCentrally || body.isConstructor) return;
  body.settle(debt);
  write();
}
