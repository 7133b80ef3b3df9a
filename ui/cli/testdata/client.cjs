// Queries each project named in the arguments with the official TypeScript
// client, and again in the same session after SIGUSR2.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");
const { once } = require("node:events");

async function main(json, sql, ...projects) {
  const { url, headers } = JSON.parse(json).mcpServers.sluice;
  const client = new Client({ name: "typescript-test", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  console.log((await client.listTools()).tools.length, "tools");

  async function queryAll() {
    for (const project of projects) {
      const result = await client.callTool({ name: "query", arguments: { project, sql } });
      console.log(result.content[0].text);
    }
  }
  await queryAll();
  const restarted = once(process, "SIGUSR2");
  // A signal listener alone does not keep Node.js alive.
  const keepAlive = setInterval(() => {}, 1000);
  console.error("waiting");
  await restarted;
  await queryAll();
  clearInterval(keepAlive);
  await client.close();
}

main(...process.argv.slice(2));
