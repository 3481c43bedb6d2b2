/** The configuration file's format. Every later release must read it: keys may be added, never changed or removed. */
import * as z from "zod/mini";
import { CHECK_MEANINGS } from "../../analysis/base/settings";
import { RULES } from "../../rules/registry";
import { unknownName } from "../wording";

export const VERSION = 1;

function described<Schema extends z.ZodMiniType>(description: string, schema: Schema): Schema {
  return schema.check(z.describe(description));
}

function optional<Schema extends z.ZodMiniType>(description: string, schema: Schema): z.ZodMiniOptional<Schema> {
  return described(description, z.optional(schema));
}

function object<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  noun = "key",
): z.ZodMiniObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? unknownName(noun, issue.keys[0] ?? "", Object.keys(shape))
        : "expected an object, in { }",
  });
}

function list<Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> {
  return z.array(item, "expected a list, in [ ]");
}

function filledList<Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> {
  return list(item).check(z.minLength(1, "expected at least one item"));
}

function choice<const Values extends readonly string[]>(
  noun: string,
  values: Values,
): z.ZodMiniEnum<z.core.util.ToEnum<Values[number]>> {
  const expected = `expected a ${noun}: ${values.map((value) => `"${value}"`).join(", ")}`;
  return z.enum(values, {
    error: ({ input }) => (typeof input === "string" ? unknownName(noun, input, values) : expected),
  });
}

const TEXT = "expected text, in double quotes";
const text = z.string(TEXT).check(z.minLength(1, TEXT));
const NAME = "expected the name of a function or macro, with no parentheses";
const name = z.string(NAME).check(z.regex(/^[A-Za-z_]\w*(?:(?:::|\.)[A-Za-z_]\w*)*$/, NAME));
const CHECK_NAME = `${NAME}, or a pattern such as "GPU_*_CHECK"`;
const checkName = z
  .string(CHECK_NAME)
  .check(z.regex(/^(?:[A-Za-z_]\w*(?:(?:::|\.)[A-Za-z_]\w*)*|(?=\**\w)(?!\d)[\w*]+)$/, CHECK_NAME));
const POSITION = "expected an argument's position, counted from 1";
const position = z.int(POSITION).check(z.gte(1, POSITION), z.lte(64, POSITION));
const ruleId = choice(
  "rule",
  RULES.map(({ id }) => id),
);
const level = choice("severity", ["error", "warning", "info", "hint", "off"]);
const levels = object(
  Object.fromEntries(
    RULES.map(({ id, summary, severity }) => [id, optional(`${summary} Default: ${severity}.`, level)]),
  ),
  "rule",
);

const resource = object({
  name: described('What messages call it, such as "pool buffer".', text),
  acquire: described(
    "The functions that create one.",
    filledList(
      object({
        function: name,
        handle: described(
          'Where the new handle comes out: "result", or the position of a pointer or reference argument, counted from 1.',
          z.union([z.literal("result"), position], `${POSITION}, or "result"`),
        ),
      }),
    ),
  ),
  release: described(
    "The functions that release one.",
    filledList(object({ function: name, handle: described("The handle's argument, counted from 1.", position) })),
  ),
});

export const ConfigurationFile = object({
  $schema: optional("Where an editor other than VS Code finds this schema.", text),
  version: optional(`The version of this format. Default: ${VERSION}.`, z.literal(VERSION, `expected ${VERSION}`)),
  rules: optional('The severity of each rule, or "off".', levels),
  exclude: optional(
    'Files that inform the analysis but are not reported, as .gitignore patterns. Vendored folders are excluded already; "!third_party/" takes one back.',
    list(text),
  ),
  overrides: optional(
    "Severities for parts of the project. A later override wins.",
    list(
      object({
        paths: described("Where it applies, as .gitignore patterns.", filledList(text)),
        rules: described('The severity of each rule there, or "off".', levels),
      }),
    ),
  ),
  fixable: optional("The only rules that --fix and fix-all may fix. Default: all.", list(ruleId)),
  unfixable: optional("Rules that --fix and fix-all leave alone. Their quick fixes are still offered.", list(ruleId)),
  baseline: optional(
    "The baseline file, from the project root. Default: cuda-hygiene-baseline.jsonl.",
    text.check(z.regex(/\.jsonl$/, "expected a file name that ends in .jsonl")),
  ),
  includePaths: optional("Folders in which includes are looked for first, from the project root.", list(text)),
  resources: optional("The project's own resources, to be tracked like CUDA's.", list(resource)),
  checks: optional(
    "What a check macro or function does on a failure, where its definition is out of sight. In a name, * stands for any characters.",
    z.record(checkName, choice("meaning", CHECK_MEANINGS), {
      error: ({ code }) => (code === "invalid_key" ? CHECK_NAME : "expected an object, in { }"),
    }),
  ),
  keeps: optional("Functions that take over every handle that they are given.", list(name)),
  borrows: optional("Functions that only use the handles that they are given.", list(name)),
});
export type ConfigurationFile = z.infer<typeof ConfigurationFile>;

/** For completion and hover in editors. */
export function jsonSchema(): object {
  const schema = z.toJSONSchema(ConfigurationFile, { target: "draft-7" });
  return { title: "cuda-hygiene configuration", ...schema, allowComments: true, allowTrailingCommas: true };
}
