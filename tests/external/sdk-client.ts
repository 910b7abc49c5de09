// Calls every tool with the official TypeScript SDK, which checks each answer against its output schema.
// Usage: node sdk-client.ts BINARY URL TOKEN ARGUMENTS_BY_TOOL
import assert from "node:assert";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";

const [binary, url, token, needed]: string[] = process.argv.slice(2);

async function callAll(name: string, transport: Transport): Promise<void> {
  const client = new Client({ name: "formd-test", version: "0" });
  await client.connect(transport);
  const { tools } = await client.listTools();
  for (const tool of tools) {
    const result = await client.callTool({ name: tool.name, arguments: JSON.parse(needed)[tool.name] });
    assert(!result.isError && result.structuredContent, JSON.stringify(result));
  }
  await client.close();
  console.log(`${name}: ${tools.length} tools`);
}

const env = process.env as Record<string, string>;
await callAll("stdio", new StdioClientTransport({ command: binary, args: ["mcp"], env }));
const requestInit: RequestInit = { headers: { Authorization: `Bearer ${token}` } };
await callAll("http", new StreamableHTTPClientTransport(new URL(url), { requestInit }));
