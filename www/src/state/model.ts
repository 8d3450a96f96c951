import { signal } from "@preact/signals";
import type { ModelSettings } from "../models/providers.js";
import { changeSettings, readSettings } from "./settings.js";

export const model = signal(readSettings().model);

export function setModel(settings: ModelSettings | undefined) {
  model.value = settings;
  changeSettings(() => ({
    model: settings && { ...settings, key: settings.rememberKey ? settings.key : "" },
  }));
}
