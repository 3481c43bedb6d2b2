import type { Dialect } from "./dialect";

const BEFORE = /^(?:pfn_?|p_|_+|fn_)(?=cu|nv|nccl)/;
const AFTER = /(?<=^cu[A-Z][A-Za-z]+(?:_v\d)?)_(?:ptr|pfn|fn|p)?$/;

/** Projects that load the driver at run time call through pointers such as `pfn_cuMemCreate` or `cuMemFree_ptr`. */
export const LOADED_POINTERS: Dialect = {
  read(spelling) {
    const name = spelling.replace(BEFORE, "").replace(AFTER, "");
    return name === spelling ? undefined : name;
  },
  write: (name, like) => `${BEFORE.exec(like)?.[0] ?? ""}${name}${AFTER.exec(like.replace(BEFORE, ""))?.[0] ?? ""}`,
  prefix: "pfn_?|p_|fn_",
};
