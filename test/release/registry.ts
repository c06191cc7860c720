import type { Sandbox } from "../support/sandbox.ts";

/** An npm registry on loopback, which the sandbox's npm and Bun then use. */
export function startRegistry(
  sandbox: Sandbox,
  find: (name: string) => Promise<{ manifest; tarball: () => BodyInit }>,
) {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch({ url }) {
      const [, name, file] = new URL(url).pathname.split("/").map(decodeURIComponent);
      const { manifest, tarball } = await find(name);
      if (file) return new Response(tarball());
      const versions = { [manifest.version]: { ...manifest, dist: { tarball: `${url}/package.tgz` } } };
      return Response.json({ name, "dist-tags": { latest: manifest.version }, versions });
    },
  });
  sandbox.env.NPM_CONFIG_REGISTRY = server.url.href;
  return server;
}
