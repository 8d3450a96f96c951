import assert from "node:assert/strict";
import { test } from "node:test";
import { expandUriTemplate } from "mcp-wasm-client";
import { seeded } from "../support/seeded.mjs";

test("each operator and modifier expands", async () => {
  const variables = {
    path: "a b/[c]",
    n: 0,
    on: false,
    none: null,
    empty: "",
    list: ["x", null, "y"],
    map: { k: "", l: 1 },
  };
  const cases = {
    "file:///{path}": "file:///a%20b%2F%5Bc%5D",
    "file:///{+path}{#path:3}": "file:///a%20b/[c]#a%20b",
    "{?n,on,none,missing,constructor,empty}": "?n=0&on=false&empty=",
    "{/list*}{.list}{;empty,map*}{&map}": "/x/y.x,y;empty;k;l=1&map=k,,l,1",
  };
  for (const [template, uri] of Object.entries(cases))
    assert.equal(await expandUriTemplate(template, variables), uri);
  assert.equal(await expandUriTemplate("{day:10}", { day: new Date(0) }), "1970-01-01");
});

test("any text stays inside its variable", async () => {
  const { pick, several } = seeded(5);
  for (let round = 0; round < 300; round++) {
    const text = several(12, () => pick([..."a/?#&=%20{}$'!*()+ \né😀"])).join("");
    const uri = await expandUriTemplate("{text}", { text });
    assert.match(uri, /^(?:[\w.~-]|%[\dA-F]{2})*$/);
    assert.equal(decodeURIComponent(uri), text);
  }
});

test("wrong arguments are usage errors", async () => {
  const cases = [
    [undefined, {}],
    ["{a}", undefined],
    ["{a}", []],
    ["{a", {}],
    ["{}", {}],
    ["{a b}", {}],
    ["{a:1}", { a: ["x"] }],
    ["{a}", { a: [[1]] }],
    ["{a}", { a: () => {} }],
    ["{a}", { a: "\ud800" }],
  ];
  for (const args of cases)
    await assert.rejects(expandUriTemplate(...args), { name: "McpError", kind: "usage" });
});
