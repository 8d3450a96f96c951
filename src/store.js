/** `work` is for a lock to run. That resolves `granted`, and it goes on until `release()`. */
export function newHold() {
  let grant = () => {};
  let release = () => {};
  /** @type {Promise<void>} */
  const granted = new Promise((resolve) => {
    grant = resolve;
  });
  /** @type {Promise<void>} */
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const work = () => {
    grant();
    return released;
  };
  return { granted, work, release };
}
