import { LIBRARIES } from "./libraries";
import type { Library, ResourceKind } from "./types";

function allocation(id: string, noun: string, acquire: string, release: string): ResourceKind {
  return {
    id,
    noun,
    type: "void*",
    representation: "memory",
    livesInContext: false,
    space: "pageable",
    acquire: [{ name: acquire, via: "result", isOperator: true }],
    release: [{ name: release, argument: 0, nullSafe: true, isOperator: true }],
  };
}

/** `new` and `delete`, which lowering turns into calls of these names. */
export const CXX: Library = {
  name: "C++",
  isHost: true,
  functions: /^(?:new|delete)(?:\[\])?$/,
  headers: [],
  resources: [
    allocation("host-object", "host memory", "new", "delete"),
    allocation("host-array", "host memory", "new[]", "delete[]"),
  ],
};

export const ENDS_PROCESS = new Set(
  "exit _exit _Exit quick_exit abort terminate unreachable rocblas_abort __builtin_trap __builtin_unreachable __builtin_abort __assert_fail MPI_Abort errx ExitProcess Py_FatalError".split(
    " ",
  ),
);

/** These jump out of the code that calls them, mostly back into an interpreter. Nothing is known of what runs then. */
export const JUMPS_AWAY = new Set(
  (
    "longjmp siglongjmp mexErrMsgTxt mexErrMsgIdAndTxt Rf_error Rf_errorcall luaL_error lua_error rb_raise " +
    "caml_failwith jl_error jl_errorf"
  ).split(" "),
);

/** Checks tolerate these, but they arise only at exit or in a mode that the caller asks for. */
export const UNREACHED_STATUSES = new Set(
  LIBRARIES.flatMap(({ status }) => [status?.unloaded ?? [], status?.inProgress ?? []].flat()),
);

/** Where a status that is a struct, as cuFile's is, has its code. */
export const STATUS_MEMBER = "err";

/** Starts the name of the constant that stands for a string or a `sizeof` in a condition. None of them is zero. */
export const TESTED_LITERAL = "__LITERAL_";
