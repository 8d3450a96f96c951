// The chosen model.
import { computed, signal } from "@preact/signals";
import { isVendor, type ModelSettings } from "../models/providers.js";
import { maskUrl } from "../secrets.js";
import { changeSettings, onSettingsChange, readSettings } from "./settings.js";

export const model = signal(readSettings().model);

/** After a reload, a key that was not remembered has to be entered again. */
export const lacksKey = computed(() => {
  const settings = model.value;
  if (!settings || settings.key) return false;
  return settings.keyWithheld === true || isVendor(settings.baseUrl);
});

export const readyModel = computed(() => (lacksKey.value ? undefined : model.value));

function toStored(settings: ModelSettings | undefined): ModelSettings | undefined {
  if (!settings || settings.rememberKey) return settings;
  const baseUrl = maskUrl(settings.baseUrl);
  const hasKey = settings.key !== "" || baseUrl !== settings.baseUrl;
  return hasKey ? { ...settings, baseUrl, key: "", keyWithheld: true } : settings;
}

export function setModel(settings: ModelSettings | undefined) {
  model.value = settings;
  changeSettings(() => ({ model: toStored(settings) }));
}

// A key that only this tab has is kept for as long as the stored model is the one that it belongs to.
onSettingsChange(() => {
  const stored = readSettings().model;
  if (JSON.stringify(stored) !== JSON.stringify(toStored(model.value))) model.value = stored;
});
