import assert from "node:assert/strict";
import createClient from "openapi-fetch";
import type { paths } from "./api.js";

const memdb = createClient<paths>({
  baseUrl: process.env.MEMDB_ADDRESS,
  headers: { Authorization: `Bearer ${process.env.MEMDB_TOKEN}` },
});
const scope = "acme";

await memdb.POST("/v1/remember", { body: { scope, key: "job", text: "Ivan is an engineer", valid_from: "2019-03-01" } });
const written = await memdb.POST("/v1/remember", { body: { scope, key: "job", text: "Ivan is a director" } });
assert.equal(written.data?.superseded?.text, "Ivan is an engineer");

const then = await memdb.POST("/v1/recall", { body: { scope, query: "Ivan engineer", as_of: "2020-01-01" } });
assert.equal(then.data?.hits[0].text, "Ivan is an engineer");
const unknown = await memdb.POST("/v1/recall", { body: { scope, query: "weather on Mars" } });
assert.equal(unknown.data?.abstained, true);

const page = await memdb.POST("/v1/list_cards", { body: { scope, k: 1 } });
assert.deepEqual([page.data?.items[0].id, page.data?.cursor], [written.data?.id, null]);

const denied = await memdb.POST("/v1/get", { body: { scope: "rival", key: "job" } });
assert.equal(denied.error?.error.code, "access_denied");
// @ts-expect-error The types know that a query is text.
const wrong = await memdb.POST("/v1/recall", { body: { scope, query: 1 } });
assert.equal(wrong.response.status, 400);

const found = await memdb.POST("/v1/find_text", { body: { scope, text: "ivan" } });
const erased = await memdb.POST("/v1/erase_cards", { body: { scope, card_ids: found.data!.map((card) => card.id) } });
assert.equal(erased.data?.erased, 2);
console.log("the client works");
