// A real nginx on loopback, with a prefix of its own: TLS, HTTP/2, gzip and round-robin.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "../faults/scenario.mjs";
import { listen } from "../support/listen.mjs";

const CERTIFICATE =
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out cert.pem";

const configuration = (host, upstreams) => `
  daemon off;
  master_process off;
  pid nginx.pid;
  events {}
  http {
    ${["client_body", "proxy", "fastcgi", "scgi", "uwsgi"].map((kind) => `${kind}_temp_path temp;`).join(" ")}
    log_format facts '$request_method|$server_protocol|$sent_http_content_encoding';
    access_log access.log facts;
    gzip on;
    gzip_types application/json text/event-stream;
    upstream servers { ${upstreams.map((upstream) => `server ${upstream};`).join(" ")} }
    server {
      listen ${host} ssl http2;
      ssl_certificate cert.pem;
      ssl_certificate_key key.pem;
      add_header Timing-Allow-Origin * always;
      location / {
        proxy_pass http://servers;
        proxy_http_version 1.1;
      }
    }
  }`;

export async function startNginx(upstreamUrls) {
  const prefix = mkdtempSync(join(tmpdir(), "mcp-nginx-"));
  const reserved = await listen();
  reserved.stop();
  const { host } = new URL(reserved.origin);
  execFileSync("openssl", CERTIFICATE.split(" "), { cwd: prefix, stdio: "pipe" });
  writeFileSync(
    join(prefix, "nginx.conf"),
    configuration(
      host,
      upstreamUrls.map((url) => new URL(url).host),
    ),
  );

  const nginx = spawn("nginx", ["-p", prefix, "-c", "nginx.conf", "-e", "error.log"], { stdio: "inherit" });
  const exited = once(nginx, "exit");
  // The pid file is written once the port is open.
  await until(() => existsSync(join(prefix, "nginx.pid")));
  return {
    url: `https://${host}/mcp`,
    /** The POSTs that have ended. */
    posts: () =>
      readFileSync(join(prefix, "access.log"), "utf8")
        .split("\n")
        .map((line) => line.split("|"))
        .filter(([verb]) => verb === "POST")
        .map(([, protocol, encoding]) => ({ protocol, encoding })),
    async stop() {
      nginx.kill();
      await exited;
      rmSync(prefix, { recursive: true });
    },
  };
}
