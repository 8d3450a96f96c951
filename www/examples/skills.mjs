// A skill, with a file that the model reads only when it needs it.
import { memorySkillFiles, SkillsExtension } from "@modelcontextprotocol/server/ext/skills";

const INSTRUCTIONS = `---
name: dice-duel
description: Runs a dice duel between the user and the model. Use it when the user asks for a duel or a dice game.
---

# Dice duel

1. Roll two six-sided dice for the user with this server's dice tool, then two for yourself. Never make up a roll.
2. Score each pair as \`references/scoring.md\` says.
3. Show both rolls and both scores in a table, and name the winner. After a tie, roll again.
`;

const SCORING = `# Scoring

- A pair of dice scores its sum.
- A double scores twice its sum.
- Two ones beat everything.
`;

export const skills = await SkillsExtension.load(
  memorySkillFiles({ "dice-duel/SKILL.md": INSTRUCTIONS, "dice-duel/references/scoring.md": SCORING }),
);
