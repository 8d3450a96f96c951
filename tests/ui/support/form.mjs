import { button } from "./tab.mjs";

/** Puts a form for `schema` on the page. `submit()` gives the JSON that it sends, or else its errors. */
export async function placeForm(page, schema) {
  await page.evaluate(
    (schema) => {
      globalThis.sent = [];
      const onSubmit = (values) => sent.push(JSON.stringify(values));
      document.querySelector("main").replaceChildren(ui.createForm({ schema: JSON.parse(schema), onSubmit }));
    },
    typeof schema === "string" ? schema : JSON.stringify(schema),
  );
  const errorsNow = () =>
    [...document.querySelector("mcp-form").shadowRoot.querySelectorAll(".error:not(:empty)")].map((error) => {
      const name = error.parentElement.matches(".whole")
        ? ""
        : error.parentElement.querySelector(".name").textContent;
      return `${name}: ${error.textContent}`;
    });
  async function submitText() {
    await button(page, "Submit").click();
    // Once the validator has loaded, reading a form takes only microtasks.
    await page.evaluate(() => mcp.validate({}, 0).then(() => new Promise((done) => setTimeout(done))));
    return (await page.evaluate(() => sent.pop())) ?? page.evaluate(errorsNow);
  }
  const submit = () =>
    submitText().then((outcome) => (Array.isArray(outcome) ? outcome : JSON.parse(outcome)));
  return { submit, submitText };
}

export const group = (scope, name) => scope.getByRole("group", { name, exact: true });

/** Presses a button that belongs to the field of `control`. */
export const pressBeside = (control, name) =>
  button(control.locator("..").locator("> .blanks"), name).click();
