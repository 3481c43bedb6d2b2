/** What only Python code has. */
export { idleCounterpart } from "../database/python/counterparts";
export { isLeftInGlobal } from "../database/python/ownership";
export { storedShape } from "../database/python/stores";
export {
  functionAt,
  graphDestroyerFor,
  MAY_GIVE_NULL,
  subjectPosition,
  takesHandleItself,
} from "../models/python/bindings";
export { moduleAt, type BindingModule } from "../models/python/modules";
export {
  isPythonClass,
  isPythonFunction,
  scopeOf,
  type Module,
  type PythonClass,
  type PythonFunction,
  type Scope,
} from "../frontends/python/definitions";
export { type NullTest, type PythonCfg, type TupleMisuse } from "../frontends/python/notes";
export { externalName, type Shape } from "../frontends/python/shapes";
export { argumentsOf, assignedBy, fieldsOf, lastName, spelling, targetsIn } from "../frontends/python/tree";
