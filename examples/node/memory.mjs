// Write, search, abstain and read the past, with nothing but SQL:
//   npm install && node memory.mjs
import pg from "pg";

if (!process.env.MEMDB_URL) throw new Error("Set MEMDB_URL. `memdb server url` prints the embedded server's.");
const pool = new pg.Pool({ connectionString: process.env.MEMDB_URL });
const scope = "node-example";

// Returns the card's id, which pg gives as a string, since it is a bigint.
async function remember(text, { key, validFrom, expectedId } = {}) {
  const { rows } = await pool.query(
    "select memdb.remember($1, $2, key => $3, valid_from => $4, expected_id => $5) as id",
    [scope, text, key, validFrom, expectedId], // null, or undefined, means the default
  );
  return rows[0].id;
}

// search never abstains. An answer is a hit whose evidence reaches the scope's threshold.
async function recall(question, { asOf } = {}) {
  const { rows } = await pool.query(
    `select text from memdb.search($1, $2, as_of => $3)
     where evidence >= memdb.threshold($1) order by score desc limit 1`,
    [scope, question, asOf],
  );
  return rows[0]?.text ?? "I do not know";
}

try {
  const porto = await remember("Anna lives in Porto", { key: "anna/city", validFrom: new Date("2020-01-01") });
  await remember("Anna lives in Lisbon", { key: "anna/city", validFrom: new Date("2023-05-01") });

  console.log("Now:", await recall("Where does Anna live?"));
  console.log("In 2021:", await recall("Where does Anna live?", { asOf: new Date("2021-01-01") }));
  console.log("Boris:", await recall("Where does Boris live?"));

  // Each of memdb's errors has a SQLSTATE of its own. This write is meant to replace a card that no longer holds.
  await remember("Anna lives in Faro", { key: "anna/city", expectedId: porto }).catch((error) => {
    if (error.code !== "MD003") throw error;
    console.log("Not written: the fact has changed");
  });
} finally {
  await pool.end();
}
