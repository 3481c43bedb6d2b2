/** The methods that end a Python object's life. */
import type { PythonClass, PythonFunction } from "../../frontends/python/definitions";
import { isReleaseName } from "../../models/naming";
import { TEARDOWNS } from "../../models/python/standard";
import type { Project } from "../project";
import { withHeirs } from "./users";

export function methodsOf({ python }: Project, owner: PythonClass): PythonFunction[] {
  return python.names.lineage(owner).classes.flatMap(({ methods }) => methods);
}

/** A class of the project derives from the method's, and so may do otherwise. */
export function isOverridden(project: Project, { enclosingClass }: PythonFunction): boolean {
  return enclosingClass !== undefined && withHeirs(project, [enclosingClass.name]).length > 1;
}

/** The likeliest first. */
export function teardownsOf(project: Project, owner: PythonClass): PythonFunction[] {
  const methods = methodsOf(project, owner);
  return TEARDOWNS.flatMap((wanted) => methods.filter(({ name }) => wanted.test(name)));
}

/** The names of the functions, and all that they mention, themselves or through other methods of the class. */
export function namesReachedFrom(project: Project, owner: PythonClass, starts: readonly PythonFunction[]): Set<string> {
  const methods = methodsOf(project, owner);
  const reached = new Set(starts);
  for (const { mentions } of reached) for (const method of methods) if (mentions.has(method.name)) reached.add(method);
  return new Set([...reached].flatMap(({ name, mentions }) => [name, ...mentions]));
}

/** Whether an object of the class may release what the attribute holds, or give it to someone who does. */
export function cleansUp(project: Project, owner: PythonClass, field: string): boolean {
  const { python } = project;
  const mayCleanUp = (method: PythonFunction): boolean =>
    method.mentions.has(field) &&
    (python.hints(method).closes || method.mentions.has("return") || [...method.mentions].some(isReleaseName));
  return python.names.lineage(owner).hidden.length > 0 || methodsOf(project, owner).some(mayCleanUp);
}

/** A class that only carries what it is given, so that whoever holds the object owns that. */
export function isRecord(project: Project, owner: PythonClass): boolean {
  const { python } = project;
  const mayRelease = (method: PythonFunction): boolean =>
    python.hints(method).closes || [method.name, ...method.mentions].some(isReleaseName);
  return (
    python.names.lineage(owner).hidden.length === 0 &&
    teardownsOf(project, owner).length === 0 &&
    !methodsOf(project, owner).some(mayRelease)
  );
}
