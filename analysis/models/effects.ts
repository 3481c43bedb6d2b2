/** What a call can mean to the checkers, as coarsely as the pre-analysis tells it. */
import { changesSetting, isTypeName, savesSetting, type ApiFunction } from "./lookup";

const EFFECTS = {
  /** Any call of a GPU library. */
  calls: ({ name }) => !isTypeName(name),
  /** It leaves something to release or undo. */
  opens: (api) => api.acquires.length > 0 || api.bracket?.role === "open" || changesSetting(api),
  closes: (api) => api.releases.length > 0 || api.bracket?.role === "close" || api.isTeardown === true,
  releases: (api) => api.releases.length > 0,
  saves: savesSetting,
  readsLastError: (api) => api.readsLastError === true,
} satisfies Record<string, (api: ApiFunction) => boolean>;

export type Effect = keyof typeof EFFECTS;

export function hasEffect(api: ApiFunction | undefined, effect: Effect): boolean {
  return api !== undefined && !api.library.isHost && EFFECTS[effect](api);
}
