// Turns one case into two: the same behaviour against a legacy and a modern server.
import { legacy } from "../mock/legacy.mjs";
import { modern } from "../mock/modern.mjs";

export const inBothEras = ({ name, script, ...rest }) =>
  Object.entries({ legacy, modern }).map(([era, start]) => ({
    name: `${name}-${era}`,
    server: () => start(script),
    ...rest,
  }));
