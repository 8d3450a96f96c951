// Runs in the sandbox.
import { App } from "@modelcontextprotocol/ext-apps";

/** The cells of a 3 by 3 grid that have a pip, for each face. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

const app = new App({ name: "Dice", version: "1.0.0" });
const table = document.querySelector("#dice");
const status = document.querySelector("output");

function drawDie(face) {
  const die = Object.assign(document.createElement("div"), {
    className: "die",
    role: "img",
    ariaLabel: face,
  });
  for (const cell of PIPS[face - 1]) {
    const pip = die.appendChild(document.createElement("i"));
    pip.style.gridArea = `${Math.floor(cell / 3) + 1} / ${(cell % 3) + 1}`;
  }
  return die;
}

function show({ structuredContent: { dice, total } }) {
  table.replaceChildren(...dice.map(drawDie));
  status.textContent = `Total: ${total}`;
}

document.querySelector("button").addEventListener("click", async () => {
  try {
    const result = await app.callServerTool({
      name: "roll_dice",
      arguments: { count: table.children.length },
    });
    show(result);
    if (app.getHostCapabilities().updateModelContext) {
      await app.updateModelContext({ structuredContent: result.structuredContent });
    }
  } catch (error) {
    status.textContent = error.message;
  }
});

app.ontoolresult = show;
app.connect();
