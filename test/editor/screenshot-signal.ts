/**
 * A file in the workspace through which the launcher and the suite take turns. The launcher creates it empty to ask
 * for a screenshot, the suite writes to it when the editor is posed, and the launcher deletes it when it is done.
 */
export const SCREENSHOT_REQUEST = ".screenshot";
