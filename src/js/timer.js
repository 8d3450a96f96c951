/**
 * One timer, shared by the waits of equal length that begin together.
 * @typedef {object} Alarm
 * @property {number} ms
 * @property {(id: number, fulfilled: boolean) => void} ring
 * @property {boolean} keepsAlive
 * @property {number[]} ids Ringing one that has stopped waiting does nothing.
 * @property {number} waiting
 * @property {ReturnType<typeof setTimeout> | undefined} timer
 */

/**
 * The newest alarm, until its timer is set.
 * @type {Alarm | undefined}
 */
let unset;

/**
 * Setting and clearing a timer costs more than a whole call to a server in the same thread, so it is set a few
 * microtasks from now.
 * @type {(ms: number, id: number, ring: Alarm["ring"], keepsAlive: boolean) => Alarm}
 */
export function setAlarm(ms, id, ring, keepsAlive) {
  if (unset?.ms !== ms || unset.ring !== ring || unset.keepsAlive !== keepsAlive) {
    unset = { ms, ring, keepsAlive, ids: [], waiting: 0, timer: undefined };
    Promise.resolve(unset).then().then().then().then(start);
  }
  unset.ids.push(id);
  unset.waiting++;
  return unset;
}

/** @type {(alarm: Alarm) => void} */
function start(alarm) {
  if (unset === alarm) unset = undefined;
  if (alarm.waiting === 0) return;
  // setTimeout fires at once when given more.
  const step = Math.min(Math.ceil(alarm.ms), 2 ** 31 - 1);
  alarm.ms -= step;
  alarm.timer = setTimeout(() => {
    if (alarm.ms > 0) start(alarm);
    else for (const id of alarm.ids) alarm.ring(id, true);
  }, step);
  if (!alarm.keepsAlive) alarm.timer.unref?.();
}

/** @type {(alarm: Alarm) => void} */
export function clearAlarm(alarm) {
  if (--alarm.waiting === 0 && alarm.timer !== undefined) clearTimeout(alarm.timer);
}
