// The buttons that both games' pickers use.

/** @import { Control } from "./types.js" */
import { t } from "../texts.js";

/** @type {(act: () => void) => Control} */
export const cancelButton = (act) => ({ label: t("Cancel"), icon: "cross", role: "cancel", act });

/** @type {(act: () => void, disabled?: boolean) => Control} */
export const confirmButton = (act, disabled = false) => ({
  label: t("Confirm"),
  icon: "tick",
  role: "confirm",
  disabled,
  act,
});

/** @type {(act: () => void) => Control} */
export const passButton = (act) => ({ label: t("Pass"), role: "confirm", act });
