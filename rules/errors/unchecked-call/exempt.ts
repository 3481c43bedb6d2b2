import { describesStatus, isQuery, LAST_ERROR_READERS, type ApiFunction } from "../../../analysis/api/models";

/** Its status may be dropped. */
export function isExempt(api: ApiFunction): boolean {
  const undoes = api.releases.length > 0 || api.isTeardown === true || /Free|Destroy|Profiler/.test(api.name);
  return undoes || describesStatus(api) || isQuery(api) || LAST_ERROR_READERS.has(api.name);
}
