// Lists the tools and calls one with the official SDK, and prints what it got as JSON.
//
//   node client.cjs stdio PROGRAM [ARGUMENT...]
//   node client.cjs http|sse URL [key KEY | oauth ID SECRET]

const sdk = (module) => require(`@modelcontextprotocol/sdk/client/${module}.js`);

/** Stands in for the app that holds the credentials, and for the browser that it would open. */
function oauthProvider(client_id, client_secret) {
  const kept = {};
  const redirectUrl = "http://127.0.0.1:1/callback";
  return {
    kept,
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl] },
    clientInformation: () => ({ client_id, client_secret }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => (kept.verifier = verifier),
    async redirectToAuthorization(url) {
      const response = await fetch(url, { redirect: "manual" });
      kept.code = new URL(response.headers.get("location")).searchParams.get("code");
    },
  };
}

async function connect(transport) {
  const client = new (sdk("index").Client)({ name: "test", version: "1" });
  await client.connect(transport);
  return client;
}

async function connectOverHttp(Transport, url, login, ...credentials) {
  const options = {};
  if (login === "key") {
    options.requestInit = { headers: { Authorization: `Bearer ${credentials[0]}` } };
  } else if (login === "oauth") {
    options.authProvider = oauthProvider(...credentials);
    const first = new Transport(new URL(url), options);
    await require("node:assert").rejects(connect(first), sdk("auth").UnauthorizedError);
    await first.finishAuth(options.authProvider.kept.code);
  }
  return connect(new Transport(new URL(url), options));
}

async function main(kind, address, ...rest) {
  const client = await {
    stdio: () =>
      connect(new (sdk("stdio").StdioClientTransport)({ command: address, args: rest, env: process.env })),
    http: () => connectOverHttp(sdk("streamableHttp").StreamableHTTPClientTransport, address, ...rest),
    sse: () => connectOverHttp(sdk("sse").SSEClientTransport, address, ...rest),
  }[kind]();
  const { tools } = await client.listTools();
  const good = await client.callTool({ name: "ControlStatus" });
  const bad = await client.callTool({ name: "ControlStatus", arguments: { loud: true } });
  await client.close();
  console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), good, bad }));
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
