/** @typedef {{ timer?: ReturnType<typeof setTimeout>, isCleared: boolean }} Alarm */

/**
 * Setting and clearing a timer costs more than a whole call to a server in the same thread, so it is set a few
 * microtasks from now.
 * @type {(ms: number, id: number, ring: (id: number, fulfilled: boolean) => void, keepsAlive: boolean) => Alarm}
 */
export function setAlarm(ms, id, ring, keepsAlive) {
  /** @type {Alarm} */
  const alarm = { timer: undefined, isCleared: false };
  const wait = () => {
    if (alarm.isCleared) return;
    // setTimeout fires at once when given more.
    const step = Math.min(Math.ceil(ms), 2 ** 31 - 1);
    ms -= step;
    alarm.timer = setTimeout(ms > 0 ? wait : () => ring(id, true), step);
    if (!keepsAlive) alarm.timer.unref?.();
  };
  Promise.resolve().then().then().then().then(wait);
  return alarm;
}

/** @type {(alarm: Alarm) => void} */
export function clearAlarm(alarm) {
  alarm.isCleared = true;
  if (alarm.timer !== undefined) clearTimeout(alarm.timer);
}
