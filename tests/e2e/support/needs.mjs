// Marks behaviours that only some routes can show. Revisions are dates, so they compare as text.
const only = (applies) => (behaviours) => {
  for (const behaviour of Object.values(behaviours)) behaviour.applies = applies;
  return behaviours;
};

export const since = (first) => only(({ revision }) => revision >= first);
export const before = (next) => only(({ revision }) => revision < next);
/** A JSON reply has no room for notifications. */
export const streamed = only(({ replies }) => replies !== "json");
