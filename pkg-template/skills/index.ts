export { offerSkills } from "./offer.js";
export { getSkill, listSkills, readSkillDirectory, readSkillFile } from "./read.js";
export type * from "./types.js";
