import {
  hasImplicitCopy,
  mayDeclareOwner,
  releasedMembers,
  releasesCuda,
  type FileContext,
} from "../../../analysis/api/database";
import type { ClassOutline } from "../../../analysis/api/syntax";
import { layoutOf } from "../../../fixes/cpp/body";
import { insertion } from "../../../fixes/edit/editing";
import type { Fix } from "../../../fixes/fix";
import type { Report, Rule } from "../../rule";

function deleteCopies({ project, path, text }: FileContext, { name, body, prototypes }: ClassOutline): Fix[] {
  const layout = layoutOf(project, path);
  const destructor = new RegExp(String.raw`^[ \t]*(?:inline\s+)?~${name}\b`, "m").exec(
    text.slice(body.start, body.end),
  );
  if (!destructor) return [];
  let start = body.start + destructor.index;
  // A comment above the destructor stays with it.
  for (
    let above = layout.lineStart(start - layout.lineEnd.length);
    /^\s*(?:\/[/*]|\*)/.test(text.slice(above, start));
  ) {
    [start, above] = [above, layout.lineStart(above - layout.lineEnd.length)];
  }
  const lines = [
    // Declaring any constructor takes the implicit default one away.
    ...(prototypes.some((prototype) => prototype.name === name) ? [] : [`${name}() = default;`]),
    `${name}(const ${name}&) = delete;`,
    `${name}& operator=(const ${name}&) = delete;`,
  ];
  const indent = layout.indentAt(body.start + destructor.index);
  const added = lines.map((line) => indent + line + layout.lineEnd).join("");
  // Code that copies the class, if only to return it before C++17, stops compiling.
  return [{ title: "Delete the copy operations", safety: "unsafe", edits: [insertion(path, start, added)] }];
}

function report(context: FileContext, owner: ClassOutline): Report[] {
  const { project } = context;
  // Objects of a hierarchy, and the hidden parts of another class, are held by pointer and not copied.
  const isPolymorphic = owner.bases.length > 0 || owner.prototypes.some(({ specifiers }) => specifiers.has("virtual"));
  const isHidden = owner.name === "Impl" || context.text.slice(0, owner.nameSpan.start).endsWith("::");
  if (isPolymorphic || isHidden || !releasesCuda(project, owner) || !hasImplicitCopy(project, owner)) return [];
  const destructor = project.symbols.destructor(owner);
  const member = releasedMembers(project, owner)[0]?.name;
  if (!destructor || member === undefined) return [];
  return [
    {
      span: owner.nameSpan,
      symbol: owner.name,
      message: `${owner.name} can be copied, and then both destructors release \`${member}\``,
      trace: [{ span: destructor.nameSpan, message: `The destructor releases \`${member}\`` }],
      planFixes: () => deleteCopies(context, owner),
    },
  ];
}

function check(context: FileContext): Report[] {
  const { project, path } = context;
  const classes = mayDeclareOwner(project, path) ? project.files.outline.get(path).classes : [];
  return classes.flatMap((owner) => report(context, owner));
}

export const copyableOwner: Rule = {
  id: "copyable-owner",
  severity: "info",
  summary: "A class releases a resource in its destructor, and can be copied.",
  check: (code) => code.in("cpp").declarations(check),
};
