// Routes a sentence through a running daemon: node route.mjs "set a timer for ten minutes"
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";

const connection = connect("intentd.sock");
connection.end(JSON.stringify({ text: process.argv[2] }) + "\n");
const [line] = await once(createInterface(connection), "line");
const reply = JSON.parse(line);

if (reply.status !== "ready") {
  console.error(`no call: ${reply.status}`);
  process.exit(1);
}
for (const call of reply.calls) console.log(call.tool, JSON.stringify(call.args));
