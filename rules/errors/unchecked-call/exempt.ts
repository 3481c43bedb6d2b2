import { describesStatus, isQuery, type ApiFunction } from "../../../analysis/api/models";

/** Its status may be dropped. */
export function isExempt(api: ApiFunction): boolean {
  const undoes = api.releases.length > 0 || api.isTeardown === true || api.isBestEffort === true;
  return undoes || describesStatus(api) || isQuery(api) || api.readsLastError === true;
}
