import type { Shape } from "./shape";

/** A standard header that a fix includes from the fragment would land inside the namespace. */
export const fragmentInNamespace: Shape = {
  name: "fragment_in_namespace",
  inC: "never",
  surround({ body, seed }, { lines, driver }) {
    const name = `part_${seed}.${body.random.pick(["inl", "inl", "h", "cuh"])}`;
    const namespaces = body.random.pick([[`engine${seed}`], [`engine${seed}`, "detail"]]);
    return {
      lines: [...namespaces.map((each) => `namespace ${each} {`), `#include "${name}"`, ...namespaces.map(() => "}")],
      fragment: { name, lines: [...(body.random.chance(0.3) ? ["#pragma once", ""] : []), ...lines] },
      driver: `using namespace ${namespaces.join("::")}; ${driver}`,
    };
  },
};
